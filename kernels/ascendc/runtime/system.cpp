// The state that a kernel starts from, and the calls that ask about its core.
#include <cinttypes>
#include <cstdio>
#include <cstring>

#include "kernel_operator_atomic_intf.h"
#include "kernel_operator_data_copy_intf.h"
#include "kernel_operator_dump_tensor_intf.h"
#include "kernel_operator_sys_var_intf.h"
#include "kernel_operator_vec_vconv_intf.h"
#include "kernel_tiling_access.h"
#include "kernel_trace_marks.h"
#include "kernel_vector_control.h"
#include "kernel_vector_issue.h"
#include "kernels/abi/device_hooks.h"
#include "kernels/abi/mode_port.h"
#include "kernels/ascendc/runtime/cpu_debug.h"
#include "kernels/ascendc/runtime/cube_registers.h"
#include "models/isa/definition.h"

using namespace ascsim;

namespace {

struct Workspace {
    std::uint8_t* system;
};

struct StoreAtomic {
    std::uint16_t type;
};

// Only what differs is written, since a kernel mostly finds the defaults.
void reset_special_registers() {
    using namespace api;
    for (const ControlBit bit :
         {kHiFloatMmad, kKeepFloat8NaN, kSaturateIntegers, kWrapIntegerCasts, kGlobalSaturation}) {
        if (control_bit(bit) != (bit == kGlobalSaturation)) {
            reset_control_bits(bit, bit);
        }
    }
    if (half_scale() != bits_in(half{1})) {
        set_scale(bits_in(half{1}));
    }
    store_atomic_type() = 0;
}

std::int64_t system_ticks(Cycle cycle) {
    static const double ticks_per_cycle =
        port::platform_number("chip.system_clock_mhz") / port::platform_number("chip.clock_mhz");
    return static_cast<std::int64_t>(static_cast<double>(cycle) * ticks_per_cycle);
}

}  // namespace

void api::print_time_stamp(std::uint32_t label) {
    std::printf("descId is %u, rsv is 0, timeStamp is %" PRId64 ", pcPtr is %" PRId64 ", entry is %" PRId64 ".\n",
                label, AscendC::GetSystemCycle(), AscendC::GetProgramCounter(), system_ticks(port::entry_cycle()));
}

void api::adopt_workspace(const volatile void* workspace) {
    std::uint8_t*& system = state<Workspace>().system;
    // Older operators call SetSysWorkspace with their argument, which is already the user's part.
    if (system == nullptr || workspace != AscendC::GetUserWorkspace(system)) {
        system = static_cast<std::uint8_t*>(const_cast<void*>(workspace));
    }
}

std::uint64_t& api::tiling_key() { return port::launch_tiling_key(); }

bool api::register_tiling_type(bool matches, const void* type, const char* name) {
    struct Registered {
        const void* type;
        const char* name;
    };
    if (matches && port::on_device()) {
        auto& first = state<Registered>();
        if (first.type != nullptr && first.type != type) {
            port::report(isa::Rule::Parameter, "write the expressions so that no key meets two of them",
                         "REGISTER_TILING_FOR_TILINGKEY gives this tiling key both %s and %s", first.name, name);
        }
        first = {type, name};
    }
    return matches;
}

// The variable itself holds what every block's copy starts as. A byte after the copy says that it is filled.
extern "C" void* ascsim_block_local(const void* variable, std::uint64_t bytes) {
    auto* copy = static_cast<std::uint8_t*>(port::storage(variable, bytes + 1, port::Lifetime::Block));
    if (copy[bytes] == 0) {
        std::memcpy(copy, variable, bytes);
        copy[bytes] = 1;
    }
    return copy;
}

void api::set_atomic(const char* call, isa::AtomicOp op, DataType type) {
    using namespace isa::types;
    constexpr isa::TypeSet kAll = kS8 | kS16 | kS32 | kFloats | kBf16;
    constexpr isa::Support kTypes{kF32, kS16 | kFloats, kAll & ~(kS8 | kBf16), kAll, kAll};
    const isa::TypeSet types = kTypes.in(port::instruction_set());
    if (op == isa::AtomicOp::Max) {
        port::require("SetAtomicMax");
    } else if (op == isa::AtomicOp::Min) {
        port::require("SetAtomicMin");
    }
    if ((types & isa::type_set(type)) == 0) {
        port::fail(isa::Rule::Unsupported, "accumulate in float, which every product has", "%s does not take %s on %s",
                   call, name_of(type), port::platform_text("name"));
    }
    port::spend(port::Cost::RegisterWrite);
    port::mode().atomic = op;
    port::mode().atomic_type = type;
    port::note_atomic_mode();
}

std::uint16_t& api::store_atomic_type() { return state<StoreAtomic, port::Lifetime::Core>().type; }

namespace AscendC {

void DisableDmaAtomic() {
    port::spend(port::Cost::RegisterWrite);
    port::mode().atomic = isa::AtomicOp::None;
}

std::uint8_t* GetUserWorkspace(std::uint8_t* workspace) {
    std::uint8_t* system = GetSysWorkSpacePtr() != nullptr ? GetSysWorkSpacePtr() : workspace;
    const auto system_bytes = static_cast<std::uint64_t>(port::platform_number("chip.workspace_bytes"));
    // The vendor's unit tests often allocate the user's part alone, which its CPU mode accepts.
    return ascsim::api::is_test_buffer_within(system, system_bytes) ? system : system + system_bytes;
}

void GetArchVersion(std::uint32_t& version) { version = port::instruction_set().version; }

std::int64_t GetProgramCounter() { return ascsim_device.site != nullptr ? ascsim_device.site->line : 0; }

void* GetSsbufBaseAddr() {
    ascsim::port::require("GetSsbufBaseAddr");
    return reinterpret_cast<void*>(port::window_of(Space::SSBuffer));
}

void Trap() { port::fail(isa::Rule::Trap, "check the condition that leads here", "the kernel called Trap"); }

std::uint8_t* GetSysWorkSpacePtr() { return api::state<Workspace>().system; }

std::int64_t GetSystemCycle() { return system_ticks(port::cycle()); }

void InitSocState() {
    port::mode().atomic = isa::AtomicOp::None;
    api::reset_loop_modes();
    SetMaskNorm();
    ResetMask();
    auto& cube = api::state<api::CubeRegisters>();
    cube.pad_value = cube.boundary = 0;
    if (port::instruction_set().has_control_register) {
        reset_special_registers();
    }
}

void CheckLocalMemoryIA(const CheckLocalMemoryIAParam& params) {
    api::write_cube_register("CheckLocalMemoryIA");
    // GetPhyAddr() / 32 keeps some bits of the memory's host address, above those of an offset.
    constexpr std::uint32_t kOffsetBits = (1U << 27U) - 1;
    const std::uint32_t after = params.startAddr & kOffsetBits;
    const std::uint32_t last = params.endAddr & kOffsetBits;
    if (params.enableBit >= port::AccessTrap::kRegisters || after > UINT16_MAX || last > UINT16_MAX) {
        port::fail(isa::Rule::Parameter, "use a register from 0 to 3, and addresses up to 65535 in units of 32 bytes",
                   "CheckLocalMemoryIA is given register %d and the range (%u, %u]", params.enableBit, after, last);
    }
    const auto pipes = [&](bool scalar, bool vector, bool transfer) {
        const auto bit = [&](bool on, Pipe pipe) { return on && params.isEnable ? 1U << index_of(pipe) : 0U; };
        return static_cast<std::uint8_t>(bit(scalar, Pipe::S) | bit(vector, Pipe::V) | bit(transfer, Pipe::MTE1) |
                                         bit(transfer, Pipe::MTE2) | bit(transfer, Pipe::MTE3));
    };
    port::set_access_trap(params.enableBit, {(after + 1ULL) * ONE_BLK_SIZE, (last + 1ULL) * ONE_BLK_SIZE,
                                             pipes(params.isScalarRead, params.isVectorRead, params.isMteRead),
                                             pipes(params.isScalarWrite, params.isVectorWrite, params.isMteWrite)});
}

}  // namespace AscendC
