#include "models/spec/fifo.h"

#include <gtest/gtest.h>

#include <deque>
#include <random>

namespace ascsim {
namespace {

TEST(Fifo, AgreesWithADeque) {
    std::mt19937 random(5);
    Fifo<int> fifo;
    std::deque<int> expected;
    for (int turn = 0; turn < 4000; ++turn) {
        // Spells of growth and of draining, so that it grows while wrapped and also runs empty.
        if (expected.empty() || random() % 10 < (turn / 100 % 2 == 0 ? 7U : 3U)) {
            fifo.push_back(turn);
            expected.push_back(turn);
        } else {
            ASSERT_EQ(fifo.pop_front(), expected.front());
            expected.pop_front();
        }
        std::deque<int> held;
        fifo.for_each([&](int value) { held.push_back(value); });
        ASSERT_EQ(held, expected);
    }
}

}  // namespace
}  // namespace ascsim
