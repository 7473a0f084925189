#include "kernels/acl/operators/literal.h"

#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "op_framework/tensor.h"

namespace ascsim::operators {
namespace {

// Reads one number or list at `at`. Its shape is absent if it is ragged.
bool read_item(const char*& at, Literal& literal, std::optional<Dimensions>& shape, std::size_t depth) {
    const auto takes = [&](const char* word) {
        at += std::strspn(at, " ");
        const bool found = strncasecmp(at, word, std::strlen(word)) == 0;
        at += found ? std::strlen(word) : 0;
        return found;
    };
    shape = Dimensions{};
    if (!takes("[")) {
        const char* start = at;
        char* end = nullptr;
        const bool is_true = takes("true");
        literal.values.push_back(is_true || takes("false") ? Number(is_true) : std::strtold(at, &end));
        at = end != nullptr ? end : at;
        // 0x5 is a shape that lacks its type, and not a number.
        return at != start && std::find(start, at, 'x') == at;
    }
    const std::size_t first = literal.values.size();
    std::int64_t count = 0;
    for (std::optional<Dimensions> inner; !takes("]"); ++count) {
        if (depth > gert::Shape::kMaxDimNum || (count != 0 && !takes(",")) ||
            !read_item(at, literal, inner, depth + 1)) {
            return false;
        }
        shape = count == 0 || inner == shape ? inner : std::nullopt;
    }
    if (shape) {
        shape->insert(shape->begin(), count);
    }
    if (depth == 1) {
        literal.row_lengths.push_back(static_cast<std::int64_t>(literal.values.size() - first));
    }
    return true;
}

}  // namespace

std::optional<Literal> read_literal(const std::string& text) {
    const bool is_bare_list = text.empty() || (text[0] != '[' && text.find(',') != std::string::npos);
    const std::string whole = is_bare_list ? "[" + text + "]" : text;
    const char* at = whole.c_str();
    Literal literal;
    return read_item(at, literal, literal.shape, 0) && *at == 0 ? std::optional(literal) : std::nullopt;
}

}  // namespace ascsim::operators
