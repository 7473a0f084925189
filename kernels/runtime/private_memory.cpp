#include "kernels/runtime/private_memory.h"

#include <cinttypes>
#include <cstring>
#include <utility>

#include "kernels/abi/compiler_port.h"
#include "kernels/abi/device_hooks.h"
#include "kernels/abi/element_port.h"
#include "kernels/abi/port.h"
#include "kernels/runtime/vector_function.h"
#include "kernels/runtime/windows.h"
#include "models/core/scalar/scalar.h"
#include "models/isa/families/scalar.h"
#include "platforms/device/process.h"

namespace ascsim {
namespace {

// The results of divisions by zero that a block has stored in its own memory.
struct Quotients {
    static constexpr unsigned kCapacity = 32;

    struct Entry {
        const char* place;  // null if the entry is free
        std::uint32_t bytes;
        std::uint64_t value;  // not every store is seen, so the entry only holds while the place does
        AscsimSite* site;
    } entries[kCapacity];
};

Quotients& quotients() {
    return *static_cast<Quotients*>(
        port::storage(&runtime::any_quotient_kept, sizeof(Quotients), port::Lifetime::Block));
}

// In bytes, or in blocks of up to 1 KiB. On silicon a local address is small; here only its low bits are.
bool is_address(std::uint64_t value) {
    for (unsigned shift = 0; shift <= 10; ++shift) {
        if (runtime::is_simulated(reinterpret_cast<const void*>(value << shift))) {
            return true;
        }
    }
    return false;
}

bool in_scalar_code() { return port::on_device() && isa::FunctionRun::current == nullptr; }

constexpr std::uintptr_t kLoadBit = 1;

bool is_padding(const isa::Operand& place) {
    if (place.allocation == 0 || !in_scalar_code() || !core::Scalar::current()->environment().faults.checked) {
        return false;
    }
    const auto allocation = process::simulation().memory().allocations().containing(place.address);
    return allocation && place.address >= allocation->bytes.end;
}

}  // namespace

bool runtime::any_quotient_kept = false;

void runtime::inspect_private_access(const void* pointer, std::uint64_t bytes, bool stores) {
    if (const auto address = reinterpret_cast<std::uintptr_t>(pointer); address >> 62U == 1) {
        port::fail(isa::Rule::Bounds, "allocate it with aclrtMalloc, and copy the data there with aclrtMemcpy",
                   "the kernel %s %" PRIu64 " B of the host's memory, through a pointer that it was given as GM",
                   stores ? "writes" : "reads", bytes);
    }
    if (!any_quotient_kept || !in_scalar_code()) {
        return;
    }
    const auto* first = static_cast<const char*>(pointer);
    for (Quotients::Entry& entry : quotients().entries) {
        if (entry.place == nullptr || entry.place >= first + bytes || entry.place + entry.bytes <= first) {
            continue;
        }
        if (!stores && std::memcmp(entry.place, &entry.value, entry.bytes) == 0) {
            ascsim_use_quotient(entry.site);
        }
        entry.place = nullptr;
    }
}

bool port::is_first_entry() {
    static const char key = 0;
    return !std::exchange(*static_cast<bool*>(storage(&key, sizeof(bool), Lifetime::Block)), true);
}

void port::report_narrowing(std::int64_t value, std::int64_t most, const char* name) {
    const bool is_all_ones = value == -1 || value == UINT32_MAX;
    // Offsets wrap as 32-bit addresses do.
    const bool is_offset = most >= INT32_MAX && value >= INT32_MIN && value <= UINT32_MAX;
    if (on_device() && !is_all_ones && !is_offset && !is_address(value)) {
        const bool is_signed = most == INT8_MAX || most == INT16_MAX || most == INT32_MAX;
        report(isa::Rule::Parameter, "split the work into several calls, or use a form with a wider parameter",
               "%" PRId64 " does not fit %s, which holds %" PRId64 "..%" PRId64, value, name, is_signed ? -most - 1 : 0,
               most);
    }
}

}  // namespace ascsim

using namespace ascsim;

void* ascsim_admit_pointer(void* pointer) {
    // A small number is a null pointer or a placeholder.
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    const bool is_hosts = address >> 16U != 0 && address >> 56U == 0 && !runtime::is_simulated(pointer);
    return is_hosts ? reinterpret_cast<void*>(address | runtime::kHostPointerBit) : pointer;
}

AscsimElement ascsim_load_element(const isa::Operand* place, std::uint32_t bytes) {
    AscsimElement element{};
    isa::Operand operand = *place;
    if (is_padding(operand)) {
        operand.flags |= isa::Operand::kAnyValue;
        element.shadow = reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(ascsim_device.site) | kLoadBit);
    }
    port::scalar_access(isa::kScalarLoad, operand, &element.bits, bytes);
    return element;
}

void ascsim_use_quotient(AscsimSite* site) {
    if (const auto bits = reinterpret_cast<std::uintptr_t>(site); (bits & kLoadBit) != 0) {
        AscsimSite* user = std::exchange(ascsim_device.site, reinterpret_cast<AscsimSite*>(bits - kLoadBit));
        port::report(isa::Rule::Uninitialized, "check the index, or make the allocation larger and write all of it",
                     "a scalar load reads the padding behind an allocation, which nothing has written, and its value "
                     "is used");
        ascsim_device.site = user;
        return;
    }
    ascsim_device.site = site != nullptr ? site : ascsim_device.site;
    if (!port::on_device()) {
        __builtin_trap();
    }
    port::fail(isa::Rule::Trap, "check the divisor; a tiling value may be unset",
               "the kernel divided an integer by zero");
}

void ascsim_keep_quotient(const void* pointer, std::uint32_t bytes, AscsimSite* site) {
    if (in_scalar_code() && !runtime::is_simulated(pointer)) {
        runtime::any_quotient_kept = true;
        for (Quotients::Entry& entry : quotients().entries) {
            if (entry.place == nullptr || entry.place == pointer) {
                entry = {static_cast<const char*>(pointer), bytes, 0, site != nullptr ? site : ascsim_device.site};
                std::memcpy(&entry.value, pointer, bytes);
                return;
            }
        }
    }
    ascsim_use_quotient(site);
}
