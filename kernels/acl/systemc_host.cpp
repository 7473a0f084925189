#include "acl/systemc_host.h"

#include <sys/mman.h>

#include "kernels/runtime/windows.h"
#include "models/check/checker.h"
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
    : SystemcHost(environment, &chip, nullptr, check) {}

SystemcHost::SystemcHost(core::Environment& environment, core::Core& core, bool check)
    : SystemcHost(environment, nullptr, &core, check) {}

SystemcHost::SystemcHost(core::Environment& environment, chip::Chip* chip, core::Core* core, bool check)
    : environment_(environment), chip_(chip), core_(core), window_(reserve_window(environment.spec.hbm.size_bytes)) {
    process::adopt({environment.spec, [this](chip::Kernel kernel) { run(std::move(kernel)); }});
    runtime::open_gm_window(window_, environment.spec.hbm.size_bytes);
    environment.faults.on_stop = [this] { ended_.notify(sc_core::SC_ZERO_TIME); };
    if (check) {
        checker_ = std::make_unique<check::Checker>(environment.spec, environment.faults);
        environment.observers.attach(*checker_);
    }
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
    environment_.observers.publish(&isa::Observer::gm_allocated, isa::Interval{address, address + bytes});
    // Whoever owns the memory fills it unseen.
    environment_.observers.publish(&isa::Observer::host_wrote, isa::Interval{address, address + bytes});
    return window_ + address;
}

void SystemcHost::run_on_core(const chip::Kernel& kernel) {
    const ChipSpec& spec = environment_.spec;
    const std::uint32_t index = core_->scalar().issuer().core;
    const CoreKind kind = spec.is_split() ? spec.kind_of(index) : CoreKind::Coupled;
    isa::KernelShape shape = kernel.shape;
    if (kind == CoreKind::Coupled) {
        shape.cubes = 0;
        shape.vectors = 1;
    } else if (shape.mixed() || (shape.cubes != 0) != (kind == CoreKind::Cube)) {
        throw UsageError(kernel.name + " cannot run on a lone " + name_of(kind) + "; build a chip::Chip for it");
    }
    isa::Launch launch{kernel.name, shape, kernel.blocks, environment_.clock.now()};
    environment_.observers.publish(&isa::Observer::launch_began, launch);
    for (std::uint32_t block = 0; block < kernel.blocks && !environment_.faults.stopped(); ++block) {
        core_->start_block({block, kernel.blocks, 0, 1, index, kernel.dynamic_ub_bytes, kind, shape},
                           environment_.clock.now(), kernel.body, [this] { ended_.notify(sc_core::SC_ZERO_TIME); });
        sc_core::wait(ended_);
    }
    launch.end = environment_.clock.now();
    environment_.observers.publish(&isa::Observer::launch_ended, launch);
}

void SystemcHost::run(chip::Kernel kernel) {
    if (!sc_core::sc_is_running() || running_) {
        throw UsageError(kernel.name + (running_ ? " is launched while another kernel runs; launch from one thread"
                                                 : " is launched outside the simulation; launch from an SC_THREAD"));
    }
    if (environment_.faults.stopped()) {
        return;
    }
    running_ = true;
    if (chip_ == nullptr) {
        run_on_core(kernel);
    } else {
        chip_->launch(std::move(kernel));
        sc_core::wait(chip_->scheduler().finished() | ended_);
        if (chip_->scheduler().running()) {
            chip_->scheduler().end_launch();
        }
    }
    running_ = false;
}

int SystemcHost::finish() {
    if (running_ && chip_ != nullptr && !sc_core::sc_pending_activity()) {
        environment_.faults.report(
            chip::explain_deadlock(*chip_, environment_.spec, chip_->scheduler().launch().blocks));
    } else if (running_) {
        environment_.faults.report({sc_core::sc_pending_activity() ? isa::Rule::Limit : isa::Rule::Deadlock,
                                    core_ != nullptr ? core_->scalar().issuer() : isa::Issuer{},
                                    "the simulation has ended before the kernel",
                                    "simulate for longer, or check that every wait has its set"});
    }
    environment_.observers.publish(&isa::Observer::run_ended);
    output::print_faults(environment_.faults, environment_.spec);
    return failed() ? kFaultStatus : 0;
}

}  // namespace ascsim
