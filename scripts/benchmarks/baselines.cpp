// The host's own limits, against which scripts/bench measures the simulator. Prints the best time in seconds.
#include <cblas.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <systemc>
#include <vector>

namespace {

template <typename Work>
double best_of(int repeats, Work work) {
    double best = 1e9;
    for (int i = 0; i < repeats; ++i) {
        const auto start = std::chrono::steady_clock::now();
        work();
        best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

struct Sleeper : sc_core::sc_module {
    SC_CTOR(Sleeper) { SC_THREAD(run); }
    void run() {
        for (const sc_core::sc_time step(1, sc_core::SC_NS);;) {
            wait(step);
        }
    }
};

}  // namespace

int sc_main(int argc, char* argv[]) {
    if (argc != 3) {
        return 2;
    }
    const std::string kind = argv[1];
    const int size = std::stoi(argv[2]);
    const std::size_t count = kind == "sgemm" ? static_cast<std::size_t>(size) * size : size;
    const std::vector<float> a(count, 1);
    const std::vector<float> b(count, 2);
    std::vector<float> c(count);
    double seconds = 0;
    if (kind == "sgemm") {
        seconds = best_of(size > 4096 ? 1 : 3, [&] {
            cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, size, size, size, 1, a.data(), size, b.data(), size,
                        0, c.data(), size);
        });
    } else if (kind == "add") {
        seconds = best_of(5, [&] { std::transform(a.begin(), a.end(), b.begin(), c.begin(), std::plus<>()); });
    } else {
        constexpr int kWaits = 2000000;
        const Sleeper sleeper("sleeper");
        seconds = best_of(3, [] { sc_core::sc_start(kWaits, sc_core::SC_NS); }) / kWaits;
    }
    // Printing a result keeps the work from being optimised away.
    std::printf("%g %.12f\n", c.empty() ? 0.0 : c.back(), seconds);
    return 0;
}
