#include "kernels/workloads/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "models/analysis/source_text.h"
#include "models/spec/files.h"
#include "models/spec/text.h"

namespace ascsim::workloads {
namespace {

constexpr std::uintmax_t kLargestFile = 4U << 20U;
constexpr std::size_t kShownCharacters = 60;

std::string shown(const std::string& text) { return analysis::printable(text.substr(0, kShownCharacters)); }

}  // namespace

Arguments::Arguments(const std::vector<std::string>& words, const std::vector<std::string>& names) {
    for (const std::string& word : words) {
        const std::size_t equals = word.find('=');
        const std::string name = lower_case(word.substr(0, equals));
        if (equals == std::string::npos || std::find(names.begin(), names.end(), name) == names.end()) {
            throw UsageError(fmt::format("\"{}\" is no argument of this workload; write NAME=VALUE, with one of {}",
                                         shown(word), join(names, ", ")));
        }
        values_[name] = lower_case(word.substr(equals + 1));
    }
}

std::uint32_t Arguments::number(const std::string& name, std::uint32_t otherwise) const {
    return has(name) ? whole_number(values_.at(name), name) : otherwise;
}

std::string Arguments::choice(const std::string& name, const std::vector<std::string>& choices) const {
    const std::string value = has(name) ? values_.at(name) : choices.front();
    if (std::find(choices.begin(), choices.end(), value) == choices.end()) {
        throw UsageError(fmt::format("{} is \"{}\"; write one of {}", name, shown(value), join(choices, ", ")));
    }
    return value;
}

Type Arguments::type(Type otherwise) const {
    if (!has("dtype")) {
        return otherwise;
    }
    const std::string name = choice("dtype", {"float16", "half", "bfloat16", "int8"});
    return name == "int8" ? Type::Int8 : name == "bfloat16" ? Type::Bfloat16 : Type::Half;
}

const char* name_of(Type type) { return type == Type::Int8 ? "int8" : type == Type::Half ? "float16" : "bfloat16"; }

std::uint32_t whole_number(const std::string& text, const std::string& place, std::uint64_t most) {
    // Spreadsheets write 32.0 and 3.2E+01. In some countries 1.000 is a thousand.
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool may_be_thousands =
        text.size() > 4 && text.find_last_not_of("0123456789") == text.size() - 4 && text[text.size() - 4] == '.';
    if (error != std::errc() || end != text.data() + text.size() || may_be_thousands || value != std::floor(value) ||
        value < 1 || value > static_cast<double>(most)) {
        throw UsageError(fmt::format("{} is \"{}\"; write a whole number from 1 to {}", place, shown(text), most));
    }
    return static_cast<std::uint32_t>(value);
}

Layer gemm_layer(const std::string& name, std::uint64_t count, const Tensor& in, const Tensor& out,
                 std::uint32_t groups) {
    const auto m = static_cast<std::uint32_t>(in.rows / groups);
    const auto k = static_cast<std::uint32_t>(in.columns);
    const auto n = static_cast<std::uint32_t>(out.columns);
    const ProductShape shape{groups, 1, 1, m, k, 1, 1, 1, n, k, n, std::uint64_t{m} * k, std::uint64_t{m} * n};
    return {name,
            m == 1 ? "gemv" : "gemm",
            fmt::format("{}{}x{}x{}", groups == 1 ? "" : fmt::format("{} of ", groups), m, n, k),
            count,
            2 * in.size() * n,
            Product{in, out, shape}};
}

bool is_workload(const std::filesystem::path& file) {
    const std::string extension = lower_case(file.extension().string());
    return extension == ".json" || extension == ".csv";
}

Workload read_workload(const std::filesystem::path& file, const std::vector<std::string>& words) {
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(file, error);
    if (error) {
        throw UsageError("cannot read " + file.string() + ": " + error.message() + "; name a plain file");
    }
    if (bytes > kLargestFile) {
        throw UsageError(file.string() + " is larger than 4 MiB; give a model's config.json or a topology");
    }
    std::string text = read_file(file);
    text.erase(0, bom_bytes(text));
    const bool is_json = lower_case(file.extension().string()) == ".json";
    return (is_json ? read_decoder : read_topology)(file.string(), text, words);
}

}  // namespace ascsim::workloads
