// The scalar unit's own memory accesses.
#pragma once

#include "models/isa/instruction.h"

namespace ascsim::isa {

enum ScalarOpcode : Opcode {
    kScalarLoad = first_opcode(Family::Scalar),  // GM goes through the data cache
    kScalarStore,
    kVolatileLoad,
    kVolatileStore,
    kUncachedLoad,
    kUncachedStore,
    kCacheFlushLine,  // writes back and invalidates
    kCacheFlushAll,
    kCacheDropAll,  // invalidates without writing back
    kCachePreload,
    kInspect,  // a read for printing: it is checked, but takes no time
    // These exchange the value in place: on return it is the old one. kAtomicCas has the expected value after it.
    kAtomicAdd,
    kAtomicMax,
    kAtomicMin,
    kAtomicAnd,
    kAtomicOr,
    kAtomicXor,
    kAtomicIncrement,  // both count round from 0 to the value
    kAtomicDecrement,
    kAtomicExchange,
    kAtomicCas,
};

struct ScalarParams {
    std::uint32_t bytes = 0;
};

constexpr bool is_scalar_store(Opcode opcode) {
    return opcode == kScalarStore || opcode == kVolatileStore || opcode == kUncachedStore;
}
constexpr bool is_scalar_atomic(Opcode opcode) { return opcode >= kAtomicAdd && opcode <= kAtomicCas; }
constexpr bool is_cache_control(Opcode opcode) { return opcode >= kCacheFlushLine && opcode <= kCachePreload; }
// Whether a GM access goes through the data cache.
constexpr bool is_cached(Opcode opcode) { return opcode >= kScalarLoad && opcode <= kVolatileStore; }

}  // namespace ascsim::isa
