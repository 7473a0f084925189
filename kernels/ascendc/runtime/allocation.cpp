// Static arrays and tensors, and the bookkeeping that all allocators of a block share.
#include <algorithm>
#include <iterator>

#include "kernel_tensor.h"
#include "kernels/ascendc/runtime/local_arrays.h"

namespace ascsim::api {
namespace {

template <Position kModel, AscendC::TPosition kApi>
constexpr bool kAlike = index_of(kModel) == index_of(kApi);
#define ASCSIM_ALIKE(name) kAlike<Position::name, AscendC::TPosition::name>
static_assert(ASCSIM_ALIKE(GM) && ASCSIM_ALIKE(A1) && ASCSIM_ALIKE(A2) && ASCSIM_ALIKE(B1) && ASCSIM_ALIKE(B2) &&
                  ASCSIM_ALIKE(C1) && ASCSIM_ALIKE(C2) && ASCSIM_ALIKE(CO1) && ASCSIM_ALIKE(CO2) &&
                  ASCSIM_ALIKE(VECIN) && ASCSIM_ALIKE(VECOUT) && ASCSIM_ALIKE(VECCALC) && ASCSIM_ALIKE(SPM) &&
                  ASCSIM_ALIKE(TSCM) && ASCSIM_ALIKE(C2PIPE2GM) &&
                  kAlike<Position::None, AscendC::TPosition::C2PIPE2LOCAL>,
              "the runtime casts TPosition to Position");

constexpr std::uint64_t kUnit[kSpaces] = {1, 32, 32, 512, 512, 1024, 64, 128, 32, 32, 32, 1, 32};
constexpr std::uint64_t kFar = 0x7fff0000;
struct Usage {
    std::uint32_t arrays_end[kSpaces];
    std::uint32_t high_water[kSpaces];
    std::uint32_t dynamic_ub;  // 1 + where the extern arrays of UB start, or 0
};

// Arrays at namespace scope get their addresses before main(), for every block.
std::uint32_t global_arrays_end[kSpaces];
std::uint32_t global_dynamic_ub = 0;

std::uint32_t end_of(std::uint64_t address, std::uint64_t bytes) {
    return static_cast<std::uint32_t>(std::min(kFar, address + std::min(bytes, kFar)));
}

LocalView view_of(AscendC::TPosition position, Space space, std::uint32_t address, std::uint64_t bytes) {
    return {{address, address, end_of(address, bytes), space, DataType::None, 0, isa::Operand::kTensor},
            static_cast<std::uint32_t>(bytes),
            position};
}

void note_use(Space space, std::uint32_t end) {
    std::uint32_t& high_water = state<Usage>().high_water[index_of(space)];
    high_water = std::max(high_water, end);
}

std::uint32_t dynamic_ub() { return global_dynamic_ub != 0 ? global_dynamic_ub : state<Usage>().dynamic_ub; }

std::uint32_t dynamic_end(Space space) {
    return space == Space::UB && dynamic_ub() != 0 ? end_of(dynamic_ub() - 1, port::block().dynamic_ub_bytes) : 0;
}

}  // namespace

std::uint32_t first_unused(Space space) {
    return static_cast<std::uint32_t>(
        round_up(std::max(state<Usage>().high_water[index_of(space)], static_end(space)), kUnit[index_of(space)]));
}

std::uint64_t declared_ub_bytes() {
    return dynamic_ub() != 0 ? std::max(static_end(Space::UB), dynamic_end(Space::UB))
                             : std::uint64_t{static_end(Space::UB)} + port::block().dynamic_ub_bytes;
}

std::uint32_t static_end(Space space) {
    return std::max(state<Usage>().arrays_end[index_of(space)], global_arrays_end[index_of(space)]);
}

std::uintptr_t place_array(Space space, std::uint64_t bytes, const void* key) {
    const std::size_t index = index_of(space);
    bytes = round_up(bytes, kUnit[index]);
    const bool is_dynamic_ub = bytes == 0 && space == Space::UB;
    if (!port::on_device()) {
        note_array(space, global_arrays_end[index], end_of(global_arrays_end[index], bytes));
        global_dynamic_ub = is_dynamic_ub ? 1 + global_arrays_end[index] : global_dynamic_ub;
        global_arrays_end[index] += static_cast<std::uint32_t>(bytes);
        return port::window_of(space) + global_arrays_end[index] - bytes;
    }
    auto& placed = *static_cast<std::uintptr_t*>(port::storage(key, sizeof(std::uintptr_t), port::Lifetime::Block));
    // All extern arrays name the same bytes, and a static array that comes after them keeps clear of those.
    if (placed == 0 && is_dynamic_ub && dynamic_ub() != 0) {
        placed = port::window_of(space) + dynamic_ub() - 1;
    } else if (placed == 0) {
        const auto clear = static_cast<std::uint32_t>(round_up(dynamic_end(space), kUnit[index]));
        const std::uint32_t address = bytes == 0 ? static_end(space) : std::max(first_unused(space), clear);
        state<Usage>().dynamic_ub = is_dynamic_ub ? 1 + address : state<Usage>().dynamic_ub;
        placed = port::window_of(space) + address;
        state<Usage>().arrays_end[index] = end_of(address, bytes);
        note_array(space, address, end_of(address, bytes));
        port::buffer_event({port::BufferEvent::Kind::Reserve, space, 0, address, bytes});
    }
    return placed;
}

LocalView place_tensor(AscendC::TPosition position, std::uint32_t address, std::uint64_t bytes) {
    const Space space = port::space_of(static_cast<Position>(position));
    note_use(space, end_of(address, bytes));
    port::buffer_event({port::BufferEvent::Kind::Place, space, 0, address, bytes});
    return view_of(position, space, address, bytes);
}

LocalView moved_tensor(AscendC::TPosition position, std::uint32_t address, std::uint32_t bytes) {
    if (position == AscendC::TPosition::MAX) {
        LocalView view{{}, bytes, position};
        view.place.address = address;
        return view;
    }
    return place_tensor(position, address, bytes);
}

LocalView allocate_tensor(AscendC::TPosition position, Space space, std::uint32_t& cursor, std::uint64_t bytes) {
    const auto address =
        static_cast<std::uint32_t>(round_up(std::max(cursor, static_end(space)), kUnit[index_of(space)]));
    cursor = end_of(address, round_up(bytes, 32));
    note_use(space, cursor);
    port::buffer_event({port::BufferEvent::Kind::Reserve, space, 0, address, bytes});
    LocalView view = view_of(position, space, address, bytes);
    view.place.tensor_end = cursor;
    return view;
}

void require_position_in(AscendC::TPosition position, Space space) {
    if (const Space own = port::space_of(static_cast<Position>(position)); memory_of(own) != memory_of(space)) {
        port::report(isa::Rule::Parameter, "use the allocator of the position's own memory",
                     "Alloc asks the allocator of %s for TPosition::%s, which lies in %s", name_of(space),
                     name_of(static_cast<Position>(position)), name_of(own));
    }
}

LocalView stack_buffer(AscendC::TPosition position) {
    const Space space = port::space_of(static_cast<Position>(position));
    const std::uint64_t end = port::usable_bytes(space) / 32 * 32;
    const std::uint32_t address = first_unused(space);
    return view_of(position, space, address, end - std::min<std::uint64_t>(end, address));
}

void forget_allocations() { std::fill(std::begin(state<Usage>().high_water), std::end(state<Usage>().high_water), 0); }

}  // namespace ascsim::api
