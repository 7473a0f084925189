// Built with ThreadSanitizer by test_host_pool.py, apart from SystemC.
#include <cstdio>
#include <random>

#include "models/execute/host_pool.h"

int main() {
    constexpr std::size_t kChains = 6;
    std::uint64_t values[kChains] = {};
    std::uint64_t expected[kChains] = {};
    std::mt19937 random(1);
    ascsim::execute::HostPool pool(4, kChains);
    for (std::uint64_t step = 0; step < 20000; ++step) {
        const std::size_t chain = random() % kChains;
        // The result depends on the order of a chain's tasks.
        const std::uint64_t count =
            pool.submit(chain, [&values, chain, step] { values[chain] = values[chain] * 31 + step; });
        expected[chain] = expected[chain] * 31 + step;
        if (random() % 16 == 0) {
            pool.wait(chain, count);
            if (values[chain] != expected[chain]) {
                return 1;
            }
        }
    }
    return std::puts("PASS") < 0 ? 1 : 0;
}
