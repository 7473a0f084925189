#include "models/analysis/source_text.h"

#include <fmt/format.h>

#include <boost/nowide/utf/convert.hpp>
#include <filesystem>
#include <fstream>
#include <map>

#include "models/spec/files.h"
#include "models/spec/text.h"

namespace ascsim::analysis {
namespace {

constexpr std::size_t kMaxExcerpt = 200;

}  // namespace

std::string valid_utf8(const std::string& text) {
    return boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size());
}

std::string printable(std::string text) {
    for (char& letter : text) {
        letter = static_cast<unsigned char>(letter) < ' ' || letter == '\x7f' ? ' ' : letter;
    }
    return valid_utf8(text);
}

const std::vector<std::string>& lines_of(const std::string& file) {
    // Never destroyed: reports are written while the process exits.
    static auto* files = new std::map<std::string, std::vector<std::string>>;
    const auto [entry, added] = files->try_emplace(file);
    std::vector<std::string>& lines = entry->second;
    std::error_code ignored;
    if (added && std::filesystem::is_regular_file(file, ignored)) {
        std::ifstream in(file);
        for (std::string text; std::getline(in, text);) {
            text.erase(0, lines.empty() ? bom_bytes(text) : 0);
            text.erase(text.find_last_not_of(" \t\r") + 1);
            lines.push_back(text);
        }
    }
    return lines;
}

std::string excerpt_of(isa::SourceId source) {
    const isa::SourceLine& place = isa::source_line(source);
    if (place.line == 0 || place.line > lines_of(place.file).size()) {
        return {};
    }
    std::string text = lines_of(place.file)[place.line - 1];
    text.erase(0, text.find_first_not_of(" \t"));
    return printable(text.substr(0, kMaxExcerpt));
}

std::string place_of(isa::SourceId source) {
    const isa::SourceLine& line = isa::source_line(source);
    return source == 0 ? "ascsim" : fmt::format("{}:{}", line.file, line.line);
}

bool names_synchronisation(isa::SourceId source) {
    const std::string text = lower_case(excerpt_of(source));
    const std::string code = text.substr(0, text.find("//"));
    return code.find("flag") != std::string::npos || code.find("barrier") != std::string::npos;
}

}  // namespace ascsim::analysis
