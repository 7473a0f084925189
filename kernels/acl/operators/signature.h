// Matches a call's arguments with the combinations of types and formats that an OpDef lists.
#pragma once

#include "kernels/acl/operators/literal.h"

namespace ascsim::operators {

// A type and a format for every input and then every output, also for those that are absent.
struct Combination {
    std::size_t column = 0;  // of the OpDef's lists
    std::vector<ge::DataType> types;
    std::vector<ge::Format> formats;
};

// The best comes first. An output that has a choice of types gives one for each. Throws UsageError if none fits.
std::vector<Combination> combinations_for(const Operator& op, const std::vector<Tensors>& inputs,
                                          const std::vector<Tensors>& outputs);

// The tensors in the OpDef's order. Throws UsageError for a name or a count that the operator does not have.
std::vector<Tensors> inputs_of(const Operator& op, const Arguments& arguments);
std::vector<Tensors> outputs_of(const Operator& op, const Arguments& arguments);
// Gives each input that has no type the first one that fits.
void settle_input_types(const Operator& op, Arguments& arguments);

// The input that this output changes in place, or that has this name.
std::optional<std::size_t> input_named(const Operator& op, const std::string& name);

// Throws UsageError with the problem and what the operator accepts.
[[noreturn]] void refuse(const Operator& op, const std::string& problem);

}  // namespace ascsim::operators
