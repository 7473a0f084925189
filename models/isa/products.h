// The shipped products, for messages that say where something is available.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/spec/chip_spec.h"

namespace ascsim::isa {

// A namespace-scope object of this class, in the layer that can read platform files, says what the products are.
class ProductRegistration {
public:
    explicit ProductRegistration(std::vector<ChipSpec> (*load)()) noexcept;
};

// The end of an `unsupported` message: "; it is available on" the products for which `has_it` holds.
std::string availability(const std::function<bool(const ChipSpec&)>& has_it);

}  // namespace ascsim::isa
