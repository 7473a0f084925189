// Starts a block of SIMT threads, within the limits of a launch and of UB.
#include <cinttypes>
#include <cstring>
#include <utility>

#include "kernels/abi/simt_port.h"
#include "kernels/runtime/vector_function.h"
#include "models/core/scalar/scalar.h"
#include "models/isa/reserve.h"
#include "models/isa/simt_run.h"

namespace ascsim {
namespace {

using isa::SimtRegister;

isa::SimtRun& running_threads() {
    if (isa::SimtRun::running == nullptr) {
        port::fail(isa::Rule::Unsupported,
                   "call its __simt_vf__ function with asc_vf_call, or build a pure SIMT kernel with --enable-simt",
                   "the SIMT API is used outside a SIMT thread");
    }
    return *isa::SimtRun::running;
}

void check_threads(const isa::SimtProgram& program, api::Extent threads) {
    const double count = 1.0 * threads.x * threads.y * threads.z;
    if (program.thread_bound == 0 || program.thread_bound > isa::kMostThreads) {
        port::fail(isa::Rule::Parameter, "state a bound from 1 to 2048", "the function has __launch_bounds__(%u)",
                   program.thread_bound);
    }
    if (count == 0 || count > program.thread_bound) {
        port::fail(isa::Rule::Parameter,
                   "start at least one thread, and no more than __launch_bounds__: 1024 by default, 2048 at most",
                   "a block has %.0f threads, outside its function's 1..%u", count, program.thread_bound);
    }
}

void set(isa::SimtCall& call, SimtRegister first, api::Extent extent) {
    std::uint32_t* registers = &call.uniforms.registers[index_of(first)];
    registers[0] = extent.x;
    registers[1] = extent.y;
    registers[2] = extent.z;
}

// From the bottom: static and dynamic arrays, the reserve, and the data cache.
void divide_ub(isa::SimtCall& call, const api::ThreadSetting& setting, bool is_pure) {
    const ChipSpec& spec = core::Scalar::current()->environment().spec;
    const std::uint64_t usable = isa::usable_bytes(spec, Space::UB, port::block().shape);
    const std::uint64_t limit = usable - std::min(usable, spec.simt.cache_least_bytes);
    if (setting.declared_bytes > limit) {
        port::report(isa::Rule::Capacity, "shrink the arrays, or the launch's dynamic UB size",
                     "static and dynamic UB take %" PRIu64 " bytes, but SIMT's data cache leaves %" PRIu64 " at most",
                     setting.declared_bytes, limit);
    }
    call.ub_bytes = is_pure ? setting.declared_bytes : limit;
    const std::uint64_t taken = std::min(limit, std::max(setting.declared_bytes, setting.allocated_bytes));
    call.cache_bytes = std::min(spec.simt.cache_most_bytes, usable - taken);
    if (call.program->stack_bytes > spec.simt.stack_bytes && port::is_checked()) {
        const std::string message = "a thread's array takes " + std::to_string(call.program->stack_bytes) +
                                    " bytes, but its stack has " + std::to_string(spec.simt.stack_bytes);
        port::warn(isa::Rule::Capacity, "keep the array in UB or GM, or raise simt_stack_size for aclInit",
                   message.c_str());
    }
}

}  // namespace

void runtime::access_in_thread(const isa::Operand& place, void* value, std::uint32_t bytes, bool stores) {
    const std::uint64_t pointer = (port::window_of(place.space) + place.address) | std::uint64_t{place.allocation}
                                                                                       << isa::kPointerBits;
    // The type's alignment is not known here, so the address stands for it.
    const std::uint32_t sizes = bytes | static_cast<std::uint32_t>(pointer) | 8U;
    isa::SimtOperation operation{stores ? isa::SimtCode::Store : isa::SimtCode::Load};
    operation.bytes = static_cast<std::uint8_t>(sizes & -sizes);
    for (std::uint32_t done = 0; done < bytes; done += operation.bytes) {
        std::uint64_t word = 0;
        std::memcpy(&word, static_cast<char*>(value) + done, operation.bytes);
        word = running_threads().operate(operation, pointer + done, word, 0);
        std::memcpy(static_cast<char*>(value) + done, &word, stores ? 0 : operation.bytes);
    }
}

void port::issue_threads(const Closure& body, api::Extent threads, const api::Geometry* launch,
                         const api::ThreadSetting& setting) {
    isa::SimtCall call{&api::program_of(body), {body.state, body.destroy}};
    check_threads(*call.program, threads);
    const Block& own = block();
    const api::Extent grid = launch != nullptr ? launch->grid : api::Extent{own.count * own.sub_count, 1, 1};
    const std::uint32_t index = own.index * own.sub_count + own.sub_index;
    set(call, SimtRegister::BlockDimX, threads);
    set(call, SimtRegister::GridDimX, grid);
    set(call, SimtRegister::BlockX, {index % grid.x, index / grid.x % grid.y, index / grid.x / grid.y});
    call.uniforms.registers[index_of(SimtRegister::CastsSaturate)] =
        setting.casts_saturate_alone ? 0b10 : (mode().saturate_floats ? 0b11 : 0);
    call.gm_window = window_of(Space::GM);
    call.ub_window = window_of(Space::UB);
    for (std::uint32_t i = 0; i < call.program->array_count; ++i) {
        const std::uint64_t begin = setting.arrays[i] - call.ub_window;
        const std::uint64_t bytes = call.program->arrays[i].bytes;
        call.arrays.push_back({begin, begin + (bytes != 0 ? bytes : own.dynamic_ub_bytes)});
    }
    divide_ub(call, setting, launch != nullptr);
    issue_function(isa::make_instruction(isa::kVectorFunction, isa::VectorFunctionParams{}), std::move(call));
}

}  // namespace ascsim

std::uint32_t ascsim_simt_register(std::uint32_t name) noexcept {
    return ascsim::running_threads().read(static_cast<ascsim::isa::SimtRegister>(name));
}

std::uint64_t ascsim_simt_operate(std::uint64_t operation, std::uint64_t a, std::uint64_t b, std::uint64_t c) noexcept {
    return ascsim::running_threads().operate(ascsim::isa::SimtOperation::unpack(operation), a, b, c);
}
