// libFuzzer's entry points. The first argument, --NAME, chooses the parser.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "sc_tests/fuzz/parsers.h"

namespace {

ascsim::fuzz::Parser chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    for (const auto& [name, parser] : ascsim::fuzz::parsers()) {
        chosen = *argc > 1 && (*argv)[1] == "--" + name ? parser : chosen;
    }
    if (chosen == nullptr) {
        std::fputs("usage: ascsim-fuzzer --PARSER [LIBFUZZER'S FLAGS] [CORPUS | FILE]...; see scripts/fuzz\n", stderr);
        std::exit(2);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen(std::string(data, data + size));
    return 0;
}
