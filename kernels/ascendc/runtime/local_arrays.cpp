#include "kernels/ascendc/runtime/local_arrays.h"

#include <algorithm>
#include <iterator>

namespace ascsim::api {
namespace {

// Any further arrays are bounded by their memory alone.
struct Arrays {
    struct Array {
        std::uint32_t begin, end;
        Space space;
    } known[128];
    std::uint32_t count;
};

// Those at namespace scope are declared before main(), for every block.
Arrays of_program;

bool bound_by(const Arrays& arrays, isa::Operand& place) {
    const auto* end = arrays.known + arrays.count;
    const auto* found = std::find_if(arrays.known, end, [&](const Arrays::Array& array) {
        return array.space == place.space && place.address >= array.begin && place.address < array.end;
    });
    if (found != end) {
        place.tensor_begin = found->begin;
        place.tensor_end = found->end;
    }
    return found != end;
}

}  // namespace

void note_array(Space space, std::uint32_t begin, std::uint32_t end) {
    Arrays& arrays = port::on_device() ? state<Arrays>() : of_program;
    if (arrays.count < std::size(arrays.known)) {
        arrays.known[arrays.count++] = {begin, end, space};
    }
}

void bound_by_array(isa::Operand& place) {
    if (!bound_by(state<Arrays>(), place)) {
        bound_by(of_program, place);
    }
}

}  // namespace ascsim::api
