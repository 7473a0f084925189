#include "models/spec/files.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "models/spec/text.h"

namespace ascsim {

std::string read_file(const std::filesystem::path& file) {
    const std::ifstream in(file, std::ios::binary);
    if (!in) {
        throw UsageError("cannot read " + file.string() + ": " + std::strerror(errno));
    }
    std::ostringstream content;
    content << in.rdbuf();
    return content.str();
}

void write_file(const std::filesystem::path& file, const std::string& content) {
    std::ofstream out(file, std::ios::binary);
    out << content;
    out.close();
    if (!out) {
        throw UsageError("cannot write " + file.string() + ": " + std::strerror(errno));
    }
}

std::size_t bom_bytes(std::string_view text) { return text.substr(0, 3) == "\xef\xbb\xbf" ? 3 : 0; }

}  // namespace ascsim
