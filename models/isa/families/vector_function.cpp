#include "models/isa/families/vector_function.h"

#include "models/isa/definition.h"

namespace ascsim::isa {
namespace {

const Layout kLayout{"vector_function",
                     {ASCSIM_FIELD(VectorFunctionParams, body), ASCSIM_FIELD(VectorFunctionParams, mask),
                      ASCSIM_FIELD(VectorFunctionParams, casts_saturate_alone)}};

// The vector unit adds the bytes of UB that the body touches. Any body may change the address register.
void describe_function(const Instruction& /*in*/, const ChipSpec& /*spec*/, Description& d) {
    d.data_dependent = Space::UB;
    d.alignment[0] = 1;
    d.accesses.push_back({{kAddressRegister.address, sizeof(std::int64_t)}, Space::SPR, AccessKind::Write});
}

const Registration kRegistration{
    {{kVectorFunction, "a vector function", Engine::Vector, everywhere(types::kAny, Feature::Reg), &kLayout,
      describe_function, Overlap::Custom}}};

}  // namespace
}  // namespace ascsim::isa
