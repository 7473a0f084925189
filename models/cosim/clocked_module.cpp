#include "models/cosim/clocked_module.h"

#include "models/capi/chip_settings.h"
#include "models/cosim/violation.h"

namespace ascsim::cosim {
namespace {

constexpr unsigned kResetCycles = 16;

std::vector<std::string> plusargs(const ChipSpec& spec, const RigSettings& settings, const Instance& instance) {
    std::vector<std::string> words = settings.arguments;
    for (const std::string& setting : capi::settings_of(spec)) {
        words.push_back("+ascsim." + setting);
    }
    if (!instance.coverage.empty()) {
        words.push_back(kCoveragePlusarg + instance.coverage.string());
    }
    return words;
}

}  // namespace

ClockedModule::ClockedModule(const Plugin& plugin, const ChipSpec& spec, const RigSettings& settings,
                             const Instance& instance)
    : Module(plugin, plusargs(spec, settings, instance), instance.waveform),
      clock_(input("clk")),
      reset_n_(input("rst_n")),
      traced_(!instance.waveform.empty()) {}

// Reset takes no simulated time: the chip came out of it before the kernel began.
void ClockedModule::reset_once() {
    for (unsigned edge = 0; !was_reset_ && edge < 2 * kResetCycles; ++edge) {
        clock_.drive(edge % 2 != 0);
        settle();
    }
    was_reset_ = true;
    reset_n_.drive(true);
}

void ClockedModule::settle() {
    if (!evaluate(time_)) {
        throw Violation(Violation::Kind::Stopped, "stops itself with $finish, $fatal or a failed assertion");
    }
}

void ClockedModule::settle(Cycle cycle) {
    time_ = 2 * cycle;
    if (traced_) {
        settle();
        pause();
    }
    ++time_;
    clock_.drive(false);
    settle();
    pause();
}

void ClockedModule::rise() {
    ++time_;
    clock_.drive(true);
    settle();
}

void ClockedModule::pause() {
    if (traced_ && time_ >= next_dump_) {
        dump(time_);
        next_dump_ = time_ + 1;
    }
}

}  // namespace ascsim::cosim
