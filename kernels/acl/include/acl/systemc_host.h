// Runs Ascend C kernels on a chip, or on one core, that your own sc_main has built.
#pragma once

#include "models/chip/chip.h"

namespace ascsim {

class Device;

// Takes the place of aclInit and aclrtMalloc. While it exists, `Kernel<<<blocks>>>(...)` runs on its chip; call that
// from an SC_THREAD, which waits for the kernel's end. A process has one. The constructors throw UsageError.
class SystemcHost {
public:
    SystemcHost(core::Environment& environment, chip::Chip& chip, bool check = true);
    // The core runs the blocks one after another.
    SystemcHost(core::Environment& environment, core::Core& core, bool check = true);
    ~SystemcHost();
    SystemcHost(const SystemcHost&) = delete;
    SystemcHost& operator=(const SystemcHost&) = delete;

    // Lets kernels use these bytes of GM, and returns the pointer to pass to them. Only kernels may dereference it.
    // Throws UsageError if the bytes lie beyond hbm.size_bytes.
    std::uint8_t* buffer(std::uint64_t address, std::uint64_t bytes);

    // After a fault, launches return at once.
    bool failed() const { return environment_.faults.has_errors(); }
    // Call when sc_start has returned. Prints the faults, an unfinished launch among them; returns 3 if there are
    // errors, else 0.
    int finish();

private:
    SystemcHost(core::Environment& environment, bool check);

    void run(chip::Kernel kernel);

    core::Environment& environment_;
    std::unique_ptr<Device> device_;
    std::uint8_t* window_;
    sc_core::sc_event ended_;
};

}  // namespace ascsim
