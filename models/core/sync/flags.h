// A core's flags, mutexes and cross-core counters. A signal leaves a token with a time stamp, and the wait that takes
// the token passes no earlier than that.
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>

#include "models/core/environment.h"
#include "models/core/sync/numbering.h"

namespace ascsim::core {

struct Token {
    Cycle ready = 0;
    isa::SyncPoint point = isa::kNoPoint;
};
using Tokens = boost::container::small_vector<Token, 1>;

// Delivers a cross-core set to the counters of other cores, and tells the observers of its release.
class CrossCoreLink {
public:
    virtual ~CrossCoreLink() = default;
    virtual void report(const isa::SyncRecord& set, Cycle now) = 0;
};

class Flags : public sc_core::sc_module {
public:
    // The flag that the compiler's automatic synchronisation uses, beyond those that kernels can name.
    static constexpr std::int32_t kAutomaticId = 32;
    // Cross-core counters: 16 that modes 0 to 2 share, then 16 per vector core for mode 4.
    static constexpr unsigned kSharedCounters = 16;

    class Waiter {
    public:
        virtual void retry() = 0;

    protected:
        ~Waiter() = default;
    };

    Flags(const sc_core::sc_module_name& name, Environment& environment, Numbering& numbering, std::uint32_t core);

    void connect(CrossCoreLink& link) { link_ = &link; }
    void reset_for_block();
    void reset_for_launch();

    // In program order, as a Lock enters its queue.
    std::uint32_t take_turn(const isa::SyncRecord& lock) { return mutexes_[lock.params.id].locks++; }
    // A set or an unlock whose pipe has finished its earlier work by that cycle.
    void signal(const isa::SyncRecord& sync, Cycle cycle);
    // For a wait or a lock at the head of its queue: the tokens of which it takes the first, if there is any. Null if
    // its signal is still to come. Until it takes them, the waiter hears of each new token.
    Tokens* find(const isa::SyncRecord& wait, Waiter& waiter);
    isa::SyncPoint take(const isa::SyncRecord& wait, Tokens& tokens, Cycle cycle);

    // Returns the counter's new value.
    std::size_t deliver(unsigned counter, const Token& token);

private:
    struct Mutex {
        Tokens tokens;  // of the last unlock
        std::uint32_t locks = 0;
        std::uint32_t unlocks = 0;
    };
    struct Sleeper {
        Waiter* waiter = nullptr;
        const Tokens* on = nullptr;
    };

    Tokens& flag_of(const isa::SyncParams& params);
    unsigned counter_of(const isa::SyncParams& params) const;
    void release(const isa::SyncRecord& sync, Cycle cycle, Tokens& tokens);
    void wake(const Tokens& tokens);
    void clear(Tokens& tokens);

    Environment& environment_;
    Numbering& numbering_;
    const std::uint32_t core_;
    CrossCoreLink* link_ = nullptr;
    std::vector<Tokens> flags_;
    std::vector<Tokens> counters_;
    std::vector<Mutex> mutexes_;
    std::array<Sleeper, kPipes> sleepers_{};
};

}  // namespace ascsim::core
