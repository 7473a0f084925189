#include "kernels/runtime/windows.h"

#include <sys/mman.h>

#include "kernels/abi/port.h"
#include "platforms/device/process.h"

namespace ascsim {

runtime::Windows runtime::windows;

void runtime::open_gm_window(const void* begin, std::uint64_t bytes) {
    windows.gm = reinterpret_cast<std::uintptr_t>(begin);
    windows.gm_bytes = bytes;
}

isa::Operand runtime::locate(const volatile void* pointer) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    isa::Operand place{address};
    if (const std::uint64_t offset = (address & Windows::kAddressMask) - windows.gm; offset < windows.gm_bytes) {
        place.address = offset;
        place.allocation = static_cast<std::uint32_t>(address >> Windows::kAddressBits);
        place.space = Space::GM;
    } else if (address - windows.local < windows.local_bytes) {
        place.address = static_cast<std::uint32_t>(address);
        place.space = static_cast<Space>(((address - windows.local) >> Windows::kLocalBits) + 1);
    }
    return place;
}

std::uintptr_t port::window_of(Space space) {
    using runtime::windows;
    constexpr std::uint64_t kSize = std::uint64_t{1} << runtime::Windows::kLocalBits;
    if (windows.local == 0) {
        void* range = mmap(nullptr, kSpaces * kSize, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (range == MAP_FAILED) {
            process::exit_with_usage_error("cannot reserve address space for the local memories; raise `ulimit -v`");
        }
        // Aligned, so that the low 32 bits of a pointer are its offset.
        windows.local = round_up(reinterpret_cast<std::uintptr_t>(range), kSize);
        windows.local_bytes = (kSpaces - 1) * kSize;
    }
    return space == Space::GM ? windows.gm : space == Space::None ? 0 : windows.local + (index_of(space) - 1) * kSize;
}

isa::Operand port::operand_at(const volatile void* pointer, DataType type) {
    isa::Operand place = runtime::locate(pointer);
    place.type = type;
    return place;
}

}  // namespace ascsim
