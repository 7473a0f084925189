// Barriers between cores: on cross-core flags, or on counters in GM.
#pragma once

#include "kernel_operator_block_sync_intf.h"
#include "kernel_operator_sys_var_intf.h"
#include "kernel_tensor.h"

#pragma ascsim on_demand SyncAll* DEFAULT_SYNC_ALL_CONFIG IBSet IBWait InitDetermineComputeWorkspace WaitPreBlock
#pragma ascsim on_demand NotifyNextBlock GroupBarrier PipeMode TQueSync SetNextTaskStart WaitPreTaskEnd

namespace ascsim::api {

void sync_all(bool vectors_only, Pipe trigger, Pipe waiter);

// A counter in GM that orders cores. Each has a 32-byte slot.
class Counter {
public:
    static constexpr std::uint64_t kSlotBytes = 32;

    Counter(const void* slots, std::uint64_t slot, unsigned word = 0);

    std::int32_t read() const;
    void write(std::int32_t value) const;
    // These loops stay in the header, where the device pass sees that they poll.
    void await(std::int32_t value) const {
        while (read() != value) {
        }
    }
    // For a value that nothing else can be taken for, so that the memory need not have been cleared.
    void await_token(std::int32_t token) {
        place_.flags |= isa::Operand::kAnyValue;
        await(token);
    }
    void await_at_least(std::int32_t value) const {
        while (read() < value) {
        }
    }

private:
    isa::Operand place_;
};

// Software barriers are for vector cores. On one, this drains the pipes and checks the UB workspace.
bool enter_software_barrier(const char* call, const AscendC::TBuffAddr* workspace = nullptr, std::int64_t slots = 1);
// The slot of IBSet's flag, in a launch of `cores` cores.
std::int64_t pair_slot(const char* call, std::int64_t cores, std::int32_t block, std::int32_t event);
// The vector cores of the launch.
std::int64_t vector_cores();

// What one core remembers of the chain of blocks that WaitPreBlock and NotifyNextBlock form.
struct BlockChain {
    std::int32_t token;
    std::int32_t waits;
    std::int32_t notices;
};
BlockChain& block_chain(const char* call);
// The same number on all cores of a launch, and another one in the next.
std::int32_t start_block_chain();

}  // namespace ascsim::api

namespace AscendC {

struct SyncAllConfig {
    pipe_t triggerPipe;
    pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <bool kVectorsOnly = true, const SyncAllConfig& kConfig = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll() {
    // Read at compile time: clang crashes on a reference to a static that is local to a kernel.
    constexpr ascsim::Pipe kTrigger = ascsim::api::pipe_of(kConfig.triggerPipe);
    constexpr ascsim::Pipe kWaiter = ascsim::api::pipe_of(kConfig.waitPipe);
    constexpr auto kSignals = [](ascsim::Pipe pipe) {
        return !kVectorsOnly || pipe == ascsim::Pipe::MTE2 || pipe == ascsim::Pipe::MTE3 || pipe == ascsim::Pipe::None;
    };
    static_assert(kSignals(kTrigger) && kSignals(kWaiter),
                  "[parameter] SyncAllConfig cannot name this pipe; use PIPE_MTE2, PIPE_MTE3 or PIPE_ALL");
    ascsim::api::sync_all(kVectorsOnly, kTrigger, kWaiter);
}

template <bool kVectorsOnly = true>
void SyncAll(const GlobalTensor<std::int32_t>& slots, const LocalTensor<std::int32_t>& workspace,
             std::int32_t used_cores = 0) {
    const std::int64_t cores = used_cores != 0 ? used_cores : ascsim::api::vector_cores();
    if (ascsim::api::enter_software_barrier("SyncAll", &workspace.address_,
                                            used_cores != 0 ? used_cores : GetBlockNum())) {
        if (cores < 0 || cores > ascsim::api::vector_cores()) {
            ascsim::port::fail(ascsim::isa::Rule::Parameter, "pass at most the launch's number of vector cores, or 0",
                               "SyncAll is given usedCores = %d in a launch of %d vector cores", used_cores,
                               static_cast<int>(ascsim::api::vector_cores()));
        }
        const ascsim::api::Counter own(slots.GetPhyAddr(), GetBlockIdx());
        const std::int32_t round = own.read() + 1;
        own.write(round);
        for (std::int64_t core = 0; core < cores; ++core) {
            ascsim::api::Counter(slots.GetPhyAddr(), core).await_at_least(round);
        }
    }
}

template <bool kVectorsOnly = true>
void IBSet(const GlobalTensor<std::int32_t>& slots, const LocalTensor<std::int32_t>& workspace, std::int32_t block,
           std::int32_t event) {
    if (ascsim::api::enter_software_barrier("IBSet", &workspace.address_)) {
        const ascsim::api::Counter flag(
            slots.GetPhyAddr(), ascsim::api::pair_slot("IBSet", GetBlockNum() * (kVectorsOnly ? 1 : 2), block, event));
        flag.await(0);
        flag.write(1);
    }
}

template <bool kVectorsOnly = true>
void IBWait(const GlobalTensor<std::int32_t>& slots, const LocalTensor<std::int32_t>& workspace, std::int32_t block,
            std::int32_t event) {
    if (ascsim::api::enter_software_barrier("IBWait", &workspace.address_)) {
        const ascsim::api::Counter flag(
            slots.GetPhyAddr(), ascsim::api::pair_slot("IBWait", GetBlockNum() * (kVectorsOnly ? 1 : 2), block, event));
        flag.await(1);
        flag.write(0);
    }
}

// A slot's first word counts its block's notices. The second says that the count belongs to this launch.
inline void InitDetermineComputeWorkspace(const GlobalTensor<std::int32_t>& slots,
                                          const LocalTensor<std::int32_t>& workspace) {
    if (ascsim::api::enter_software_barrier("InitDetermineComputeWorkspace", &workspace.address_, GetBlockNum() + 1)) {
        ascsim::api::Counter(slots.GetPhyAddr(), GetBlockIdx()).write(0);
        ascsim::api::Counter(slots.GetPhyAddr(), GetBlockIdx(), 1).write(ascsim::api::start_block_chain());
    }
}

inline void WaitPreBlock(const GlobalTensor<std::int32_t>& slots, const LocalTensor<std::int32_t>& workspace) {
    if (!ascsim::api::enter_software_barrier("WaitPreBlock", &workspace.address_)) {
        return;
    }
    // The first block follows the last one's previous round.
    ascsim::api::BlockChain& chain = ascsim::api::block_chain("WaitPreBlock");
    const std::int32_t needed = ++chain.waits - (GetBlockIdx() == 0 ? 1 : 0);
    const std::int64_t previous = (GetBlockIdx() == 0 ? ascsim::api::vector_cores() : GetBlockIdx()) - 1;
    if (needed != 0) {
        ascsim::api::Counter(slots.GetPhyAddr(), previous, 1).await_token(chain.token);
        ascsim::api::Counter(slots.GetPhyAddr(), previous).await_at_least(needed);
    }
}

inline void NotifyNextBlock(const GlobalTensor<std::int32_t>& slots, const LocalTensor<std::int32_t>& workspace) {
    if (ascsim::api::enter_software_barrier("NotifyNextBlock", &workspace.address_)) {
        ascsim::api::Counter(slots.GetPhyAddr(), GetBlockIdx())
            .write(++ascsim::api::block_chain("NotifyNextBlock").notices);
    }
}

enum class PipeMode : std::uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode kMode>
class GroupBarrier {
    static_assert(kMode == PipeMode::MTE3_MODE, "[unsupported] GroupBarrier has no such mode; use PipeMode::MTE3_MODE");

public:
    GroupBarrier(std::uint8_t* workspace, std::uint32_t arrivers, std::uint32_t waiters)
        : slots_(workspace), arrivers_(arrivers), waiters_(waiters) {
        if (ascsim::port::operand_at(workspace, ascsim::DataType::UInt8).address % kMemberBytes != 0) {
            ascsim::port::report(ascsim::isa::Rule::Alignment, "round its offset up to a multiple of 512 bytes",
                                 "GroupBarrier is given a workspace that is not aligned to 512 bytes");
        }
    }

    void Arrive(std::uint32_t index) {
        if (enter("Arrive", index, arrivers_)) {
            counter(index).write(++arrivals_);
        }
    }
    void Wait(std::uint32_t index) {
        if (enter("Wait", index, waiters_)) {
            ++waits_;
            for (std::uint32_t i = 0; i < arrivers_; ++i) {
                counter(i).await_at_least(waits_);
            }
        }
    }
    std::uint64_t GetWorkspaceLen() const { return kMemberBytes * (arrivers_ > waiters_ ? arrivers_ : waiters_); }

private:
    static constexpr std::uint64_t kMemberBytes = 512;

    static bool enter(const char* call, std::uint32_t index, std::uint32_t members) {
        if (index >= members) {
            ascsim::port::fail(ascsim::isa::Rule::Parameter, "number the cores of each group from 0",
                               "%s is given index %u in a group of %u", call, index, members);
        }
        return ascsim::api::enter_software_barrier(call);
    }
    ascsim::api::Counter counter(std::uint32_t index) const { return {slots_ + kMemberBytes * index, 0}; }

    std::uint8_t* slots_;
    std::uint32_t arrivers_;
    std::uint32_t waiters_;
    std::int32_t arrivals_ = 0;
    std::int32_t waits_ = 0;
};

template <pipe_t kFrom, pipe_t kTo>
class TQueSync {
public:
    void SetFlag(TEventID id) { ascsim::port::set_flag(ascsim::api::pipe_of(kFrom), ascsim::api::pipe_of(kTo), id); }
    void WaitFlag(TEventID id) { ascsim::port::wait_flag(ascsim::api::pipe_of(kFrom), ascsim::api::pipe_of(kTo), id); }
};

// These act only between the parts of a SuperKernel. Outside one they are empty on silicon too.
template <pipe_t kVectorPipe = PIPE_MTE3, pipe_t kCubePipe = PIPE_FIX, bool kForce = false>
void SetNextTaskStart() {}
template <bool kForce = false>
void WaitPreTaskEnd() {}

}  // namespace AscendC
