#include "kernels/runtime/elements.h"

#include "kernels/abi/element_port.h"
#include "kernels/abi/port.h"
#include "kernels/runtime/vector_function.h"

namespace ascsim {
namespace {

// One expression may name several elements before it touches the first.
struct NamedElements {
    static constexpr unsigned kCount = 8;

    struct Entry {
        isa::Operand place;
        std::uint32_t bytes;  // 0 once it is used up
        bool loaded;
    } entries[kCount];
    unsigned next;
};

bool any_named = false;

NamedElements& named_elements() {
    return *static_cast<NamedElements*>(port::storage(&any_named, sizeof(NamedElements), port::Lifetime::Block));
}

}  // namespace

void* port::name_element(const isa::Operand& element, std::uint32_t bytes) {
    if (isa::FunctionRun::current == nullptr) {
        any_named = true;
        NamedElements& named = named_elements();
        named.entries[named.next++ % NamedElements::kCount] = {element, bytes, false};
    }
    return reinterpret_cast<void*>(window_of(element.space) + element.address);
}

isa::Operand runtime::recall_element(const isa::Operand& raw, bool stores) {
    if (!any_named || isa::FunctionRun::current != nullptr) {
        return raw;
    }
    NamedElements& named = named_elements();
    for (unsigned age = 1; age <= NamedElements::kCount; ++age) {
        NamedElements::Entry& entry = named.entries[(named.next - age) % NamedElements::kCount];
        if (entry.place.space != raw.space || raw.address - entry.place.address >= entry.bytes ||
            (entry.loaded && !stores)) {
            continue;
        }
        isa::Operand place = entry.place;
        place.address = raw.address;
        // A store may come much later, when the queue has handed the buffer on.
        entry.place.buffer = 0;
        entry.loaded = true;
        entry.bytes = stores ? 0 : entry.bytes;
        return place;
    }
    return raw;
}

}  // namespace ascsim
