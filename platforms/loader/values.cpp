#include "platforms/loader/values.h"

#include <cmath>
#include <cstdlib>
#include <sstream>

#include "models/spec/text.h"

namespace ascsim {
namespace {

std::optional<double> parse_number(const std::string& text, bool bytes) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (end == text.c_str() || !std::isfinite(value)) {
        return std::nullopt;
    }
    std::string suffix = lower_case(end);
    suffix.erase(0, suffix.find_first_not_of(' '));
    if (suffix.empty()) {
        return value;
    }
    double scale = 1;
    for (const char* unit : {"b", "kib", "mib", "gib"}) {
        if (bytes && suffix == unit) {
            return value * scale;
        }
        scale *= 1024;
    }
    return std::nullopt;
}

std::string assign_number(const Key& key, const std::string& text) {
    auto* const* whole = std::get_if<std::uint64_t*>(&key.field);
    const bool bytes = key.unit == "bytes";
    const std::optional<double> value = parse_number(text, bytes);
    if (!value || (whole != nullptr && *value != std::floor(*value))) {
        return bytes              ? "write a whole number of bytes, or a size such as \"192KiB\""
               : whole != nullptr ? "write a whole number"
                                  : "write a number";
    }
    if (*value < key.min || *value > key.max) {
        std::ostringstream range;
        range.precision(15);
        range << "the range is " << key.min << " to " << key.max << (key.unit.empty() ? "" : " ") << key.unit;
        return range.str();
    }
    if (whole != nullptr) {
        **whole = static_cast<std::uint64_t>(*value);
    } else {
        *std::get<double*>(key.field) = *value;
    }
    return {};
}

template <typename Enum>
std::string assign_choice(Enum* field, const std::string& text, std::initializer_list<Enum> choices,
                          const char* (*name)(Enum)) {
    std::vector<std::string> names;
    for (const Enum choice : choices) {
        if (lower_case(text) == lower_case(name(choice))) {
            *field = choice;
            return {};
        }
        names.emplace_back(name(choice));
    }
    return "write one of " + join(names, ", ");
}

}  // namespace

std::string assign(const Key& key, const std::string& text) {
    if (auto* const* field = std::get_if<std::string*>(&key.field)) {
        **field = text;
        return {};
    }
    if (auto* const* field = std::get_if<bool*>(&key.field)) {
        const std::string word = lower_case(text);
        **field = word == "true";
        return word == "true" || word == "false" ? "" : "write true or false";
    }
    if (auto* const* field = std::get_if<Space*>(&key.field)) {
        return assign_choice(
            *field, text,
            {Space::GM, Space::UB, Space::L1, Space::L0A, Space::L0B, Space::L0C, Space::BT, Space::FB, Space::None},
            key_of);
    }
    if (auto* const* field = std::get_if<Pipe*>(&key.field)) {
        return assign_choice(*field, text, {Pipe::V, Pipe::MTE1, Pipe::MTE2, Pipe::MTE3, Pipe::FIX, Pipe::None},
                             name_of);
    }
    return assign_number(key, text);
}

}  // namespace ascsim
