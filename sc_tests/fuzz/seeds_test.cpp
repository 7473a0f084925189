// The fuzzers' seeds are accepted, except those named refused-*. Inputs that once found a bug are among them.
#include <gtest/gtest.h>

#include "models/spec/files.h"
#include "sc_tests/fuzz/parsers.h"

namespace ascsim::fuzz {
namespace {

TEST(FuzzSeeds, AreAcceptedOrRefusedAsNamed) {
    for (const auto& [name, accepts] : parsers()) {
        int seeds = 0;
        for (const auto& seed : std::filesystem::directory_iterator(std::filesystem::path(ASCSIM_SEEDS) / name)) {
            SCOPED_TRACE(seed.path().string());
            EXPECT_EQ(accepts(read_file(seed)), seed.path().filename().string().rfind("refused-", 0) != 0);
            ++seeds;
        }
        EXPECT_GT(seeds, 0) << name;
    }
}

}  // namespace
}  // namespace ascsim::fuzz
