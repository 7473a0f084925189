#include "kernels/acl/operators/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "graph/tensor.h"
#include "kernels/acl/operators/literal.h"
#include "models/spec/files.h"
#include "models/spec/text.h"

namespace ascsim::operators {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMagic = "\x93NUMPY";
// The header is Python, so it may end with a comment.
constexpr std::string_view kNpyMark = "} # ascsim";
constexpr std::size_t kAlignment = 64;
constexpr std::size_t kMaxOwnHeader = 1024;
constexpr std::pair<const char*, ge::DataType> kCodes[] = {
    {"f2", ge::DT_FLOAT16},   {"f4", ge::DT_FLOAT},      {"f8", ge::DT_DOUBLE}, {"b1", ge::DT_BOOL},
    {"i1", ge::DT_INT8},      {"i2", ge::DT_INT16},      {"i4", ge::DT_INT32},  {"i8", ge::DT_INT64},
    {"u1", ge::DT_UINT8},     {"u2", ge::DT_UINT16},     {"u4", ge::DT_UINT32}, {"u8", ge::DT_UINT64},
    {"c8", ge::DT_COMPLEX64}, {"c16", ge::DT_COMPLEX128}};

const char* code_of(ge::DataType wanted) {
    for (const auto& [code, type] : kCodes) {
        if (type == wanted) {
            return code;
        }
    }
    return nullptr;
}

// What follows 'key': between two brackets or quotes.
std::optional<std::string> field_of(const std::string& header, const char* key, char open, char close) {
    const std::size_t at = header.find(fmt::format("'{}':", key));
    const std::size_t first = at == std::string::npos ? at : header.find_first_not_of(' ', header.find(':', at) + 1);
    const std::size_t last =
        first == std::string::npos || header[first] != open ? std::string::npos : header.find(close, first + 1);
    return last == std::string::npos ? std::nullopt : std::optional(header.substr(first + 1, last - first - 1));
}

// From Fortran's order, where the first index changes fastest.
Bytes transposed(const Array& array) {
    const std::uint64_t size = bytes_of(array.type, {});
    Bytes bytes(array.bytes.size());
    for (std::uint64_t from = 0; from < bytes.size() / size; ++from) {
        std::uint64_t to = 0;
        std::uint64_t rest = from;
        for (const std::uint64_t extent : array.shape) {
            to = to * extent + rest % extent;
            rest /= extent;
        }
        std::copy_n(&array.bytes[from * size], size, &bytes[to * size]);
    }
    return bytes;
}

}  // namespace

Array read_npy(const fs::path& file, std::optional<ge::DataType> type) {
    const auto fail = [&](const std::string& problem) { return UsageError(file.string() + ": " + problem); };
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
        throw fail("no such file");
    }
    const std::string content = read_file(file);
    if (content.size() < 12 || content.compare(0, kMagic.size(), kMagic) != 0) {
        throw fail("this is not a .npy file; write it with numpy.save");
    }
    const std::size_t start = content[kMagic.size()] == 1 ? 10 : 12;
    const auto length = static_cast<std::size_t>(load(&content[8], start == 10 ? ge::DT_UINT16 : ge::DT_UINT32, 0));
    const std::string header = content.substr(start, length);
    const std::optional<std::string> code = field_of(header, "descr", '\'', '\'');
    const std::optional<std::string> sizes = field_of(header, "shape", '(', ')');
    const std::optional<Literal> shape =
        sizes ? read_literal("[" + sizes->substr(0, sizes->find_last_not_of(", ") + 1) + "]") : std::nullopt;
    Array array{ge::DT_UNDEFINED, Dimensions(shape ? shape->values.size() : 0)};
    bool is_sound = code && code->size() > 2 && shape && header.size() == length;
    for (std::size_t i = 0; is_sound && i < array.shape.size(); ++i) {
        is_sound = store(array.shape.data(), ge::DT_INT64, i, shape->values[i]);
    }
    if (!is_sound) {
        throw fail("its header is damaged, or describes records; write an array of numbers with numpy.save");
    }
    for (const auto& [known, stored] : kCodes) {
        array.type = code->substr(1) == known && code->front() != '>' ? stored : array.type;
    }
    if (type && code->substr(1) == fmt::format("V{}", ge::GetSizeByDataType(*type))) {
        array.type = *type;
    }
    if (array.type == ge::DT_UNDEFINED) {
        throw fail("its type is " + *code +
                   "; save little-endian numbers, or state the type, as in bfloat16:" + file.filename().string());
    }
    const std::uint64_t bytes = bytes_of(array.type, array.shape);
    if (content.size() - start - length != bytes) {
        throw fail(fmt::format("it has {} bytes of data, but its shape needs {}; write it again",
                               content.size() - start - length, bytes));
    }
    array.bytes.assign(content.end() - static_cast<std::ptrdiff_t>(bytes), content.end());
    if (header.find("'fortran_order': True") != std::string::npos) {
        array.bytes = transposed(array);
    }
    if (type && type != array.type) {
        array.bytes = convert(array.bytes.data(), array.type, *type, array.shape, file.string());
        array.type = *type;
    }
    return array;
}

void write_npy(const fs::path& file, const Array& array) {
    const ge::DataType type = code_of(array.type) != nullptr ? array.type
                              : is_integer(array.type)       ? ge::DT_INT8
                              : parts_of(array.type) == 2    ? ge::DT_COMPLEX64
                                                             : ge::DT_FLOAT;
    std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': (",
                                     bytes_of(type, {}) == 1 ? '|' : '<', code_of(type));
    for (const std::int64_t size : array.shape) {
        header += fmt::format("{}, ", size);
    }
    header.append("), ").append(kNpyMark);
    header.append(kAlignment - 1 - (header.size() + 10) % kAlignment, ' ').push_back('\n');
    const Bytes bytes = convert(array.bytes.data(), array.type, type, array.shape, file.string());
    std::string content(kMagic);
    content += {1, 0, static_cast<char>(header.size() & 0xffU), static_cast<char>(header.size() >> 8U)};
    write_file(file, content.append(header).append(bytes.begin(), bytes.end()));
}

bool is_our_npy(const fs::path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(fs::symlink_status(file, ignored))) {
        return false;
    }
    std::string head(kMaxOwnHeader, ' ');
    std::ifstream(file).read(head.data(), kMaxOwnHeader);
    return head.rfind(kMagic, 0) == 0 && head.find(kNpyMark) < head.find('\n', 10);
}

}  // namespace ascsim::operators
