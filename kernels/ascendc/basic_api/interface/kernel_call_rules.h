// The rules of a library call's reference page, as data: which operands may overlap, and the limits on its sizes.
// They lie outside the library's folder so that stating them costs no scalar time. --no-check turns them off.
#pragma once

#include <initializer_list>

#include "kernel_vector_issue.h"

#pragma ascsim on_demand check_call check_limits note_temporary_use

namespace ascsim::api {

// How a result may lie on a source.
enum class Sharing : std::uint8_t {
    Never,
    Tolerated,  // the page says never, but the vendor's own operators call it in place: that is a warning
    InPlace,    // both start at one address
    Any,
};

struct OverlapRules {
    Sharing sharing;
    bool temporary_apart;  // otherwise only the bytes that the call overwrites are judged
};
inline constexpr OverlapRules kAllApart{Sharing::Never, true};
inline constexpr OverlapRules kOperandsApart{Sharing::Never, false};
inline constexpr OverlapRules kInPlaceTolerated{Sharing::Tolerated, true};
inline constexpr OverlapRules kInPlaceAllowed{Sharing::InPlace, true};
inline constexpr OverlapRules kOverlapAllowed{Sharing::Any, false};

// The bytes of a tensor that a call uses. Without any, it takes no part.
struct CallOperand {
    enum class Role : std::uint8_t { Result, Source, Temporary };

    // It may not share bytes, whatever the other operands may.
    CallOperand apart() const { return {name, begin, bytes, role, aligned, true}; }
    CallOperand unaligned() const { return {name, begin, bytes, role, false, never_shared}; }

    const char* name = "";
    std::uint32_t begin = 0;
    std::uint32_t bytes = 0;
    Role role = Role::Source;
    bool aligned = true;  // it must start on a block
    bool never_shared = false;
};

CallOperand operand_of(CallOperand::Role role, const char* name, const isa::Operand& place, std::uint32_t count);

// `count` is in elements. A null pointer or a scalar stands for an operand that this form of the call lacks.
template <typename T>
CallOperand as_source(const char* name, const T& tensor, std::uint32_t count,
                      CallOperand::Role role = CallOperand::Role::Source) {
    if constexpr (std::is_pointer_v<T>) {
        return tensor != nullptr ? as_source(name, *tensor, count, role) : CallOperand{};
    } else if constexpr (kIsLocalTensor<T>) {
        return operand_of(role, name, tensor.operand(), count);
    } else {
        return {};
    }
}
template <typename T>
CallOperand as_result(const char* name, const T& tensor, std::uint32_t count) {
    return as_source(name, tensor, count, CallOperand::Role::Result);
}
inline CallOperand as_temporary(const AscendC::LocalTensor<std::uint8_t>& space) {
    return as_source("the temporary space", space, space.GetLength(), CallOperand::Role::Temporary);
}

void check_call(const char* call, OverlapRules rules, std::initializer_list<CallOperand> operands);
// The call that was checked last is about to overwrite these bytes of its temporary space.
void note_temporary_use(const char* call, std::uint64_t address, std::uint32_t bytes);

// `value` must be a multiple of `step` from `least` to `most`.
struct SizeLimit {
    const char* name;
    std::uint32_t value;
    std::uint32_t step = 1;
    std::uint32_t least = 0;
    std::uint32_t most = UINT32_MAX;
};

void check_limits(const char* call, std::initializer_list<SizeLimit> limits);

}  // namespace ascsim::api
