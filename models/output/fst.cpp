#include "models/output/fst.h"

#include "models/spec/text.h"

#ifdef ASCSIM_HAS_FST
#include <fstapi.h>

#include <fstream>
#include <memory>
#include <sstream>
#include <unordered_map>

namespace ascsim::output {
namespace {

struct Variable {
    fstHandle handle = 0;
    std::uint32_t bits = 0;
};
using Variables = std::unordered_map<std::string, Variable>;

Variables copy_declarations(std::istream& vcd, void* writer) {
    Variables variables;
    for (std::string line; std::getline(vcd, line) && line.rfind("$enddefinitions", 0) != 0;) {
        std::istringstream words(line.substr(0, line.rfind(" $end")));
        std::string keyword, type, code, name;
        std::uint32_t bits = 0;
        words >> keyword >> type;
        if (keyword == "$scope" && words >> name) {
            fstWriterSetScope(writer, FST_ST_VCD_MODULE, name.c_str(), nullptr);
        } else if (keyword == "$upscope") {
            fstWriterSetUpscope(writer);
        } else if (keyword == "$var" && std::getline(words >> bits >> code >> std::ws, name)) {
            // A code that comes again is an alias.
            Variable& variable = variables[code];
            variable = {fstWriterCreateVar(writer, type == "real" ? FST_VT_VCD_REAL : FST_VT_VCD_WIRE, FST_VD_IMPLICIT,
                                           bits, name.c_str(), variable.handle),
                        bits};
        }
    }
    return variables;
}

void copy_changes(std::istream& vcd, const Variables& variables, void* writer) {
    std::string code, value;
    for (std::string line; std::getline(vcd, line);) {
        if (line.empty() || line[0] == '$') {
            continue;
        }
        if (line[0] == '#') {
            fstWriterEmitTimeChange(writer, std::stoull(line.substr(1)));
            continue;
        }
        const std::size_t space = line.rfind(' ');
        const bool is_scalar = space == std::string::npos;
        const Variable& variable = variables.at(code.assign(line, is_scalar ? 1 : space + 1));
        if (line[0] == 'r') {
            const double real = std::strtod(&line[1], nullptr);
            fstWriterEmitValueChange(writer, variable.handle, &real);
            continue;
        }
        // A VCD may leave out leading zeros.
        const std::size_t digits = is_scalar ? 1 : space - 1;
        value.assign(variable.bits - digits, '0').append(line, is_scalar ? 0 : 1, digits);
        fstWriterEmitValueChange(writer, variable.handle, value.c_str());
    }
}

}  // namespace

void require_fst() {}

void write_fst(const std::filesystem::path& vcd, const std::filesystem::path& fst) {
    const std::unique_ptr<void, decltype(&fstWriterClose)> writer(fstWriterCreate(fst.c_str(), 1), fstWriterClose);
    if (!writer) {
        throw UsageError("cannot write " + fst.string() + "; check the free space on its disk");
    }
    fstWriterSetVersion(writer.get(), "ascsim, trace format 1");
    fstWriterSetTimescale(writer.get(), -12);
    std::ifstream text(vcd);
    copy_changes(text, copy_declarations(text, writer.get()), writer.get());
}

}  // namespace ascsim::output
#else
namespace ascsim::output {

void require_fst() {
    throw UsageError(
        "--fst: this ascsim was built without GTKWave's library; install Verilator, which ships it, and zlib (Debian: "
        "apt install verilator zlib1g-dev), then build ascsim again");
}

void write_fst(const std::filesystem::path& /*vcd*/, const std::filesystem::path& /*fst*/) { require_fst(); }

}  // namespace ascsim::output
#endif
