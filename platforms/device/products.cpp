#include "models/isa/products.h"

#include "platforms/loader/platform.h"

namespace ascsim {
namespace {

const isa::ProductRegistration kProducts{[] {
    std::vector<ChipSpec> products;
    for (const std::string& name : product_names()) {
        products.push_back(load_platform(name).spec);
    }
    return products;
}};

}  // namespace
}  // namespace ascsim
