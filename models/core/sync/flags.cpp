#include "models/core/sync/flags.h"

namespace ascsim::core {

Flags::Flags(const sc_core::sc_module_name& name, Environment& environment, Numbering& numbering, std::uint32_t core)
    : sc_module(name),
      environment_(environment),
      numbering_(numbering),
      core_(core),
      flags_(kPipes * kPipes * (environment.spec.sync.event_ids + 1)),
      counters_(kSharedCounters * (2 + environment.spec.chip.vector_cores_per_core)),
      mutexes_(environment.spec.sync.mutexes) {}

void Flags::clear(Tokens& tokens) {
    for (const Token& token : tokens) {
        numbering_.acquired(token.point);
    }
    tokens.clear();
}

void Flags::reset_for_block() {
    for (Tokens& flag : flags_) {
        clear(flag);
    }
    for (Mutex& mutex : mutexes_) {
        clear(mutex.tokens);
        mutex.locks = mutex.unlocks = 0;
    }
}

void Flags::reset_for_launch() {
    for (Tokens& counter : counters_) {
        clear(counter);
    }
}

inline Tokens& Flags::flag_of(const isa::SyncParams& params) {
    const std::uint64_t id =
        params.id == kAutomaticId ? environment_.spec.sync.event_ids : static_cast<std::uint64_t>(params.id);
    return flags_[(id * kPipes + index_of(params.pipe)) * kPipes + index_of(params.to)];
}

unsigned Flags::counter_of(const isa::SyncParams& params) const {
    const bool pair = params.mode == 4 && environment_.spec.has(Feature::CrossCorePairs);
    return (pair ? kSharedCounters : 0) + static_cast<unsigned>(params.id);
}

inline void Flags::release(const isa::SyncRecord& sync, Cycle cycle, Tokens& tokens) {
    const isa::SyncPoint point = numbering_.open(1);
    tokens.push_back({cycle + environment_.spec.sync.flag_cycles, point});
    environment_.observers.publish<&isa::Observer::sync_released>(sync, isa::Release{cycle, point});
}

void Flags::wake(const Tokens& tokens) {
    for (const Sleeper& sleeper : sleepers_) {
        if (sleeper.on == &tokens) {
            sleeper.waiter->retry();
        }
    }
}

void Flags::signal(const isa::SyncRecord& sync, Cycle cycle) {
    if (sync.opcode == isa::kSetFlag) {
        Tokens& flag = flag_of(sync.params);
        release(sync, cycle, flag);
        if (const Sleeper& sleeper = sleepers_[index_of(sync.params.to)]; sleeper.on == &flag) {
            sleeper.waiter->retry();
        }
    } else if (sync.opcode == isa::kUnlock) {
        Mutex& mutex = mutexes_[sync.params.id];
        clear(mutex.tokens);
        release(sync, cycle, mutex.tokens);
        ++mutex.unlocks;
        wake(mutex.tokens);
    } else if (link_ != nullptr) {
        link_->report(sync, cycle);
    } else {
        environment_.observers.publish<&isa::Observer::sync_released>(sync, isa::Release{cycle});
    }
}

std::size_t Flags::deliver(unsigned counter, const Token& token) {
    Tokens& tokens = counters_[counter];
    tokens.push_back(token);
    wake(tokens);
    environment_.observers.publish<&isa::Observer::cross_core_counter>(
        core_, counter, static_cast<unsigned>(tokens.size()), token.ready);
    return tokens.size();
}

Tokens* Flags::find(const isa::SyncRecord& wait, Waiter& waiter) {
    Sleeper& sleeper = sleepers_[index_of(wait.pipe)];
    if (wait.opcode == isa::kLock) {
        Mutex& mutex = mutexes_[wait.params.id];
        sleeper = {&waiter, &mutex.tokens};
        // The counts may wrap round.
        return static_cast<std::int32_t>(mutex.unlocks - wait.turn) < 0 ? nullptr : &mutex.tokens;
    }
    Tokens& tokens = wait.opcode == isa::kWaitFlag ? flag_of(wait.params) : counters_[counter_of(wait.params)];
    sleeper = {&waiter, &tokens};
    return tokens.empty() ? nullptr : &tokens;
}

isa::SyncPoint Flags::take(const isa::SyncRecord& wait, Tokens& tokens, Cycle cycle) {
    sleepers_[index_of(wait.pipe)].on = nullptr;
    if (tokens.empty()) {
        return isa::kNoPoint;
    }
    const isa::SyncPoint point = tokens.front().point;
    numbering_.acquired(point);
    tokens.size() == 1 ? tokens.clear() : static_cast<void>(tokens.erase(tokens.begin()));
    if (wait.opcode == isa::kCrossCoreWait) {
        environment_.observers.publish<&isa::Observer::cross_core_counter>(core_, counter_of(wait.params),
                                                                           static_cast<unsigned>(tokens.size()), cycle);
    }
    return point;
}

}  // namespace ascsim::core
