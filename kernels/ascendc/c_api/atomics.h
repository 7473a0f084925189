// The C API's atomic modes for copies into GM.
#pragma once

#include "c_api/calls.h"

#pragma ascsim on_demand asc_set_atomic_* asc_set_store_atomic_config_* asc_get_store_atomic_config

namespace ascsim::api::c_calls {

#define ASCSIM_C_ATOMIC_MODE(name, op, type) \
    ASCSIM_C_SCALAR(void, name, kSplitSets, (), set_atomic(#name, isa::AtomicOp::op, DataType::type))
#define ASCSIM_C_ATOMIC_MODES(name, op)               \
    ASCSIM_C_ATOMIC_MODE(name##_int8, op, Int8)       \
    ASCSIM_C_ATOMIC_MODE(name##_int16, op, Int16)     \
    ASCSIM_C_ATOMIC_MODE(name##_int, op, Int32)       \
    ASCSIM_C_ATOMIC_MODE(name##_bfloat, op, BFloat16) \
    ASCSIM_C_ATOMIC_MODE(name##_float16, op, Half)    \
    ASCSIM_C_ATOMIC_MODE(name##_float, op, Float)
ASCSIM_C_ATOMIC_MODES(asc_set_atomic_add, Add)
ASCSIM_C_ATOMIC_MODES(asc_set_atomic_max, Max)
ASCSIM_C_ATOMIC_MODES(asc_set_atomic_min, Min)
ASCSIM_C_SCALAR(void, asc_set_atomic_none, kSplitSets, (), AscendC::DisableDmaAtomic())

ASCSIM_C_SCALAR(void, asc_set_store_atomic_config_v1, k2201, (std::uint16_t type, std::uint16_t operation),
                c::set_store_atomic(type, operation, false))
ASCSIM_C_SCALAR(void, asc_set_store_atomic_config_v2, k3510, (std::uint16_t type, std::uint16_t operation),
                c::set_store_atomic(type, operation, true))
ASCSIM_C_SCALAR(void, asc_get_store_atomic_config, kSplitSets, (asc_store_atomic_config & config),
                void(config.config = store_atomic_type()))

}  // namespace ascsim::api::c_calls
