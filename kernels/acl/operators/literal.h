// Numbers and lists of numbers, as a command line gives them.
#pragma once

#include "kernels/acl/operators/elements.h"

namespace ascsim::operators {

// Reads `3`, `1,2` or `[[1,2],[3,4]]`. Nested lists of unequal lengths give no shape.
struct Literal {
    std::vector<Number> values;
    std::optional<Dimensions> shape;
    Dimensions row_lengths;  // of the lists at the second level
};
std::optional<Literal> read_literal(const std::string& text);

}  // namespace ascsim::operators
