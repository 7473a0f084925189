// Tells when a loop only waits for memory to change, so that its core can sleep until a memory announces a write.
#pragma once

#include "models/memory/leases.h"

namespace ascsim::core {

class Poller {
public:
    // The memories through which cores can signal each other. Without GM's signal, the core never sleeps.
    void watch(memory::WriteSignal* gm, memory::WriteSignal* shared) {
        gm_ = gm;
        shared_ = shared;
    }

    void restart() { loop_ = {}; }
    void loaded(std::uint64_t word) { loop_.seen = (loop_.seen + word) * 0x9e3779b97f4a7c15ULL; }

    // At the end of each turn of a loop that keeps no state of its own. Returns whether to sleep.
    bool turn() {
        const std::uint64_t writes = (gm_ != nullptr ? gm_->count() : 0) + (shared_ != nullptr ? shared_->count() : 0);
        const bool unchanged = loop_.writes == writes && loop_.seen == loop_.seen_before;
        loop_ = {unchanged ? loop_.turns + 1 : 0, writes, 0, loop_.seen};
        return gm_ != nullptr && loop_.turns >= kTurnsBeforeSleep;
    }

    // `wait` suspends the thread until one of a list of events.
    template <typename Wait>
    void sleep(Wait wait) {
        sc_core::sc_event_or_list changes(gm_->begin_sleep());
        if (shared_ != nullptr) {
            changes |= shared_->begin_sleep();
        }
        asleep_ = true;
        wait(changes);
        asleep_ = false;
        gm_->end_sleep();
        if (shared_ != nullptr) {
            shared_->end_sleep();
        }
    }
    bool asleep() const { return asleep_; }

private:
    static constexpr std::uint64_t kTurnsBeforeSleep = 128;

    struct Loop {
        std::uint64_t turns = 0;  // in which nothing changed
        std::uint64_t writes = 0;
        std::uint64_t seen = 0;  // a hash of the values loaded in this turn, and in the one before
        std::uint64_t seen_before = 0;
    };

    memory::WriteSignal* gm_ = nullptr;
    memory::WriteSignal* shared_ = nullptr;
    Loop loop_;
    bool asleep_ = false;
};

}  // namespace ascsim::core
