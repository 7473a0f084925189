// clock() counts the core's cycles in a kernel, and stays the C library's on the host.
#pragma once

#include <ctime>

#include "kernel_system_api.h"

inline std::clock_t ascsim_clock() {
    return ascsim::port::on_device() ? static_cast<std::clock_t>(ascsim::port::cycle()) : std::clock();
}
namespace std {
using ::ascsim_clock;
}
#define clock() ascsim_clock()
