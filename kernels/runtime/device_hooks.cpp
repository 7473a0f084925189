// What the device pass makes kernels call: raw memory accesses, loops, printf and assert.
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "kernels/abi/device_hooks.h"
#include "kernels/abi/port.h"
#include "kernels/runtime/elements.h"
#include "kernels/runtime/private_memory.h"
#include "kernels/runtime/vector_function.h"
#include "kernels/runtime/windows.h"
#include "models/core/scalar/scalar.h"
#include "models/isa/families/scalar.h"
#include "models/isa/simt_run.h"

using namespace ascsim;
using core::Scalar;
using isa::FunctionRun;

namespace {

// The scalar unit moves this much at a time.
constexpr std::uint64_t kWordBytes = 8;

void enter(AscsimSite* site) { ascsim_device.site = site != nullptr ? site : ascsim_device.site; }

// An access or a loop may lie inside an API call, whose own site must be current again when it issues its instruction.
class AtSite {
public:
    explicit AtSite(AscsimSite* site) : outer_(ascsim_device.site) { enter(site); }
    AtSite(const AtSite&) = delete;
    AtSite& operator=(const AtSite&) = delete;
    ~AtSite() { enter(outer_); }

private:
    AscsimSite* outer_;
};

// A function that is both __host__ and __aicore__ also comes here from the host.
void read_word(void* value, const void* pointer, std::uint32_t bytes, isa::Opcode opcode) {
    if (runtime::is_simulated(pointer) && port::on_device()) {
        port::scalar_access(opcode, runtime::recall_element(runtime::locate(pointer), false), value, bytes);
        return;
    }
    runtime::check_private_access(pointer, bytes, false);
    std::memcpy(value, pointer, bytes);
}

void write_word(void* pointer, std::uint64_t value, std::uint32_t bytes, isa::Opcode opcode) {
    if (runtime::is_simulated(pointer) && port::on_device()) {
        port::scalar_access(opcode, runtime::recall_element(runtime::locate(pointer), true), &value, bytes);
        return;
    }
    runtime::check_private_access(pointer, bytes, true);
    if (bytes == 8) {
        std::memcpy(pointer, &value, 8);
    } else if (bytes == 4) {
        std::memcpy(pointer, &value, 4);
    } else {
        std::memcpy(pointer, &value, bytes);
    }
}

[[gnu::noinline]] std::uint64_t load_at(AscsimSite* site, const void* pointer, std::uint32_t bytes, bool is_volatile) {
    const AtSite at_site(site);
    std::uint64_t value = 0;
    read_word(&value, pointer, bytes, is_volatile ? isa::kVolatileLoad : isa::kScalarLoad);
    return value;
}

// Most accesses are to the kernel's own variables, through a pointer whose origin the pass could not see.
bool is_plain(const void* pointer) { return !runtime::is_simulated(pointer) && !runtime::needs_inspection(pointer); }

// If the pointer is wild, the signal's handler must find this site.
template <typename Word>
std::uint64_t word_at(AscsimSite* site, const void* pointer) {
    const AtSite at_site(site);
    Word word;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    std::memcpy(&word, pointer, sizeof word);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return word;
}

}  // namespace

std::uint64_t ascsim_load(const void* pointer, std::uint32_t bytes, AscsimSite* site, bool is_volatile) {
    switch (is_plain(pointer) ? bytes : 0) {
        case 1:
            return word_at<std::uint8_t>(site, pointer);
        case 2:
            return word_at<std::uint16_t>(site, pointer);
        case 4:
            return word_at<std::uint32_t>(site, pointer);
        case 8:
            return word_at<std::uint64_t>(site, pointer);
        default:
            return load_at(site, pointer, bytes, is_volatile);
    }
}

void ascsim_store(void* pointer, std::uint64_t value, std::uint32_t bytes, AscsimSite* site, bool is_volatile) {
    const AtSite at_site(site);
    write_word(pointer, value, bytes, is_volatile ? isa::kVolatileStore : isa::kScalarStore);
}

void ascsim_copy(void* to, const void* from, std::uint64_t bytes, AscsimSite* site) {
    const AtSite at_site(site);
    if (!runtime::is_simulated(to) && !runtime::is_simulated(from)) {
        runtime::check_private_access(from, bytes, false);
        runtime::check_private_access(to, bytes, true);
        std::memmove(to, from, bytes);
        return;
    }
    const bool backwards = reinterpret_cast<std::uintptr_t>(to) - reinterpret_cast<std::uintptr_t>(from) < bytes;
    for (std::uint64_t done = 0; done < bytes; done += kWordBytes) {
        const auto length = static_cast<std::uint32_t>(std::min(kWordBytes, bytes - done));
        const std::uint64_t at = backwards ? bytes - done - length : done;
        ascsim_store(static_cast<char*>(to) + at, ascsim_load(static_cast<const char*>(from) + at, length, site, false),
                     length, site, false);
    }
}

void ascsim_fill(void* to, std::uint8_t value, std::uint64_t bytes, AscsimSite* site) {
    const AtSite at_site(site);
    if (!runtime::is_simulated(to)) {
        runtime::check_private_access(to, bytes, true);
        std::memset(to, value, bytes);
        return;
    }
    for (std::uint64_t done = 0; done < bytes; done += kWordBytes) {
        ascsim_store(static_cast<char*>(to) + done, value * 0x0101010101010101ULL,
                     static_cast<std::uint32_t>(std::min(kWordBytes, bytes - done)), site, false);
    }
}

void ascsim_yield(AscsimSite* site) {
    const AtSite at_site(site);
    if (FunctionRun::current != nullptr) {
        runtime::idle_in_function(*FunctionRun::current);
    } else if (Scalar* unit = Scalar::current()) {
        unit->yield();
    } else {
        ascsim_device.budget = INT32_MAX;
    }
}

void ascsim_spin(AscsimSite* site) {
    const AtSite at_site(site);
    if (FunctionRun::current != nullptr) {
        runtime::spin_in_function(*FunctionRun::current);
    } else if (Scalar* unit = Scalar::current()) {
        unit->poll();
    }
}

void ascsim_spin_enter() {
    if (FunctionRun::current != nullptr) {
        FunctionRun::current->spins = 0;
    } else if (Scalar* unit = Scalar::current()) {
        unit->enter_poll();
    }
}

int ascsim_printf(const char* format, ...) {
    // As on the device, a line starts by saying who printed it.
    static bool at_line_start = true;
    const bool in_thread = isa::SimtRun::running != nullptr;
    if (FunctionRun::current != nullptr && !in_thread) {
        port::require_reserve("printing in a vector function");
    }
    if (port::on_device() && !in_thread && *format != 0) {
        if (FunctionRun::current == nullptr) {
            Scalar::current()->await_queues();
        }
        const port::Block& block = port::block();
        if (at_line_start) {
            std::printf("[%s Block %u/%u] ", block.kind == CoreKind::Cube ? "AIC" : "AIV",
                        block.index * block.sub_count + block.sub_index, block.count * block.sub_count);
        }
        at_line_start = format[std::strlen(format) - 1] == '\n';
    }
    std::va_list arguments;
    va_start(arguments, format);
    const int written = std::vprintf(format, arguments);
    va_end(arguments);
    return written;
}

// Under ASCENDC_DUMP=0. A function that is both __host__ and __aicore__ still prints on the host.
extern "C" int ascsim_muted_printf(const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const int written = port::on_device() ? 0 : std::vprintf(format, arguments);
    va_end(arguments);
    return written;
}

void ascsim_assert_fail(const char* condition, const char* /*file*/, unsigned /*line*/, const char* /*function*/) {
    port::fail(isa::Rule::Trap, "check the values that the assertion tests", "assertion failed: %s", condition);
}
