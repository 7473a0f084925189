#include <algorithm>

#include "kernel_vector_issue.h"
#include "models/isa/families/compare.h"
#include "models/isa/families/elementwise.h"
#include "models/isa/families/gather.h"

namespace ascsim::api {
namespace {

// Zeroed storage is a full mask in normal mode.
struct MaskRegister {
    std::uint64_t disabled[2];
    bool counter;
    // A core keeps the register from kernel to kernel. These are the entry cycles of the blocks that have set it.
    Cycle mask_set;
    Cycle mode_set;
};

MaskRegister& mask_register() { return state<MaskRegister, port::Lifetime::Core>(); }

void report_inherited(const char* what) {
    if (!port::is_checked()) {
        return;
    }
    port::report(isa::Rule::Uninitialized,
                 "call InitSocState at the start of this kernel, or SetMaskNorm and ResetMask at the end of that one",
                 "this call runs under %s that an earlier kernel or block has left on the core", what);
}

unsigned widest_of(const VectorCall& call) {
    unsigned widest = 8;
    for (std::size_t i = 0; i < isa::kVectorOperands; ++i) {
        widest = std::max(widest, bits_of(call.operands[i].type));
    }
    return widest;
}

// Whether the count form ignores isSetMask.
bool always_counts(isa::Opcode opcode) {
    const bool shifts = opcode == isa::kShiftLeft || opcode == isa::kShiftRight;
    return shifts ? port::instruction_set().shifts_set_mask : port::instruction_set().count_form_sets_mask;
}

// Reports a mode or a mask that this block has not set, if it makes the call take other lanes.
void check_inheritance(const VectorCall& call, const Mask* mask, std::uint32_t repeats) {
    const MaskRegister& current = mask_register();
    const unsigned lanes = 8 * isa::kRepeatBytes / widest_of(call);
    const bool ignores_bits =
        call.opcode == isa::kCompare || call.opcode == isa::kCompareScalar || call.opcode == isa::kGatherMask;
    if (current.counter && current.mode_set != port::entry_cycle()) {
        const bool one_repeat = mask != nullptr && mask->bitwise == nullptr && repeats == 1 && mask->words[0] <= lanes;
        if (!one_repeat) {
            report_inherited("the counter mode");
        }
    } else if (mask == nullptr && !ignores_bits && current.mask_set != port::entry_cycle() &&
               (current.disabled[0] << (64 - std::min(lanes, 64U)) != 0 || (lanes > 64 && current.disabled[1] != 0))) {
        report_inherited("a mask");
    }
}

}  // namespace

std::uint32_t checked(const char* call, const char* name, std::int64_t value, std::int64_t high) {
    if (value < 0 || value > high) {
        port::fail(isa::Rule::Parameter, "keep it within that range; split the call if it needs more",
                   "%s has %s = %lld, outside 0..%lld", call, name, static_cast<long long>(value),
                   static_cast<long long>(high));
    }
    return static_cast<std::uint32_t>(value);
}

void issue_vector(const VectorCall& call, const isa::VectorParams& params) {
    port::issue(isa::make_instruction(call.opcode, params, call.operands[0], call.operands[1], call.operands[2],
                                      call.operands[3], call.operands[4]));
}

void set_mask(std::uint64_t high, std::uint64_t low) {
    port::spend(port::Cost::RegisterWrite);
    MaskRegister& mask = mask_register();
    mask.disabled[0] = ~low;
    mask.disabled[1] = ~high;
    mask.mask_set = port::entry_cycle();
}

void set_mask_length(std::uint64_t lanes, bool counter) {
    const auto first = [](std::uint64_t count) { return count >= 64 ? UINT64_MAX : (std::uint64_t{1} << count) - 1; };
    counter ? set_mask(0, lanes) : set_mask(first(lanes - std::min<std::uint64_t>(lanes, 64)), first(lanes));
}

isa::VectorParams first_elements(const VectorCall& call, std::int64_t count) {
    isa::VectorParams params{{static_cast<std::uint64_t>(count), 0}, call.scalar};
    params.counter = true;
    params.variant = call.variant;
    const unsigned widest = widest_of(call);
    for (std::size_t i = 0; i < isa::kVectorOperands; ++i) {
        params.block_stride[i] = isa::kBlockBytes;
        params.repeat_stride[i] = isa::kRepeatBytes * bits_of(call.operands[i].type) / widest;
    }
    return params;
}

isa::VectorParams count_form(const VectorCall& call, std::int64_t count) {
    mask_register() = {};
    return first_elements(call, count);
}

isa::VectorParams repeat_form(const VectorCall& call, const Mask* mask, std::uint32_t repeats, const Strides& strides) {
    const MaskRegister& current = mask_register();
    if (mask != nullptr && mask->bitwise != nullptr) {
        // A mask for 32-bit and wider elements may be an array of one.
        set_mask(current.counter || widest_of(call) >= 32 ? 0 : mask->bitwise[1], mask->bitwise[0]);
    } else if (mask != nullptr) {
        set_mask_length(mask->words[0], current.counter);
    }
    if (call.opcode != 0) {
        check_inheritance(call, mask, repeats);
    }
    isa::VectorParams params{{~current.disabled[0], ~current.disabled[1]}, call.scalar};
    params.repeats = repeats;
    params.counter = current.counter;
    params.masked = true;
    params.variant = call.variant;
    for (std::size_t i = 0; i < isa::kVectorOperands; ++i) {
        params.block_stride[i] = strides.block[i] * isa::kBlockBytes;
        params.repeat_stride[i] = strides.repeat[i] * isa::kBlockBytes;
    }
    return params;
}

void issue_vector(const VectorCall& call, std::int64_t count, bool set_mask) {
    if (set_mask || always_counts(call.opcode)) {
        issue_vector(call, count_form(call, count));
    } else {
        issue_vector(call, nullptr, 1, {0, 1, 8});
    }
}

void issue_logic(VectorCall call, std::int64_t count, bool whole_tensor) {
    const DataType type = call.operands[0].type;
    if ((type == DataType::Int32 || type == DataType::UInt32) && port::instruction_set().logic_is_16_bit) {
        call.operands[0].type = call.operands[1].type = call.operands[2].type = DataType::UInt16;
        count *= whole_tensor ? 2 : 1;
    }
    issue_vector(call, count);
}

void order_without_auto_sync(Pipe from, Pipe to) {
    if (!port::block().shape.auto_sync) {
        // The flag that automatic synchronisation would use is free.
        const std::int32_t id = port::instruction_set().last_event_id;
        port::set_flag(from, to, id);
        port::wait_flag(from, to, id);
    }
}

void read_register(const isa::Operand& place, void* value, std::uint32_t bytes) {
    order_without_auto_sync(Pipe::V, Pipe::S);
    port::scalar_access(isa::kScalarLoad, place, value, bytes);
    order_without_auto_sync(Pipe::S, Pipe::V);
}

bool in_counter_mode() { return mask_register().counter; }

void issue_vector(const VectorCall& call, const Mask* mask, std::uint32_t repeats, const Strides& strides) {
    issue_vector(call, repeat_form(call, mask, repeats, strides));
}

void set_counter_mode(bool counter) {
    port::spend(port::Cost::RegisterWrite);
    MaskRegister& mask = mask_register();
    mask.counter = counter;
    mask.mode_set = port::entry_cycle();
}

}  // namespace ascsim::api
