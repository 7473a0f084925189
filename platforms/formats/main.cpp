// Run by the build: writes the command format for C and SystemVerilog, and the products for the C library.
#include <iomanip>
#include <iostream>
#include <sstream>

#include "models/capi/chip_settings.h"
#include "models/capi/command_format.h"
#include "models/spec/files.h"
#include "models/spec/text.h"
#include "platforms/formats/systemverilog.h"
#include "platforms/loader/platform.h"

namespace ascsim {
namespace {

constexpr const char* kGenerated = "Generated from ascsim's instruction definitions; do not edit.";
constexpr const char* kOurs = "This command format is ascsim's own. It is not the vendor's encoding.";

std::string c_header() {
    std::ostringstream out;
    out << "/* " << kGenerated << "\n * " << kOurs
        << "\n * Fields are little-endian, and bytes of no field are zero. */\n"
        << "#ifndef ASCSIM_COMMAND_FORMAT_H\n#define ASCSIM_COMMAND_FORMAT_H\n\n"
        << "#define ASCSIM_FORMAT_VERSION " << capi::kFormatVersion << "\n#define ASCSIM_FORMAT_FINGERPRINT "
        << hex(capi::format_fingerprint()) << "U\n#define ASCSIM_COMMAND_BYTES " << capi::kCommandBytes << '\n';
    for (const capi::Section& section : capi::format_sections()) {
        out << "\n/* " << section.title << " */\n";
        for (const auto& field : section.fields) {
            out << "#define ASCSIM_" << field.name << "_OFFSET " << field.offset << "\n#define ASCSIM_" << field.name
                << "_SIZE " << field.bytes << '\n';
        }
        for (const auto& constant : section.constants) {
            out << "#define ASCSIM_" << constant.name << ' ' << hex(constant.value) << '\n';
            if (!constant.synonym.empty()) {
                out << "#define ASCSIM_" << constant.synonym << ' ' << hex(constant.value) << '\n';
            }
        }
    }
    out << "\n#endif\n";
    return out.str();
}

std::string product_table() {
    std::ostringstream out;
    out << "// Generated from the platform files; do not edit.\n#include \"models/capi/library/products.h\"\n\n"
        << "const std::map<std::string, std::vector<std::string>>& ascsim::capi::products() {\n"
        << "    using Words = std::initializer_list<const char*>;\n"
        << "    const auto list = [](Words words) { return std::vector<std::string>(words.begin(), words.end()); };\n"
        << "    static const std::map<std::string, std::vector<std::string>> all{\n";
    for (const std::string& name : product_names()) {
        out << "        {" << std::quoted(name) << ", list({\n";
        for (const std::string& setting : capi::settings_of(load_platform(name).spec)) {
            out << "            " << std::quoted(setting) << ",\n";
        }
        out << "        })},\n";
    }
    out << "    };\n    return all;\n}\n";
    return out.str();
}

void update(const char* path, const std::string& text) {
    if (!std::filesystem::exists(path) || read_file(path) != text) {
        write_file(path, text);
    }
}

}  // namespace
}  // namespace ascsim

int main(int argc, char** argv) {
    try {
        if (argc != 4) {
            throw ascsim::UsageError("give the paths of the C header, the SystemVerilog package and the product table");
        }
        ascsim::update(argv[1], ascsim::c_header());
        ascsim::update(argv[2],
                       ascsim::sv_package(std::string("// ") + ascsim::kGenerated + "\n// " + ascsim::kOurs + "\n"));
        ascsim::update(argv[3], ascsim::product_table());
        return 0;
    } catch (const std::exception& error) {
        std::cerr << argv[0] << ": " << error.what() << '\n';
        return 2;
    }
}
