// Starts vector functions, numbers their registers, and turns Reg calls into micro-operation records.
#include <memory>
#include <utility>
#include <vector>

#include "kernel_reg_issue.h"
#include "kernel_vector_control.h"
#include "kernel_vector_issue.h"
#include "kernels/abi/function_port.h"
#include "models/isa/micro_op_traits.h"

namespace ascsim::api {
namespace {

using isa::FunctionRun;
using isa::MicroCode;
using isa::RegisterId;

// Kernels also make pointers from plain offsets. No host object lies this low.
constexpr std::uintptr_t kPlainOffsets = 1U << 22U;
constexpr std::size_t kMostRecorded = 1U << 22U;

// The registers of one run of a function. A number is used again only by the line that first used it, so a variable
// in a loop is the same register on every turn, and no two others are taken for one.
class RegisterNumbers {
public:
    explicit RegisterNumbers(FunctionRun& run) : run_(run) {
        run.registers = this;
        ascsim_loop_marks = 0;
    }
    ~RegisterNumbers() { run_.registers = nullptr; }
    RegisterNumbers(const RegisterNumbers&) = delete;
    RegisterNumbers& operator=(const RegisterNumbers&) = delete;

    RegisterId of(RegisterHandle* handle) {
        if (handle == nullptr) {
            return 0;
        }
        if (handle->function != function_) {
            *handle = {take(), function_};
        }
        return handle->id;
    }
    void drop(RegisterHandle handle) {
        if (handle.function == function_) {
            Entry& entry = entries_[handle.id];
            entry.next_free = std::exchange(first_free_[entry.bucket], handle.id);
        }
    }
    RegisterId count() const { return count_; }

    const std::uintptr_t ub = port::window_of(Space::UB);

private:
    struct Entry {
        isa::SourceId source;
        std::uint16_t bucket;
        RegisterId next_free;
    };
    static constexpr std::uint16_t kBuckets = 64;

    static std::uint16_t next_function() {
        static std::uint16_t last = 0;
        return ++last == 0 ? ++last : last;
    }

    [[gnu::noinline]] RegisterId take() {
        const isa::SourceId source = FunctionRun::current_source();
        const std::uint16_t bucket = source % kBuckets;
        for (RegisterId* link = &first_free_[bucket]; *link != 0; link = &entries_[*link].next_free) {
            if (entries_[*link].source == source) {
                return std::exchange(*link, entries_[*link].next_free);
            }
        }
        if (count_ + 1U == isa::kMaxRegisters) {
            port::fail(isa::Rule::Capacity, "split the function", "a vector function names more than %u registers",
                       isa::kMaxRegisters - 1);
        }
        entries_[++count_] = {source, bucket, 0};
        return count_;
    }

    FunctionRun& run_;
    const std::uint16_t function_ = next_function();
    RegisterId count_ = 0;
    RegisterId first_free_[kBuckets] = {};
    Entry entries_[isa::kMaxRegisters];
};

RegisterNumbers& numbers_of(const FunctionRun& run) { return *static_cast<RegisterNumbers*>(run.registers); }

// Takes down a body's micro-operations on the kernel's own thread, in no simulated time.
class Recorder : public FunctionRun {
public:
    Recorder() : FunctionRun(port::block().core), device_(ascsim_device), start_(port::cycle()) {
        current = this;
        ascsim_device.budget = kOperationBudget;
    }
    ~Recorder() override {
        current = nullptr;
        ascsim_device.site = device_.site;
        ascsim_device.budget = budget_;
    }
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    void emit(isa::MicroRecord& record) override {
        if (record.form.code == MicroCode::ScalarLoad) {
            report(isa::Rule::Unsupported, "a scalar load from UB in a member function's vector code is not modelled",
                   "move the code into a __simd_vf__ function that is static or no member", true);
        }
        if (records.size() == kMostRecorded) {
            report(isa::Rule::Limit, "this vector code in a member function has over 4 million micro-operations",
                   "check its loop bounds, or move it into a __simd_vf__ function that is static or no member", true);
        }
        records.push_back(record);
    }
    void report(isa::Rule rule, std::string message, std::string fix, bool fatal) override {
        current = nullptr;
        fatal ? port::fail(rule, fix.c_str(), "%s", message.c_str())
              : port::report(rule, fix.c_str(), "%s", message.c_str());
        current = this;
    }
    Cycle cycle() override { return start_; }

    std::vector<isa::MicroRecord> records;

private:
    const AscsimDevice device_;
    const Cycle start_;
    const std::int64_t budget_ = ascsim_device.budget;
};

isa::FunctionBody record_body(const FunctionClosure& closure) {
    Recorder recorder;
    const RegisterNumbers numbers(recorder);
    closure.run(closure.state);
    return [records = std::move(recorder.records)](FunctionRun& run) {
        for (isa::MicroRecord record : records) {
            run.emit(record);
        }
    };
}

isa::FunctionBody defer_body(const FunctionClosure& closure) {
    return [state = std::shared_ptr<void>(closure.copy(closure.state), closure.destroy), body = closure.run,
            site = ascsim_device.site](FunctionRun& run) {
        const RegisterNumbers numbers(run);
        ascsim_device.site = site;
        body(state.get());
    };
}

isa::VectorFunctionParams control_state() {
    const isa::VectorParams state = repeat_form({}, nullptr, 0, {});
    return {0, {state.mask[0], state.mask[1]}, !control_bit(kGlobalSaturation), control_bit(kKeepFloat8NaN)};
}

}  // namespace

void start_vector_function(AscsimSite* caller, const FunctionClosure& closure, bool record) {
    if (FunctionRun::current != nullptr) {
        closure.run(closure.state);
        return;
    }
    ascsim_device.site = caller != nullptr ? caller : ascsim_device.site;
    const isa::Instruction function = isa::make_instruction(isa::kVectorFunction, control_state());
    port::issue_function(function, record ? record_body(closure) : defer_body(closure));
}

void start_on_tensors(const FunctionTensor (&tensors)[isa::kFunctionOperands], const FunctionClosure& closure) {
    if (FunctionRun::current != nullptr) {
        FunctionRun::current->report(isa::Rule::Unsupported, "this call cannot be made inside a vector function",
                                     "call it before or after the function, or use the Reg API", false);
        return;
    }
    isa::VectorFunctionParams params = control_state();
    for (std::size_t i = 0; i < isa::kFunctionOperands; ++i) {
        params.elements[i] = tensors[i].elements;
        params.written |= tensors[i].written ? 1U << i : 0;
        params.unaligned |= tensors[i].unaligned ? 1U << i : 0;
    }
    port::issue_function(isa::make_instruction(isa::kVectorFunction, params, tensors[0].start, tensors[1].start,
                                               tensors[2].start, tensors[3].start, tensors[4].start),
                         defer_body(closure));
}

void issue_micro(isa::MicroForm form, const MicroOperands& operands) {
    FunctionRun* run = FunctionRun::current;
    if (run == nullptr) {
        port::refuse_outside_function(name_of(form));
    }
    RegisterNumbers& numbers = numbers_of(*run);
    isa::MicroRecord& record = *run->draft;
    record.form = form;
    for (const std::size_t i : {0, 1}) {
        record.results[i] = numbers.of(operands.results[i]);
    }
    for (const std::size_t i : {0, 1, 2}) {
        record.sources[i] = numbers.of(operands.sources[i]);
    }
    record.mask = numbers.of(operands.mask);
    record.registers = numbers.count();
    const auto pointer = reinterpret_cast<std::uintptr_t>(operands.pointer);
    record.address = static_cast<std::int64_t>(pointer < kPlainOffsets ? pointer : pointer - numbers.ub);
    record.scalar = operands.scalar;
    run->submit(record);
}

void copy_register(RegisterHandle& to, RegisterHandle& from) {
    // Outside a function, a register has no contents.
    if (FunctionRun::current != nullptr) {
        issue_micro({MicroCode::Lanewise, DataType::UInt8, 0, isa::MicroForm::kFree}, {{&to}, {&from}});
    }
}

void drop_register(RegisterHandle handle) noexcept {
    if (const FunctionRun* run = FunctionRun::current; run != nullptr && run->registers != nullptr) {
        numbers_of(*run).drop(handle);
    }
}

}  // namespace ascsim::api
