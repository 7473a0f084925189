#include "models/isa/families/cast.h"

#include "models/isa/lanes.h"

namespace ascsim::isa {
namespace {

using namespace types;

void describe_cast(const Instruction& in, const ChipSpec& /*spec*/, Description& d) {
    const Lanes lanes(in);
    if (lanes.describe(d, VectorClass::Cast)) {
        lanes.add_access(d, 1, AccessKind::Read);
        lanes.add_access(d, 0, AccessKind::Write);
    }
}

void cast_lanes(const Instruction& in, const ChipSpec& /*spec*/, LaneSink& sink) { Lanes(in).feed(sink, 1); }

constexpr TypeSet kOld = kFloats | kS8 | kU8 | kS16 | kS32 | kS4;

const Registration kRegistration{{
    {kCast,
     "Cast",
     Engine::Vector,
     {kOld, kOld, kOld | kBf16 | kS64, kOld | kBf16 | kS64, kAny},
     &kVectorLayout,
     describe_cast,
     Overlap::InPlace,
     cast_lanes},
}};

}  // namespace
}  // namespace ascsim::isa
