// The registers and modes of the Reg API, and how a call becomes a micro-operation.
#pragma once

#include "kernel_reg_function.h"
#include "kernel_vector_issue.h"
#include "models/numerics/lanewise.h"

// A call is inlined so that its registers stay plain local variables, which the device pass leaves alone.
#define ASCSIM_REG_CALL [[gnu::always_inline]] inline

#pragma ascsim on_demand Reg MicroAPI

namespace AscendC {

namespace Reg {

using AscendC::CMPMODE, AscendC::GetSpr, AscendC::RoundMode, AscendC::SpecialPurposeReg;

enum class MaskMergeMode : std::uint8_t { UNKNOWN, MERGING, ZEROING };
enum class PostLiteral : std::uint8_t { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class RegLayout : std::int8_t { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode : std::int8_t { UNKNOWN = -1, NO_SAT, SAT };
enum class HighLowPart : std::uint8_t { LOWEST, HIGHEST };

struct DefaultType {};

struct RegTrait {
    int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1};
inline constexpr RegTrait RegTraitNumTwo{2};

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC

namespace ascsim::api {

using ascsim::bits_of, ascsim::DataType, ascsim::Rounding, isa::MicroCode, isa::MicroForm, numerics::LaneOp;

// One register. Every kind has this layout, since kernels cast references from one type to another.
class Register {
public:
    Register() = default;
    ASCSIM_REG_CALL Register(const Register& other) { *this = other; }
    ASCSIM_REG_CALL Register(Register&& other) noexcept : handle_(other.handle_) { other.handle_ = {}; }
    ASCSIM_REG_CALL Register& operator=(const Register& other) {
        if (this != &other && other.handle_.id != 0) {
            copy_register(handle_, other.handle_);
        }
        return *this;
    }
    ASCSIM_REG_CALL ~Register() {
        if (handle_.id != 0) {
            drop_register(handle_);
        }
    }

    ASCSIM_REG_CALL RegisterHandle* handle() const { return &handle_; }

protected:
    mutable RegisterHandle handle_;
};

template <typename... Types>
inline constexpr std::uint32_t kTypes = ((1U << static_cast<unsigned>(type_of<Types>())) | ...);

inline namespace reg_types {
constexpr std::uint32_t kAny = ~0U;
constexpr std::uint32_t k8 = kTypes<std::int8_t, std::uint8_t>, k16 = kTypes<std::int16_t, std::uint16_t>;
constexpr std::uint32_t k32 = kTypes<std::int32_t, std::uint32_t>, k64 = kTypes<std::int64_t, std::uint64_t>;
constexpr std::uint32_t kIntegers = k8 | k16 | k32 | k64;
constexpr std::uint32_t kSigned = kTypes<std::int8_t, std::int16_t, std::int32_t, std::int64_t>;
constexpr std::uint32_t kFloats = kTypes<half, float>, kBf16 = kTypes<bfloat16_t>;
constexpr std::uint32_t kComplex = kTypes<complex32, complex64>;
constexpr std::uint32_t kOrdered = kIntegers | kFloats | kBf16;
}  // namespace reg_types

}  // namespace ascsim::api

namespace AscendC::Reg {

namespace sim = ascsim::api;

// With RegTraitNumTwo, reg[0] holds the low or real half of each element and reg[1] the other.
template <typename T, const RegTrait& kTrait = RegTraitNumOne>
struct RegTensor {
    static_assert(kTrait.REG_NUM == 1 || sizeof(T) == 8 || std::is_same_v<T, complex32>,
                  "[unsupported] RegTraitNumTwo holds only 64-bit types and complex32; use RegTraitNumOne");
    using ActualT = T;
    using RegType = ascsim::api::Register;
    static constexpr RegTrait trait = kTrait;
    static constexpr int REG_NUM = kTrait.REG_NUM;

    // A cast to a register of another type keeps the bits.
    template <typename U>
    ASCSIM_REG_CALL explicit operator const RegTensor<U, kTrait>&() const {
        return reinterpret_cast<const RegTensor<U, kTrait>&>(*this);
    }

    RegType reg[REG_NUM];
};

template <typename Element>
struct TypeGet {
    using T = RegTensor<Element>;
};

class MaskReg : public ascsim::api::Register {
public:
    MaskReg() = default;
    MaskReg(const MaskReg&) = default;
    MaskReg(MaskReg&&) = default;
    MaskReg& operator=(const MaskReg&) = default;
    // `mask = UpdateMask<T>(count)` costs no copy.
    ASCSIM_REG_CALL MaskReg& operator=(MaskReg&& other) noexcept {
        const ascsim::api::RegisterHandle old = handle_;
        handle_ = other.handle_;
        other.handle_ = old;
        return *this;
    }
};

class UnalignReg : public ascsim::api::Register {};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

struct AddrReg {
    std::uint32_t offset_bytes = 0;
    std::uint32_t step_bytes = 0;  // of the innermost loop
};

}  // namespace AscendC::Reg

namespace ascsim::api {

// The result type of a call whose operand must be a RegTensor.
template <typename Tensor>
using IfTensor = std::enable_if_t<(Tensor::REG_NUM > 0)>;

template <typename Tensor>
inline constexpr DataType kTypeIn = type_of<typename Tensor::ActualT>();

constexpr DataType unsigned_type(std::size_t bytes) {
    return bytes == 1   ? DataType::UInt8
           : bytes == 2 ? DataType::UInt16
           : bytes == 4 ? DataType::UInt32
                        : DataType::UInt64;
}

// The type of a lane for calls that only move bits.
template <typename Tensor>
inline constexpr DataType kBitsIn = unsigned_type(sizeof(typename Tensor::ActualT));

constexpr bool among(std::uint32_t types, DataType type) { return ((types >> static_cast<unsigned>(type)) & 1U) != 0; }

template <typename Variant = std::uint8_t>
constexpr MicroForm form_of(MicroCode code, DataType type, Variant variant = {}, unsigned flags = 0,
                            DataType source_type = DataType::None, int layout = 0,
                            Rounding rounding = Rounding::NearestEven) {
    return {code,
            type,
            static_cast<std::uint8_t>(variant),
            static_cast<std::uint8_t>(flags),
            source_type,
            static_cast<std::uint8_t>(layout < 0 ? 0 : layout),
            rounding};
}

template <typename Operand>
inline constexpr unsigned kIsPair = 0;
template <typename T>
inline constexpr unsigned kIsPair<AscendC::Reg::RegTensor<T, AscendC::Reg::RegTraitNumTwo>> = 1;

struct NoRegister {};
inline constexpr NoRegister kNone{};

ASCSIM_REG_CALL RegisterHandle* handle_of(NoRegister /*none*/) { return nullptr; }
ASCSIM_REG_CALL RegisterHandle* handle_of(const Register& operand) { return operand.handle(); }
template <typename T, const AscendC::Reg::RegTrait& kTrait>
ASCSIM_REG_CALL RegisterHandle* handle_of(const AscendC::Reg::RegTensor<T, kTrait>& operand) {
    return operand.reg[0].handle();
}

template <typename R0, typename R1, typename S0, typename S1, typename S2, typename Mask>
ASCSIM_REG_CALL void micro(MicroForm form, const R0& result0, const R1& result1, const S0& source0, const S1& source1,
                           const S2& source2, const Mask& mask, std::uint64_t scalar = 0,
                           const volatile void* pointer = nullptr) {
    const MicroOperands operands{{handle_of(result0), handle_of(result1)},
                                 {handle_of(source0), handle_of(source1), handle_of(source2)},
                                 handle_of(mask),
                                 scalar,
                                 pointer};
    constexpr unsigned kPairs =
        kIsPair<R0> | kIsPair<R1> << 1U | kIsPair<S0> << 2U | kIsPair<S1> << 3U | kIsPair<S2> << 4U;
    if constexpr (kPairs != 0) {
        issue_micro_pairs(form, operands, kPairs);
    } else {
        issue_micro(form, operands);
    }
}

// A micro-operation whose source 1 is a scalar, converted to T.
template <typename T, typename Result, typename S0, typename S2, typename Mask, typename Scalar>
ASCSIM_REG_CALL void micro_with_scalar(MicroForm form, const Result& result, const S0& source0, Scalar scalar,
                                       const S2& source2, const Mask& mask) {
    const std::uint64_t given = bits_in(scalar);
    form.flags |= MicroForm::kScalar | (__builtin_constant_p(given) ? 0 : MicroForm::kComputed);
    micro(form, result, kNone, source0, kNone, source2, mask, bits_in(static_cast<T>(scalar)));
}

}  // namespace ascsim::api

template <typename T = void, typename Tensor>
ascsim::api::IfTensor<Tensor> asc_dump_reg(const Tensor& /*source*/, std::uint32_t /*label*/, std::uint32_t /*count*/) {
    ascsim::port::not_modelled("Dumping a register");
}

template <typename T = void, typename Tensor>
ascsim::api::IfTensor<Tensor> asc_dump(const Tensor& source, std::uint32_t label, std::uint32_t count) {
    asc_dump_reg(source, label, count);
}
