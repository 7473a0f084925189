#include "kernel_operator_sys_var_intf.h"
#include "kernel_vector_issue.h"

using namespace ascsim;

namespace {

struct Workspace {
    std::uint8_t* system;
};

}  // namespace

void api::adopt_workspace(const volatile void* workspace) {
    state<Workspace>().system = static_cast<std::uint8_t*>(const_cast<void*>(workspace));
}

namespace AscendC {

std::uint8_t* GetSysWorkSpacePtr() { return api::state<Workspace>().system; }

std::int64_t GetSystemCycle() {
    static const double ticks_per_cycle =
        port::platform_number("chip.system_clock_mhz") / port::platform_number("chip.clock_mhz");
    return static_cast<std::int64_t>(static_cast<double>(port::cycle()) * ticks_per_cycle);
}

void InitSocState() {
    port::mode().atomic = isa::AtomicOp::None;
    SetMaskNorm();
    ResetMask();
}

}  // namespace AscendC
