// Says that this is a program for the vendor's CPU mode, where host and device code are one ordinary C++ program.
// The compiler then gives both the device's macros, and lets either use the other's functions, variables and memory.
#pragma once

extern "C" [[gnu::weak]] const bool ascsim_cpu_debug = true;
