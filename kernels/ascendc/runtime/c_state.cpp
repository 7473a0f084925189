// The C API's operands, and the registers that it shares with no other call.
#include <algorithm>
#include <iterator>

#include "c_api/runtime.h"
#include "kernel_intrinsics_setup.h"
#include "kernel_operator_atomic_intf.h"
#include "kernel_vector_control.h"
#include "kernels/ascendc/runtime/local_arrays.h"
#include "models/isa/definition.h"
#include "models/isa/products.h"

namespace ascsim::api::c {
namespace {

struct Words {
    std::uint64_t values[index_of(Word::kCount)];
    bool written[index_of(Word::kCount)];
};

// It lets the scalar unit read UB through its data cache. Here those reads are always current.
constexpr std::uint64_t kScalarCache = std::uint64_t{1} << 49U;
constexpr std::uint64_t kSaturation = std::uint64_t{1} << kSaturateIntegers;

}  // namespace

isa::Operand locate(const volatile void* pointer, Space space, DataType type) {
    isa::Operand place = port::operand_at(pointer, type);
    if (place.space == Space::None && space != Space::GM && place.address >> 32U == 0) {
        place.space = space;
    } else if (place.space == space && space != Space::GM) {
        bound_by_array(place);
    } else if (place.space != space && place.space != Space::None) {
        port::fail(isa::Rule::Parameter, "check the order of the arguments, and each pointer's qualifier",
                   "this call takes a pointer into %s where it is given one into %s", name_of(space),
                   name_of(place.space));
    }
    return place;
}

void refuse(const char* call, isa::InstructionSets sets) {
    const std::string products =
        isa::availability([&](const ChipSpec& spec) { return isa::instruction_set(spec.chip.arch).in(sets); });
    port::fail(isa::Rule::Unsupported, "use this product's form of the call, or guard the call with __NPU_ARCH__",
               "%s with these arguments does not exist on %s%s", call, port::platform_text("name"), products.c_str());
}

// L2 has one replacement policy, so the modes that allocate a line are alike.
isa::Operand cached(isa::Operand place, std::uint8_t mode) {
    constexpr std::uint8_t kFirstUncached = 4, kLast = 6;
    if (mode == kFirstUncached - 1 || mode > kLast) {
        port::report(isa::Rule::Parameter, "use 0 to 2 to allocate lines in L2, and 4 to go around it",
                     "this call has the L2 cache mode %u", mode);
    }
    place.flags |= mode >= kFirstUncached && place.space == Space::GM ? isa::Operand::kBypassL2 : 0;
    return place;
}

void keep(Word which, std::uint64_t value) {
    auto& words = state<Words>();
    words.values[index_of(which)] = value;
    words.written[index_of(which)] = true;
}

void write(Word which, std::uint64_t value) {
    port::spend(port::Cost::RegisterWrite);
    keep(which, value);
}

std::uint64_t read(Word which) { return state<Words>().values[index_of(which)]; }
bool is_written(Word which) { return state<Words>().written[index_of(which)]; }

std::int64_t control() { return get_ctrl() | static_cast<std::int64_t>(read(Word::kScalarCacheBit)); }

void set_control(std::uint64_t bits) {
    keep(Word::kScalarCacheBit, bits & kScalarCache);
    // This API's reference lists the bit for more products than SetCtrlSpr's does.
    port::mode().saturate_integers = (bits & kSaturation) != 0;
    set_ctrl(bits & ~kScalarCache);
}

void set_store_atomic(std::uint16_t type, std::uint16_t operation, bool newer_codes) {
    // In the order of AtomicDtype.
    constexpr std::uint16_t kNewerCodes[] = {0, 5, 4, 9, 1, 10, 7};
    const std::uint16_t sum = newer_codes ? 2 : 0;
    const std::size_t index =
        newer_codes ? std::find(std::begin(kNewerCodes), std::end(kNewerCodes), type) - kNewerCodes : type;
    if (index >= std::size(kNewerCodes) || operation != sum) {
        port::fail(isa::Rule::Parameter, "use the codes that the reference lists for this version of the call",
                   "asc_set_store_atomic_config_v%d has type = %u and op = %u", newer_codes ? 2 : 1, type, operation);
    }
    port::spend(port::Cost::RegisterWrite);
    store_atomic_type() = static_cast<std::uint16_t>(index);
}

}  // namespace ascsim::api::c
