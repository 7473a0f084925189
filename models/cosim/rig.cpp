#include "models/cosim/rig.h"

#include <algorithm>

#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

constexpr unsigned kCommandBits = 8 * capi::kCommandBytes;
constexpr unsigned kResetCycles = 16;
// A unit may read its operands many times over, but one that goes beyond this is looping.
constexpr std::uint64_t kTransfersPerByte = 16;

}  // namespace

Rig::Rig(const Plugin& plugin, const RigSettings& settings, std::uint32_t stream, const std::filesystem::path& waveform)
    : module_(plugin, settings.arguments, waveform),
      clock_(module_.input("clk")),
      reset_n_(module_.input("rst_n")),
      valid_(module_.input("cmd_valid")),
      ready_(module_.output("cmd_ready")),
      command_(module_.input("cmd_data", kCommandBits, kCommandBits)),
      supported_(module_.output("cmd_supported")),
      done_(module_.output("done")),
      seed_{settings.seed, stream},
      pressure_(settings.stall_percent, seed_),
      timeout_(settings.timeout),
      traced_(!waveform.empty()) {
    add_axi_ports(module_, ports_);
    add_sram_ports(module_, ports_);
    if (std::none_of(ports_.begin(), ports_.end(), [](const auto& port) { return port->writes; })) {
        module_.refuse("has no port that writes a memory, such as ub_wr_valid or m_axi_awvalid");
    }
}

void Rig::evaluate() {
    if (!module_.evaluate(time_)) {
        throw Violation(Violation::Kind::Stopped, "stops itself with $finish, $fatal or a failed assertion");
    }
}

void Rig::dump(std::uint64_t time) {
    if (time >= next_dump_) {
        module_.dump(time);
        next_dump_ = time + 1;
    }
}

// Reset takes no simulated time: the chip came out of it before the kernel began.
void Rig::reset() {
    was_reset_ = true;
    for (unsigned edge = 0; edge < 2 * kResetCycles; ++edge) {
        clock_.drive(edge % 2 != 0);
        evaluate();
    }
    reset_n_.drive(true);
}

bool Rig::supports(const capi::CommandBytes& command, const isa::Description& description) {
    for (const isa::Access& access : description.accesses) {
        if (std::none_of(ports_.begin(), ports_.end(), [&](const auto& port) {
                return port->space == access.space && port->writes == access.writes();
            })) {
            return false;
        }
    }
    if (!was_reset_) {
        reset();
    }
    valid_.drive(false);
    std::copy(command.begin(), command.end(), command_.data());
    evaluate();
    return supported_.high();
}

void Rig::offer(const capi::CommandBytes& command, const isa::Description& description) {
    std::copy(command.begin(), command.end(), command_.data());
    offering_ = true;
    std::vector<isa::Access>& writes = writes_.emplace_back();
    for (const isa::Access& access : description.accesses) {
        footprint_bytes_ += access.region.bytes();
        if (access.writes()) {
            writes.push_back(access);
        }
    }
    if (description.data_dependent != Space::None) {
        footprint_bytes_ += description.work.repeats * 256;
    }
}

Rig::Events Rig::step(Cycle cycle, Memories& memories) {
    time_ = 2 * cycle;
    valid_.drive(offering_ && (valid_.high() || !pressure_.stalls()));
    for (const auto& port : ports_) {
        port->drive(cycle, pressure_);
    }
    if (traced_) {
        evaluate();
        dump(time_);
    }
    ++time_;
    clock_.drive(false);
    evaluate();
    if (traced_) {
        dump(time_);
    }

    Port::Activity activity = Port::Activity::None;
    for (const auto& port : ports_) {
        activity = std::max(activity, port->sample(cycle, memories));
    }
    wanted_command_ = ready_.high();
    const Events events{valid_.high() && ready_.high(), done_.high()};
    if (events.accepted) {
        offering_ = false;
        ++in_flight_;
    }
    check_progress(events.accepted || events.done ? Port::Activity::Transfer : activity);
    if (events.done) {
        finish_command();
    }

    ++time_;
    clock_.drive(true);
    evaluate();
    if (events.accepted) {
        valid_.drive(false);
    }
    if (traced_ && !busy()) {
        dump(time_);
    }
    return events;
}

void Rig::check_progress(Port::Activity activity) {
    silent_cycles_ = activity == Port::Activity::None ? silent_cycles_ + 1 : 0;
    transfer_cycles_ += activity == Port::Activity::Transfer ? 1 : 0;
    if (silent_cycles_ >= timeout_) {
        throw Violation(Violation::Kind::Hang, "hangs: no port has moved for " + std::to_string(timeout_) +
                                                   " cycles, and " + (in_flight_ == 0 ? "cmd_ready" : "done") +
                                                   " stays low");
    }
    if (transfer_cycles_ > timeout_ + kTransfersPerByte * footprint_bytes_) {
        throw Violation(Violation::Kind::Hang, "hangs: it has made " + std::to_string(transfer_cycles_) +
                                                   " transfers for " + std::to_string(footprint_bytes_) +
                                                   " bytes, and done stays low");
    }
}

void Rig::finish_command() {
    if (in_flight_ == 0) {
        throw Violation(Violation::Kind::Protocol, "raises done with no command in flight");
    }
    --in_flight_;
    const std::vector<isa::Access> writes = std::move(writes_.front());
    writes_.pop_front();
    for (const auto& port : ports_) {
        // With other commands in flight, a transfer belongs to the one whose bytes it writes.
        const auto is_open = [&](const isa::Access& access) {
            return access.space == port->space && port->awaits_response(access.region);
        };
        if (in_flight_ == 0 ? !port->quiet() : std::any_of(writes.begin(), writes.end(), is_open)) {
            throw Violation(Violation::Kind::Protocol,
                            "raises done while a transfer on " + port->name + " is outstanding");
        }
    }
    if (!busy()) {
        transfer_cycles_ = footprint_bytes_ = 0;
    }
}

}  // namespace ascsim::cosim
