#include "models/isa/families/scalar.h"

#include "models/isa/definition.h"

namespace ascsim::isa {
namespace {

using namespace types;

const Layout kLayout{"scalar", {ASCSIM_FIELD(ScalarParams, bytes)}};

void describe_access(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const bool atomic = is_scalar_atomic(in.opcode);
    const bool uncached = atomic || in.opcode == kUncachedLoad || in.opcode == kUncachedStore;
    const Space space = in.operands[0].space;
    const bool reachable =
        in.opcode == kInspect ||
        (uncached ? d.require_space(in, 0, {Space::GM})
                  : space == Space::SPR || d.require_space(in, 0, {Space::UB, Space::GM, Space::SSBuffer}));
    if (!reachable) {
        return;
    }
    const AccessKind kind = atomic                       ? AccessKind::Atomic
                            : is_scalar_store(in.opcode) ? AccessKind::Write
                                                         : AccessKind::Read;
    const bool is_volatile = in.opcode == kVolatileLoad || in.opcode == kVolatileStore;
    const bool synchronizing = uncached || (is_volatile && space != Space::UB);
    d.alignment[0] = atomic ? static_cast<std::uint32_t>(bytes_of(in.operands[0].type)) : 1;
    d.access(in, 0, kind, {0, in.params<ScalarParams>().bytes}, synchronizing ? Access::kSynchronizing : 0);
}

void describe_cache_control(const Instruction& /*in*/, const ChipSpec& /*spec*/, Description& d) { d.alignment[0] = 1; }

constexpr Support kAtomicArithmetic = everywhere(kS32 | kU32 | kF32 | kS64 | kU64, Feature::ScalarAtomics);
constexpr Support kAtomicLogic = everywhere(kS32 | kU32 | kS64 | kU64, Feature::ScalarAtomics);
constexpr Support kAtomicSwap = everywhere(kU32 | kU64, Feature::ScalarAtomics);

Definition access(Opcode opcode, const char* name, const Support& support = everywhere()) {
    return {opcode,  name,     Engine::Scalar,
            support, &kLayout, is_cache_control(opcode) ? describe_cache_control : describe_access};
}

const Registration kRegistration{{
    access(kScalarLoad, "a scalar load"),
    access(kScalarStore, "a scalar store"),
    access(kVolatileLoad, "a volatile load"),
    access(kVolatileStore, "a volatile store"),
    access(kUncachedLoad, "ReadGmByPassDCache"),
    access(kUncachedStore, "WriteGmByPassDCache"),
    access(kCacheFlushLine, "DataCacheCleanAndInvalid"),
    access(kCacheFlushAll, "DataCacheCleanAndInvalid"),
    access(kCacheDropAll, "asc_dci"),
    access(kCachePreload, "DataCachePreload"),
    access(kInspect, "DumpTensor"),
    access(kAtomicAdd, "AtomicAdd", kAtomicArithmetic),
    access(kAtomicMax, "AtomicMax", kAtomicArithmetic),
    access(kAtomicMin, "AtomicMin", kAtomicArithmetic),
    access(kAtomicAnd, "asc_atomic_and", kAtomicLogic),
    access(kAtomicOr, "asc_atomic_or", kAtomicLogic),
    access(kAtomicXor, "asc_atomic_xor", kAtomicLogic),
    access(kAtomicIncrement, "asc_atomic_inc", kAtomicSwap),
    access(kAtomicDecrement, "asc_atomic_dec", kAtomicSwap),
    access(kAtomicExchange, "AtomicExch", kAtomicSwap),
    access(kAtomicCas, "AtomicCas", kAtomicSwap),
}};

}  // namespace
}  // namespace ascsim::isa
