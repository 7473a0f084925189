#include <algorithm>
#include <cinttypes>
#include <iterator>

#include "kernel_operator_vec_vconv_intf.h"
#include "kernel_vector_control.h"
#include "kernels/abi/mode_port.h"

namespace ascsim::api {
namespace {

constexpr std::uint64_t bit(int index) { return std::uint64_t{1} << index; }
constexpr std::uint64_t field(int first, int last) { return (UINT64_MAX >> (63 - last + first)) << first; }

constexpr std::uint64_t kDefault = bit(kGlobalSaturation);
constexpr std::uint64_t kOutsideMode = bit(kHiFloatMmad) | bit(kKeepFloat8NaN) | bit(kGlobalSaturation) | field(9, 10);
constexpr std::uint64_t kWritable =
    kOutsideMode | field(6, 8) | bit(kKeepInfinities) | bit(kSaturateIntegers) | bit(kWrapIntegerCasts);

constexpr int kSignedResult = 46;  // in a word of DEQSCALE

constexpr DataType kAtomicTypes[] = {DataType::None,  DataType::Float, DataType::Half,    DataType::Int16,
                                     DataType::Int32, DataType::Int8,  DataType::BFloat16};

struct Registers {
    std::uint64_t changed;  // the control bits outside port::mode() that differ from their defaults
    std::uint64_t scale;
    isa::Operand scale_table;
    bool has_table;
    std::uint32_t signed_scales;  // of the sixteen columns of a block
};

Registers& registers() { return state<Registers, port::Lifetime::Core>(); }

}  // namespace

std::uint64_t control_register() {
    const isa::Mode& mode = port::mode();
    std::uint64_t value = (registers().changed ^ kDefault) | (mode.saturate_floats ? 0 : bit(kKeepInfinities)) |
                          (mode.saturate_integers ? bit(kSaturateIntegers) : 0) |
                          (mode.wrap_integer_casts ? bit(kWrapIntegerCasts) : 0);
    if (mode.atomic != isa::AtomicOp::None) {
        const auto type = std::find(std::begin(kAtomicTypes), std::end(kAtomicTypes), mode.atomic_type) - kAtomicTypes;
        value = (value & ~field(6, 10)) | static_cast<std::uint64_t>(type) << 6U | (index_of(mode.atomic) - 1) << 9U;
    }
    return value;
}

void set_control_bits(int first, int last, std::uint64_t value) {
    const std::uint64_t bits = field(first, last);
    if ((bits & ~(port::instruction_set().has_control_register ? kWritable : bit(kKeepInfinities))) != 0) {
        port::fail(isa::Rule::Unsupported, "write only the bits that the reference lists for this product",
                   "CTRL[%d:%d] cannot be written on %s", last, first, port::platform_text("name"));
    }
    const std::uint64_t control = (control_register() & ~bits) | value << first;
    const std::uint64_t type = (control >> 6U) & 7U;
    const std::uint64_t operation = (control >> 9U) & 3U;
    if (value > bits >> first || type >= std::size(kAtomicTypes) || operation == 3) {
        port::fail(isa::Rule::Parameter, "use one of the values that the reference lists for these bits",
                   "CTRL[%d:%d] cannot hold %" PRId64, last, first, static_cast<std::int64_t>(value));
    }
    port::spend(port::Cost::RegisterWrite);
    registers().changed = (control ^ kDefault) & kOutsideMode;
    isa::Mode& mode = port::mode();
    mode.saturate_floats = (control & bit(kKeepInfinities)) == 0;
    mode.saturate_integers = (control & bit(kSaturateIntegers)) != 0;
    mode.wrap_integer_casts = (control & bit(kWrapIntegerCasts)) != 0;
    if ((bits & field(6, 10)) != 0) {
        mode.atomic = type == 0 ? isa::AtomicOp::None : static_cast<isa::AtomicOp>(operation + 1);
        mode.atomic_type = kAtomicTypes[type];
        port::note_atomic_mode();
    }
}

void reset_control_bits(int first, int last) {
    set_control_bits(first, last, (kDefault & field(first, last)) >> first);
}

void set_scale(std::uint64_t word) {
    port::spend(port::Cost::RegisterWrite);
    registers().scale = word;
    registers().has_table = false;
    registers().signed_scales = (word & bit(kSignedResult)) != 0 ? AscendC::VDEQ_TENSOR_SIZE : 0;
}

std::uint64_t scale_word(float scale, std::int16_t offset, bool is_signed) {
    return bits_in(scale) | (static_cast<std::uint64_t>(offset) & 0x1ffU) << 37U | (is_signed ? bit(kSignedResult) : 0);
}

void set_scale_table(const isa::Operand& table, const AscendC::VdeqInfo& info) {
    isa::Operand entry = table;
    for (std::uint32_t i = 0; i < AscendC::VDEQ_TENSOR_SIZE; ++i, entry.address += sizeof(std::uint64_t)) {
        std::uint64_t word = scale_word(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]);
        port::scalar_access(isa::kScalarStore, entry, &word, sizeof word);
    }
    order_without_auto_sync(Pipe::S, Pipe::V);
    set_scale(table.address / isa::kBlockBytes);
    registers().scale_table = table;
    registers().has_table = true;
    registers().signed_scales = std::count(std::begin(info.vdeqSignMode), std::end(info.vdeqSignMode), true);
}

std::uint64_t half_scale() { return registers().scale & 0xffffU; }

VectorCall cast_call(const isa::Operand& dst, const isa::Operand& src, AscendC::RoundMode mode, std::uint8_t flags) {
    VectorCall call{isa::kCast, {dst, src}};
    const bool keeps_nan = bits_of(dst.type) == 8 && is_float(dst.type) && control_bit(kKeepFloat8NaN);
    call.variant = static_cast<std::uint8_t>(flags | index_of(rounding_of(mode)) | (keeps_nan ? isa::kKeepNaN : 0) |
                                             (mode == AscendC::RoundMode::CAST_NONE ? isa::kNoRounding : 0) |
                                             (mode == AscendC::RoundMode::CAST_HYBRID ? isa::kHybrid : 0));
    if (src.type == DataType::Int32 && dst.type == DataType::Half) {
        // One instruction set has no scale register, and converts as it is.
        call.scalar = port::instruction_set().has_cast_scale ? half_scale() : bits_in(half{1});
    }
    return call;
}

VectorCall dequant_call(const isa::Operand& dst, const isa::Operand& src, bool from_table, bool upper_half) {
    if (bits_of(dst.type) != 8) {
        port::require("CastDequant from int32_t");
        return cast_call(dst, src, AscendC::RoundMode::CAST_NONE);
    }
    if (from_table != registers().has_table) {
        port::fail(isa::Rule::Parameter, "give SetDeqScale a tensor exactly when isVecDeq is true",
                   "CastDequant has isVecDeq = %s, but the last SetDeqScale set %s", from_table ? "true" : "false",
                   from_table ? "no table" : "a table");
    }
    const bool is_signed = dst.type == DataType::Int8;
    if (registers().signed_scales != (is_signed ? AscendC::VDEQ_TENSOR_SIZE : 0)) {
        port::report(isa::Rule::Parameter, "pass true as signMode for int8_t, and false for uint8_t",
                     "CastDequant writes %s, but the last SetDeqScale has signMode = %s", name_of(dst.type),
                     is_signed ? "false" : "true");
    }
    VectorCall call{
        isa::kCastDequant, {dst, src}, registers().scale, upper_half ? isa::kUpperHalfBlock : std::uint8_t{0}};
    call.operands[0].type = DataType::UInt16;
    call.operands[isa::kSideOperand] = from_table ? registers().scale_table : isa::Operand{};
    return call;
}

}  // namespace ascsim::api
