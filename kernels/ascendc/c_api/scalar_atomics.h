// The C API's atomic operations of the scalar unit on GM. Each returns the old value.
#pragma once

#include "c_api/calls.h"

#pragma ascsim on_demand asc_atomic_*

namespace ascsim::api::c {

// An exchange only moves bits, so the scalar unit has it for unsigned types alone.
template <typename T>
T swap_bits(isa::Opcode opcode, T* address, T value, T expected = {}) {
    static_assert(sizeof(T) >= 4, "[unsupported] an atomic exchange takes elements of 32 or 64 bits; use int32_t");
    T values[] = {value, expected};
    port::scalar_access(opcode, port::operand_at(address, sizeof(T) == 8 ? DataType::UInt64 : DataType::UInt32), values,
                        sizeof(T));
    return values[0];
}

}  // namespace ascsim::api::c

namespace ascsim::api::c_calls {

// The SIMT API has calls of the same names. Where a kernel includes both, `volatile` lets those win the tie.
#define ASCSIM_C_ATOMIC(name, values, ...)            \
    template <typename T>                             \
    T name(volatile T* place, ASCSIM_UNWRAP values) { \
        ASCSIM_C_REQUIRE(#name, k3510)                \
        T* address = const_cast<T*>(place);           \
        return __VA_ARGS__;                           \
    }
#define ASCSIM_C_COMBINE(name, opcode) ASCSIM_C_ATOMIC(name, (ScalarOf<T> value), exchange(isa::opcode, address, value))
ASCSIM_C_COMBINE(asc_atomic_add, kAtomicAdd)
ASCSIM_C_COMBINE(asc_atomic_max, kAtomicMax)
ASCSIM_C_COMBINE(asc_atomic_min, kAtomicMin)
ASCSIM_C_COMBINE(asc_atomic_and, kAtomicAnd)
ASCSIM_C_COMBINE(asc_atomic_or, kAtomicOr)
ASCSIM_C_COMBINE(asc_atomic_xor, kAtomicXor)
ASCSIM_C_COMBINE(asc_atomic_inc, kAtomicIncrement)
ASCSIM_C_COMBINE(asc_atomic_dec, kAtomicDecrement)
ASCSIM_C_ATOMIC(asc_atomic_sub, (ScalarOf<T> value), exchange(isa::kAtomicAdd, address, c::negated(value)))
ASCSIM_C_ATOMIC(asc_atomic_exch, (ScalarOf<T> value), c::swap_bits(isa::kAtomicExchange, address, value))
ASCSIM_C_ATOMIC(asc_atomic_cas, (ScalarOf<T> expected, ScalarOf<T> value),
                c::swap_bits(isa::kAtomicCas, address, value, expected))

}  // namespace ascsim::api::c_calls
