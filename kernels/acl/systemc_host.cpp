#include "acl/systemc_host.h"

#include <sys/mman.h>

#include "kernels/runtime/windows.h"
#include "models/output/report.h"
#include "models/spec/text.h"
#include "platforms/device/process.h"

namespace ascsim {
namespace {

// Addresses without bytes behind them: the device pass turns a kernel's accesses into transactions.
std::uint8_t* reserve_window(std::uint64_t bytes) {
    void* window = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (window == MAP_FAILED) {
        throw UsageError("cannot reserve address space for GM; raise `ulimit -v`, or lower hbm.size_bytes");
    }
    return static_cast<std::uint8_t*>(window);
}

}  // namespace

SystemcHost::SystemcHost(core::Environment& environment, chip::Chip& chip, bool check)
    : SystemcHost(environment, check) {
    device_->drive(chip);
}

SystemcHost::SystemcHost(core::Environment& environment, core::Core& core, bool check)
    : SystemcHost(environment, check) {
    device_->drive(core);
}

SystemcHost::SystemcHost(core::Environment& environment, bool check)
    : environment_(environment), window_(reserve_window(environment.spec.hbm.size_bytes)) {
    process::adopt({environment.spec, [this](chip::Kernel kernel) { run(std::move(kernel)); }});
    runtime::open_gm_window(window_, environment.spec.hbm.size_bytes);
    device_ = std::make_unique<Device>(environment, check, [this] { ended_.notify(sc_core::SC_ZERO_TIME); });
}

SystemcHost::~SystemcHost() {
    runtime::open_gm_window(nullptr, 0);
    munmap(window_, environment_.spec.hbm.size_bytes);
}

std::uint8_t* SystemcHost::buffer(std::uint64_t address, std::uint64_t bytes) {
    const std::uint64_t size = environment_.spec.hbm.size_bytes;
    if (address >= size || bytes > size - address) {
        throw UsageError("a buffer of " + std::to_string(bytes) + " bytes at " + hex(address) +
                         " lies beyond GM, which ends at " + hex(size - 1) + "; raise hbm.size_bytes");
    }
    environment_.observers.publish<&isa::Observer::gm_allocated>(isa::Interval{address, address + bytes});
    // Whoever owns the memory fills it unseen.
    environment_.observers.publish<&isa::Observer::host_wrote>(isa::Interval{address, address + bytes});
    return window_ + address;
}

void SystemcHost::run(chip::Kernel kernel) {
    chip::BlockScheduler& scheduler = device_->scheduler();
    if (!sc_core::sc_is_running() || scheduler.running()) {
        throw UsageError(kernel.name + (scheduler.running()
                                            ? " is launched while another kernel runs; launch from one thread"
                                            : " is launched outside the simulation; launch from an SC_THREAD"));
    }
    if (environment_.faults.stopped()) {
        return;
    }
    device_->launch(std::move(kernel), [this] { ended_.notify(sc_core::SC_ZERO_TIME); });
    sc_core::wait(ended_);
    scheduler.abandon();
}

int SystemcHost::finish() {
    const chip::BlockScheduler& scheduler = device_->scheduler();
    if (scheduler.running() && sc_core::sc_pending_activity()) {
        environment_.faults.report({isa::Rule::Limit, scheduler.running_issuer(),
                                    "the simulation has ended before the kernel",
                                    "simulate for longer, or check that every wait has its set"});
    } else if (scheduler.running()) {
        device_->report_deadlock();
    }
    environment_.observers.publish<&isa::Observer::run_ended>();
    output::print_faults(environment_.faults, environment_.spec);
    return failed() ? kFaultStatus : 0;
}

}  // namespace ascsim
