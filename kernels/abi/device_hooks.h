// The calls that the device pass puts into kernel code.
#pragma once

#include "models/isa/device_state.h"

extern "C" {

// Loads and stores through pointers that may lie in simulated memory. A null site means the current one.
std::uint64_t ascsim_load(const void* pointer, std::uint32_t bytes, AscsimSite* site, bool is_volatile);
void ascsim_store(void* pointer, std::uint64_t value, std::uint32_t bytes, AscsimSite* site, bool is_volatile);
void ascsim_copy(void* to, const void* from, std::uint64_t bytes, AscsimSite* site);
void ascsim_fill(void* to, std::uint8_t value, std::uint64_t bytes, AscsimSite* site);

// For each pointer among a kernel's arguments. One into the host's memory comes back marked, so that an access is seen.
void* ascsim_admit_pointer(void* pointer);

// An integer division by zero at `site` has given a value that now matters. With its lowest bit set, the site is that
// of ascsim_load_element.
void ascsim_use_quotient(AscsimSite* site);
// Or the value has been stored. In the kernel's own memory, it matters once it is loaded.
void ascsim_keep_quotient(const void* pointer, std::uint32_t bytes, AscsimSite* site);

// At a loop's back edge: when the budget is spent, and on every turn of a loop that keeps no state of its own.
void ascsim_yield(AscsimSite* site);
void ascsim_spin(AscsimSite* site);
void ascsim_spin_enter();

// Before the user's call of a function that the reference may not list for the product. The current site names it.
void ascsim_check_call();

// Device code calls these in place of the C library's.
int ascsim_printf(const char* format, ...);
[[noreturn]] void ascsim_assert_fail(const char* condition, const char* file, unsigned line, const char* function);
}
