// The kernel port: every call goes to the scalar unit whose thread is running.
#include "kernels/abi/port.h"

#include <cstdarg>
#include <cstdio>
#include <unordered_map>

#include "kernels/abi/mode_port.h"
#include "kernels/runtime/capabilities.h"
#include "kernels/runtime/debugger.h"
#include "kernels/runtime/print_buffer.h"
#include "kernels/runtime/vector_function.h"
#include "models/isa/families/scalar.h"
#include "models/isa/families/sync.h"
#include "models/isa/products.h"
#include "models/isa/reserve.h"
#include "models/spec/keys.h"
#include "platforms/device/process.h"

namespace ascsim::port {
namespace {

using isa::FunctionRun;

core::Scalar& unit() {
    if (FunctionRun::current != nullptr) {
        return runtime::issuer_of(*FunctionRun::current);
    }
    core::Scalar* current = core::Scalar::current();
    if (current == nullptr) {
        process::exit_with_usage_error(
            "an Ascend C call ran on the host; call it from a __global__ kernel, launched with <<<>>>");
    }
    return *current;
}

// For calls that only the kernel's own scalar unit can make.
core::Scalar& unit_outside_function(const char* calls) {
    if (FunctionRun::current != nullptr) {
        fail(isa::Rule::Unsupported, "move the call before or after the function", "a vector function cannot use %s",
             calls);
    }
    return unit();
}

void deliver(isa::Rule rule, const std::string& message, const char* fix, bool fatal) {
    if (FunctionRun::current != nullptr) {
        FunctionRun::current->report(rule, message, fix, fatal);
    } else {
        unit().report(rule, message, fix, fatal);
    }
}

const ChipSpec& spec() {
    core::Scalar* current = core::Scalar::current();
    return current != nullptr ? current->environment().spec : process::platform();
}

void issue_flag(isa::Opcode opcode, Pipe from, Pipe to, std::int32_t id) {
    core::Scalar& scalar = unit_outside_function("flags");
    scalar.issue_sync(opcode, {id, from, to});
    // An ID that the chip lacks has been refused. If the run goes on, the ID wraps round, as on silicon.
    const auto count = static_cast<std::int32_t>(scalar.environment().spec.sync.event_ids);
    if (id >= count && opcode != isa::kPipeBarrier) {
        scalar.issue_sync(opcode, {id % count, from, to});
    }
}

struct Value {
    double number = 0;
    std::string text;
};

const Value& value_of(const char* name) {
    static const auto* values = [] {
        ChipSpec copy = spec();
        auto* table = new std::unordered_map<std::string, Value>{{"name", {0, copy.name}}, {"", {}}};
        for (const Key& key : keys_of(copy)) {
            if (key.present) {
                (*table)[key.name] = {key.number().value_or(0), key.text()};
            }
        }
        return table;
    }();
    const auto found = values->find(name);
    return found != values->end() ? found->second : values->at("");
}

std::string format(const char* message, std::va_list arguments) {
    char text[1024];
    std::vsnprintf(text, sizeof text, message, arguments);
    return text;
}

}  // namespace

void issue(const isa::Instruction& instruction) {
    if (FunctionRun::current != nullptr) {
        runtime::issue_in_function(*FunctionRun::current, instruction);
    } else {
        unit().issue(instruction);
        runtime::check_listed_form(instruction);
        runtime::keep_in_order();
    }
}

void set_flag(Pipe from, Pipe to, std::int32_t id) {
    issue_flag(from == to ? isa::kPipeBarrier : isa::kSetFlag, from, to, id);
}

void wait_flag(Pipe from, Pipe to, std::int32_t id) {
    // A flag from a pipe to itself is a barrier, which its set has already placed.
    if (from != to) {
        issue_flag(isa::kWaitFlag, from, to, id);
    }
}

void scalar_access(isa::Opcode opcode, const isa::Operand& place, void* value, std::uint32_t bytes) {
    if (FunctionRun::current != nullptr && (isa::is_cached(opcode) || opcode == isa::kInspect)) {
        runtime::access_in_function(*FunctionRun::current, place, value, bytes, isa::is_scalar_store(opcode));
    } else {
        unit_outside_function("GM or the data cache").access(opcode, place, value, bytes);
    }
}
void spend(Cost cost) {
    unit().spend(cost == Cost::QueueCall ? spec().scalar.queue_call_cycles : spec().scalar.sync_cycles);
}
void preload_code(std::int64_t fetches) {
    spend(Cost::RegisterWrite);
    unit().preload_code(static_cast<std::uint64_t>(std::clamp<std::int64_t>(fetches, 0, UINT16_MAX)));
}
Cycle cycle() { return FunctionRun::current != nullptr ? FunctionRun::current->cycle() : unit().cycle(); }
Cycle entry_cycle() { return unit().entry_cycle(); }
const Block& block() { return unit().block(); }
isa::Mode& mode() { return unit().mode(); }
void* storage(const void* key, std::size_t bytes, Lifetime lifetime) { return unit().storage(key, bytes, lifetime); }
bool on_device() { return core::Scalar::current() != nullptr || FunctionRun::current != nullptr; }

void buffer_event(const BufferEvent& event) {
    unit_outside_function("allocators or queues")
        .environment()
        .observers.publish<&isa::Observer::buffer_event>(unit().issuer(), event);
    unit().stop_if_faulted();
}

void note_atomic_mode() { unit().environment().observers.publish<&isa::Observer::atomic_mode_set>(unit().issuer()); }

void drop_nd_cache() {
    spend(Cost::RegisterWrite);
    unit().environment().observers.publish<&isa::Observer::nd_cache_dropped>(block().core);
}

void mark(const Mark& mark) {
    if (FunctionRun::current != nullptr) {
        warn(isa::Rule::Unsupported, "move it before or after the function",
             "a mark inside a vector function is not recorded");
    } else {
        unit().mark(mark);
    }
}

std::uint64_t print_buffer_bytes() { return runtime::print_buffer_bytes; }

double platform_number(const char* key) { return value_of(key).number; }
const char* platform_text(const char* key) { return value_of(key).text.c_str(); }
std::uint32_t arch() { return static_cast<std::uint32_t>(spec().chip.arch); }
Pipe pipe_of(Space from, Space to) {
    return from == Space::None || to == Space::None ? Pipe::None : spec().path(from, to).pipe;
}

std::uint64_t usable_bytes(Space space) {
    return isa::usable_bytes(spec(), space, on_device() ? block().shape : KernelShape{});
}

Space space_of(Position position) {
    const auto space_on = [&](const ChipSpec& chip) {
        return position < Position::None ? chip.positions[index_of(position)] : Space::None;
    };
    const Space space = space_on(spec());
    if (space == Space::None && on_device()) {
        unit().report(isa::Rule::Unsupported,
                      std::string("TPosition::") + name_of(std::min(position, Position::None)) + " does not exist on " +
                          spec().name +
                          isa::availability([&](const ChipSpec& chip) { return space_on(chip) != Space::None; }),
                      "use another position, or guard the code with __NPU_ARCH__", true);
    }
    return space;
}

bool is_checked() { return unit().environment().faults.checked; }

void report(isa::Rule rule, const char* fix, const char* message, ...) {
    std::va_list arguments;
    va_start(arguments, message);
    const std::string text = format(message, arguments);
    va_end(arguments);
    deliver(rule, text, fix, false);
}

void fail(isa::Rule rule, const char* fix, const char* message, ...) {
    std::va_list arguments;
    va_start(arguments, message);
    const std::string text = format(message, arguments);
    va_end(arguments);
    deliver(rule, text, fix, true);
    std::abort();  // a fatal report never returns
}

void warn(isa::Rule rule, const char* fix, const char* message) {
    unit().environment().faults.report({rule, unit().issuer(), message, fix, {}, isa::Severity::Warning});
}

void not_modelled(const char* call) {
    fail(isa::Rule::Unsupported, "see the support table in the manual for what to use instead",
         "%s is not modelled by ascsim", call);
}

}  // namespace ascsim::port
