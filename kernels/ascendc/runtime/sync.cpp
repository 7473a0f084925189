#include "kernel_operator_block_sync_intf.h"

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

}  // namespace ascsim::api

AscendC::MutexID AscendC::AllocMutexID() {
    const int id = ascsim::api::take_mutex();
    if (id < 0) {
        ascsim::port::fail(ascsim::isa::Rule::Event, "release one with ReleaseMutexID first",
                           "AllocMutexID finds no free mutex");
    }
    return static_cast<MutexID>(id);
}
