#include "kernels/runtime/vector_function.h"

#include "kernels/abi/port.h"
#include "kernels/runtime/debugger.h"
#include "models/core/scalar/scalar.h"
#include "models/isa/families/elementwise.h"
#include "models/isa/families/vector_params.h"
#include "models/isa/products.h"
#include "models/isa/simt_run.h"

namespace ascsim {
namespace {

// The body sees no other pipe's writes, so a loop without state that has turned this often never ends.
constexpr std::uint64_t kHopelessSpins = 1U << 16U;

std::vector<core::Scalar*> issuers;  // per core

}  // namespace

core::Scalar& runtime::issuer_of(const isa::FunctionRun& run) {
    // A body that is being recorded runs on its issuer's own thread.
    return core::Scalar::current() != nullptr ? *core::Scalar::current() : *issuers[run.core];
}

void runtime::access_in_function(isa::FunctionRun& run, const isa::Operand& place, void* value, std::uint32_t bytes,
                                 bool stores) {
    if (isa::SimtRun::running != nullptr) {
        access_in_thread(place, value, bytes, stores);
        return;
    }
    for (std::uint32_t done = 0; done < bytes; done += sizeof(std::uint64_t)) {
        const auto length = static_cast<std::uint8_t>(std::min<std::uint32_t>(bytes - done, sizeof(std::uint64_t)));
        std::uint8_t* word = static_cast<std::uint8_t*>(value) + done;
        isa::MicroRecord record{
            {stores ? isa::MicroCode::ScalarStore : isa::MicroCode::ScalarLoad, DataType::UInt8, length}};
        record.address = place.space == Space::UB ? static_cast<std::int64_t>(place.address + done) : INT64_MIN;
        std::memcpy(&record.scalar, word, stores ? length : 0);
        run.submit(record);
        std::memcpy(word, &record.scalar, length);
    }
}

void runtime::issue_in_function(isa::FunctionRun& run, const isa::Instruction& instruction) {
    const isa::Definition& definition = *isa::find_definition(instruction.opcode);
    if (instruction.opcode != isa::kDuplicate) {
        run.report(isa::Rule::Unsupported, std::string(definition.name) + " cannot be called inside a vector function",
                   "call it before or after the function, or use the Reg API", false);
        return;
    }
    isa::Description description;
    isa::describe(definition, instruction, issuer_of(run).environment().spec, description);
    for (const isa::Finding& finding : description.findings) {
        if (finding.refuses) {
            run.report(finding.rule, std::string(definition.name) + " " + finding.message, finding.fix, false);
            return;
        }
    }
    std::uint64_t value = instruction.params<isa::VectorParams>().scalar;
    const std::uint32_t width = isa::lane_bytes(instruction.operands[0].type);
    for (const isa::Access& access : description.accesses) {
        access.region.for_each_run([&](isa::Interval bytes) {
            for (std::uint64_t address = bytes.begin; address < bytes.end && access.writes(); address += width) {
                access_in_function(run, {address, 0, 0, access.space}, &value, width, true);
            }
        });
    }
}

void runtime::idle_in_function(isa::FunctionRun& run) {
    isa::MicroRecord idle;
    run.submit(idle);
}

void runtime::spin_in_function(isa::FunctionRun& run) {
    if (++run.spins == kHopelessSpins) {
        run.report(isa::Rule::Deadlock, "this loop in a vector function never ends",
                   "a vector function cannot wait for another pipe; synchronise before calling it", true);
    }
}

void port::issue_function(const isa::Instruction& function, isa::FunctionBody body) {
    const std::uint32_t core = port::block().core;
    issuers.resize(std::max<std::size_t>(issuers.size(), core + 1));
    issuers[core] = core::Scalar::current();
    issuers[core]->issue(function, std::move(body));
    runtime::keep_in_order();
}

void port::refuse_outside_function(const char* call) {
    const char* fix = "guard the call with __NPU_ARCH__, or choose another platform";
    std::string message = std::string("Reg::") + call;
    if (platform_number("features.reg") != 0 || !on_device()) {
        message += " is called outside a vector function";
        fix = "move it into a __simd_vf__ function, and call that with asc_vf_call";
    } else {
        message += std::string(" does not exist on ") + platform_text("name") +
                   isa::availability([](const ChipSpec& chip) { return chip.has(Feature::Reg); });
    }
    fail(isa::Rule::Unsupported, fix, "%s", message.c_str());
}

}  // namespace ascsim
