// A core's flags, mutexes and cross-core counters.
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <optional>

#include "models/core/command.h"
#include "models/core/environment.h"
#include "models/core/sync/numbering.h"
#include "models/isa/families/sync.h"

namespace ascsim::core {

// What a set leaves for one wait.
struct Token {
    Cycle ready = 0;
    isa::SyncPoint point = 0;
    std::uint64_t serial = 0;
};

// Delivers a cross-core set to the counters of other cores.
class CrossCoreLink {
public:
    virtual ~CrossCoreLink() = default;
    virtual void report(const isa::Ticket& set, Cycle now) = 0;
};

class Flags : public sc_core::sc_module {
public:
    // The flag that the compiler's automatic synchronisation uses, beyond those that kernels can name.
    static constexpr std::int32_t kAutomaticId = 32;
    // Cross-core counters: 16 that modes 0 to 2 share, then 16 per vector core for mode 4.
    static constexpr unsigned kSharedCounters = 16;

    Flags(const sc_core::sc_module_name& name, Environment& environment, Numbering& numbering, std::uint32_t core);

    void connect(CrossCoreLink& link) { link_ = &link; }
    void reset_for_block();
    void reset_for_launch();

    // In program order, as an instruction enters its queue.
    void admit(Command& command) {
        if (command.ticket.instruction.opcode == isa::kLock) {
            command.turn = mutexes_[command.ticket.instruction.params<isa::SyncParams>().id].locks++;
        }
    }
    // A set or an unlock whose pipe has finished its earlier work.
    void signal(const isa::Ticket& ticket, Cycle now);
    // A wait or a lock at the head of its queue. If it cannot pass now, the alarm is set for when it can.
    bool try_pass(Command& command, Cycle now, Agenda::Alarm alarm);

    // Returns the counter's new value.
    std::size_t deliver(unsigned counter, const Token& token);

private:
    using Tokens = boost::container::small_vector<Token, 1>;
    struct Counter {
        Tokens tokens;
    };
    struct Mutex {
        std::uint64_t locks = 0;
        std::uint64_t unlocks = 0;
        std::optional<Token> token;
    };
    struct Sleeper {
        Agenda::Alarm alarm;
        const void* on = nullptr;
    };

    Counter& flag_of(const isa::Ticket& ticket);
    unsigned counter_of(const isa::Ticket& wait) const;
    Token release(const isa::Ticket& ticket, Cycle now);
    void acquire(isa::Ticket& ticket, const Token& token);
    void wake(const void* on, Cycle cycle);
    void clear(std::vector<Counter>& counters);

    Environment& environment_;
    Numbering& numbering_;
    const std::uint32_t core_;
    CrossCoreLink* link_ = nullptr;
    std::vector<Counter> flags_;
    std::vector<Counter> counters_;
    std::vector<Mutex> mutexes_;
    std::array<Sleeper, kPipes> sleepers_{};
};

}  // namespace ascsim::core
