#include "models/core/sync/flags.h"

#include "models/isa/families/sync.h"

namespace ascsim::core {

Flags::Flags(const sc_core::sc_module_name& name, Environment& environment, Numbering& numbering, std::uint32_t core)
    : sc_module(name),
      environment_(environment),
      numbering_(numbering),
      core_(core),
      flags_(kPipes * kPipes * (environment.spec.sync.event_ids + 1)),
      counters_(kSharedCounters * (2 + environment.spec.chip.vector_cores_per_core)),
      mutexes_(environment.spec.sync.mutexes) {}

void Flags::clear(std::vector<Counter>& counters) {
    for (Counter& counter : counters) {
        for (const Token& token : counter.tokens) {
            numbering_.acquired(token.point);
        }
        counter.tokens.clear();
    }
}

void Flags::reset_for_block() {
    clear(flags_);
    for (Mutex& mutex : mutexes_) {
        if (mutex.token) {
            numbering_.acquired(mutex.token->point);
        }
        mutex = {};
    }
}

void Flags::reset_for_launch() { clear(counters_); }

inline Flags::Counter& Flags::flag_of(const isa::Ticket& ticket) {
    const auto p = ticket.instruction.params<isa::SyncParams>();
    const std::uint64_t id = p.id == kAutomaticId ? environment_.spec.sync.event_ids : static_cast<std::uint64_t>(p.id);
    return flags_[(id * kPipes + index_of(p.pipe)) * kPipes + index_of(p.to)];
}

unsigned Flags::counter_of(const isa::Ticket& wait) const {
    const auto p = wait.instruction.params<isa::SyncParams>();
    const bool pair = p.mode == 4 && environment_.spec.has(Feature::CrossCorePairs);
    return (pair ? kSharedCounters : 0) + static_cast<unsigned>(p.id);
}

inline Token Flags::release(const isa::Ticket& ticket, Cycle now) {
    const Token token{now + environment_.spec.sync.flag_cycles, numbering_.open(1), ticket.issuer.serial};
    environment_.observers.publish<&isa::Observer::sync_released>(ticket, token.point, true);
    return token;
}

inline void Flags::acquire(isa::Ticket& ticket, const Token& token) {
    ticket.released_by = token.serial;
    environment_.observers.publish<&isa::Observer::sync_acquired>(ticket, token.point);
    numbering_.acquired(token.point);
}

void Flags::wake(const void* on, Cycle cycle) {
    for (Sleeper& sleeper : sleepers_) {
        if (sleeper.on == on) {
            sleeper.alarm.set(cycle);
        }
    }
}

void Flags::signal(const isa::Ticket& ticket, Cycle now) {
    if (ticket.instruction.opcode == isa::kSetFlag) {
        Counter& flag = flag_of(ticket);
        flag.tokens.push_back(release(ticket, now));
        if (Sleeper& sleeper = sleepers_[index_of(ticket.instruction.params<isa::SyncParams>().to)];
            sleeper.on == &flag) {
            sleeper.alarm.set(flag.tokens.front().ready);
        }
    } else if (ticket.instruction.opcode == isa::kUnlock) {
        Mutex& mutex = mutexes_[ticket.instruction.params<isa::SyncParams>().id];
        if (mutex.token) {
            numbering_.acquired(mutex.token->point);
        }
        const Token token = release(ticket, now);
        mutex.token = token;
        ++mutex.unlocks;
        wake(&mutex, token.ready);
    } else if (link_ != nullptr) {
        link_->report(ticket, now);
    }
}

std::size_t Flags::deliver(unsigned counter, const Token& token) {
    Tokens& tokens = counters_[counter].tokens;
    tokens.push_back(token);
    wake(&counters_[counter], tokens.front().ready);
    environment_.observers.publish<&isa::Observer::cross_core_counter>(
        core_, counter, static_cast<unsigned>(tokens.size()), token.ready);
    return tokens.size();
}

bool Flags::try_pass(Command& command, Cycle now, Agenda::Alarm alarm) {
    isa::Ticket& ticket = command.ticket;
    Sleeper& sleeper = sleepers_[index_of(ticket.pipe())];
    const auto hold = [&](const void* on, const Token* coming) {
        sleeper = {alarm, on};
        if (coming != nullptr) {
            alarm.set(coming->ready);
        }
        return false;
    };
    if (ticket.instruction.opcode == isa::kLock) {
        Mutex& mutex = mutexes_[ticket.instruction.params<isa::SyncParams>().id];
        if (mutex.unlocks < command.turn) {
            return hold(&mutex, nullptr);
        }
        if (mutex.token) {
            if (mutex.token->ready > now) {
                return hold(&mutex, &*mutex.token);
            }
            acquire(ticket, *mutex.token);
            mutex.token.reset();
        }
    } else {
        const bool local = ticket.instruction.opcode == isa::kWaitFlag;
        Counter& counter = local ? flag_of(ticket) : counters_[counter_of(ticket)];
        Tokens& tokens = counter.tokens;
        if (tokens.empty() || tokens.front().ready > now) {
            return hold(&counter, tokens.empty() ? nullptr : &tokens.front());
        }
        acquire(ticket, tokens.front());
        tokens.size() == 1 ? tokens.clear() : static_cast<void>(tokens.erase(tokens.begin()));
        if (!local) {
            environment_.observers.publish<&isa::Observer::cross_core_counter>(
                core_, counter_of(ticket), static_cast<unsigned>(tokens.size()), now);
        }
    }
    sleeper.on = nullptr;
    return true;
}

}  // namespace ascsim::core
