// A vector function's record only names its body, which the vector unit runs one micro-operation at a time.
#include "models/execute/execute.h"

namespace ascsim::execute {
namespace {

void refuse_without_body(Context& context) {
    context.description.refuse(isa::Rule::Unsupported, "cannot run from its record alone",
                               "run it on the model's vector unit, in the program that holds its body");
}

const Registration kRegistration{isa::Family::VectorFunction, refuse_without_body};

}  // namespace
}  // namespace ascsim::execute
