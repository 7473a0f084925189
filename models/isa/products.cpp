#include "models/isa/products.h"

#include "models/spec/text.h"

namespace ascsim::isa {
namespace {

std::vector<ChipSpec> (*load_products)() = nullptr;

}  // namespace

ProductRegistration::ProductRegistration(std::vector<ChipSpec> (*load)()) noexcept { load_products = load; }

std::string availability(const std::function<bool(const ChipSpec&)>& has_it) {
    if (load_products == nullptr) {
        return "";
    }
    static const std::vector<ChipSpec> products = load_products();
    std::vector<std::string> names;
    for (const ChipSpec& product : products) {
        if (has_it(product)) {
            names.push_back(product.name);
        }
    }
    return names.empty() ? "; no product has it" : "; it is available on " + join(names, ", ");
}

}  // namespace ascsim::isa
