// Mutex IDs, and barriers between cores.
#include <algorithm>

#include "kernel_operator_block_sync_intf.h"
#include "kernel_operator_sync_all_intf.h"

namespace ascsim::api {
namespace {

constexpr int kReservedMutexes = 4;

struct Mutexes {
    std::uint64_t taken;
};

}  // namespace

void issue_sync(isa::Opcode opcode, Pipe pipe, std::int32_t id, std::uint8_t mode) {
    port::issue(isa::make_instruction(opcode, isa::SyncParams{id, pipe, pipe, mode}));
}

int take_mutex() {
    static const int count = static_cast<int>(port::platform_number("sync.mutexes")) - kReservedMutexes;
    std::uint64_t& taken = state<Mutexes>().taken;
    const int id = __builtin_ctzll(~taken);
    taken |= id < count ? std::uint64_t{1} << id : 0;
    return id < count ? id : -1;
}

void return_mutex(int id) { state<Mutexes>().taken &= ~(std::uint64_t{1} << (id & 63)); }

void sync_all(bool vectors_only, Pipe trigger, Pipe waiter) {
    // The cross-core flag IDs that SyncAll reserves.
    enum Id : std::uint8_t { kAmongCubes = 11, kVectorsToCube, kCubeToVectors, kAmongVectors };
    constexpr std::uint8_t kAllCores = 0;
    constexpr std::uint8_t kOneGroup = 2;
    port::require("SyncAll without a workspace");
    if (trigger != Pipe::None || waiter != Pipe::None) {
        port::require("SyncAll with a SyncAllConfig");
    }
    if (trigger == Pipe::None || !vectors_only) {
        AscendC::PipeBarrier<PIPE_ALL>();
    }
    const bool cube = port::block().kind == CoreKind::Cube;
    if (vectors_only) {
        if (!cube) {
            issue_sync(isa::kCrossCoreSet, trigger == Pipe::None ? Pipe::MTE3 : trigger, kAmongVectors, kAllCores);
            issue_sync(isa::kCrossCoreWait, waiter == Pipe::None ? Pipe::S : waiter, kAmongVectors, kAllCores);
        }
    } else if (cube) {
        issue_sync(isa::kCrossCoreWait, Pipe::S, kVectorsToCube, kOneGroup);
        issue_sync(isa::kCrossCoreSet, Pipe::FIX, kAmongCubes, kAllCores);
        issue_sync(isa::kCrossCoreWait, Pipe::S, kAmongCubes, kAllCores);
        issue_sync(isa::kCrossCoreSet, Pipe::FIX, kCubeToVectors, kOneGroup);
    } else {
        issue_sync(isa::kCrossCoreSet, Pipe::MTE3, kVectorsToCube, kOneGroup);
        issue_sync(isa::kCrossCoreWait, Pipe::S, kCubeToVectors, kOneGroup);
    }
}

Counter::Counter(const void* slots, std::uint64_t slot, unsigned word)
    : place_(port::operand_at(slots, DataType::Int32)) {
    place_.address += slot * kSlotBytes + word * sizeof(std::int32_t);
}

std::int32_t Counter::read() const {
    std::int32_t value = 0;
    port::scalar_access(isa::kUncachedLoad, place_, &value, sizeof value);
    return value;
}

void Counter::write(std::int32_t value) const {
    port::scalar_access(isa::kUncachedStore, place_, &value, sizeof value);
}

bool enter_software_barrier(const char* call, const AscendC::TBuffAddr* workspace, std::int64_t slots) {
    if (port::block().kind == CoreKind::Cube) {
        return false;
    }
    if (port::block().standalone_count != 0) {
        port::report(isa::Rule::Unsupported, "use KERNEL_TYPE_AICORE, and no more blocks than AI Cores",
                     "%s cannot join AI Cores and Vector Cores, which are scheduled as separate tasks", call);
    }
    if (workspace != nullptr && workspace->view().place.space != Space::UB) {
        port::report(isa::Rule::Bounds, "allocate it at VECIN, VECOUT or VECCALC", "%s needs a workspace in UB", call);
    } else if (const std::uint64_t needed = slots * Counter::kSlotBytes;
               workspace != nullptr && slots > 0 &&
               workspace->view().place.address + needed > workspace->view().place.tensor_end) {
        port::report(isa::Rule::Bounds, "allocate a larger workspace", "%s needs a workspace of %llu bytes in UB", call,
                     static_cast<unsigned long long>(needed));
    }
    AscendC::PipeBarrier<PIPE_ALL>();
    return true;
}

std::int64_t pair_slot(const char* call, std::int64_t cores, std::int32_t block, std::int32_t event) {
    if (block < 0 || block >= std::max(cores, vector_cores()) || event < 0) {
        port::fail(isa::Rule::Parameter, "pass the GetBlockIdx() of the core that sets the flag, and an event from 0",
                   "%s is given block %d and event %d in a launch of %d vector cores", call, block, event,
                   static_cast<int>(vector_cores()));
    }
    return cores * event + block;
}

std::int64_t vector_cores() { return AscendC::GetBlockNum() * AscendC::GetTaskRatio(); }

BlockChain& block_chain(const char* call) {
    auto& chain = state<BlockChain>();
    if (chain.token == 0) {
        port::fail(isa::Rule::Event, "call InitDetermineComputeWorkspace first", "%s finds its workspace unprepared",
                   call);
    }
    return chain;
}

std::int32_t start_block_chain() {
    static std::int32_t token = 0x5ca1ab00;
    static std::int64_t cores_to_come = 0;
    if (cores_to_come == 0) {
        cores_to_come = vector_cores();
        ++token;
    }
    --cores_to_come;
    state<BlockChain>() = {token, 0, 0};
    return token;
}

}  // namespace ascsim::api

AscendC::MutexID AscendC::AllocMutexID() {
    ascsim::port::require("AllocMutexID");
    const int id = ascsim::api::take_mutex();
    if (id < 0) {
        ascsim::port::fail(ascsim::isa::Rule::Event, "release one with ReleaseMutexID first",
                           "AllocMutexID finds no free mutex");
    }
    return static_cast<MutexID>(id);
}
