// Fills the node that an operator's host functions see, and calls them.
#pragma once

#include "kernels/acl/operators/operator.h"
#include "op_framework/contexts.h"

namespace ascsim::operators {

gert::Shape shape_of(const Dimensions& sizes);
Dimensions sizes_of(const gert::Shape& shape);
// In the layout that RuntimeAttrs hands out.
std::shared_ptr<void> lay_out(const Attribute& value);
// Gives the node the platform, and room for tiling data and workspace sizes, where it has none. `owned` keeps them.
void equip_for_tiling(gert::ComputeNodeInfo& node, std::size_t capacity, std::vector<std::shared_ptr<void>>& owned);

// Runs the project's own code. If it fails, throws or crashes, the result says so, with the errors that it logged.
// Otherwise the result is empty.
std::string attempt(const std::function<ge::graphStatus()>& function);

}  // namespace ascsim::operators
