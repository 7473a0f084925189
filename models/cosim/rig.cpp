#include "models/cosim/rig.h"

#include <algorithm>
#include <utility>

#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

constexpr unsigned kCommandBits = 8 * capi::kCommandBytes;
// A unit may read its operands many times over, but one that goes beyond this is looping.
constexpr std::uint64_t kTransfersPerByte = 16;

}  // namespace

bool depends(const isa::Description& later, const isa::Description& earlier) {
    for (const isa::Access& a : later.accesses) {
        for (const isa::Access& b : earlier.accesses) {
            if (a.space == b.space && (a.writes() || b.writes()) && isa::find_overlap(a.region, b.region)) {
                return true;
            }
        }
    }
    return false;
}

Rig::Rig(const Plugin& plugin, const ChipSpec& spec, const RigSettings& settings, const Instance& instance)
    : module_(plugin, spec, settings, instance),
      valid_(module_.input("cmd_valid")),
      ready_(module_.output("cmd_ready")),
      command_(module_.input("cmd_data", kCommandBits, kCommandBits)),
      supported_(module_.output("cmd_supported")),
      done_(module_.output("done")),
      error_(module_.output("error", 1, 1, Module::Need::Optional)),
      seed_{settings.seed, instance.stream},
      pressure_(settings.stall_percent, seed_, settings.reorders, settings.error_percent),
      timeout_(settings.timeout),
      // Two commands may read the same bytes, and then an error response would belong to either.
      takes_overlap_(!settings.serial && settings.error_percent == 0) {
    add_axi_ports(module_, ports_, settings.error_percent != 0);
    add_sram_ports(module_, ports_);
    if (std::none_of(ports_.begin(), ports_.end(), [](const auto& port) { return port->writes; })) {
        module_.refuse("has no port that writes a memory, such as ub_wr_valid or m_axi_awvalid");
    }
}

bool Rig::has_port(Space space, bool writes) const {
    return std::any_of(ports_.begin(), ports_.end(),
                       [&](const auto& port) { return port->space == space && port->writes == writes; });
}

bool Rig::supports(const capi::CommandBytes& command, const isa::Description& description) {
    for (const isa::Access& access : description.accesses) {
        if (!has_port(access.space, access.writes())) {
            return false;
        }
    }
    module_.reset_once();
    valid_.drive(false);
    std::copy(command.begin(), command.end(), command_.data());
    module_.settle();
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
    // With a stride of 0, a command moves more than it touches.
    footprint_bytes_ += description.work.bytes;
    if (description.data_dependent != Space::None) {
        footprint_bytes_ += description.work.repeats * 256;
    }
}

Rig::Events Rig::step(Cycle cycle, Memories& memories) {
    valid_.drive(offering_ && (valid_.high() || !pressure_.stalls()));
    for (const auto& port : ports_) {
        port->drive(cycle, pressure_);
    }
    module_.settle(cycle);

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

    module_.rise();
    if (events.accepted) {
        valid_.drive(false);
    }
    if (!busy()) {
        module_.pause();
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

void Rig::check_error() {
    bool answered_with_error = false;
    for (const auto& port : ports_) {
        answered_with_error = std::exchange(port->answered_with_error, false) || answered_with_error;
    }
    if (error_.present() && error_.high() != answered_with_error) {
        throw Violation(Violation::Kind::Protocol, answered_with_error
                                                       ? "raises done without error, after an AXI error response"
                                                       : "raises error with done, though every AXI response was OKAY");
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
    check_error();
    if (!busy()) {
        transfer_cycles_ = footprint_bytes_ = 0;
    }
}

}  // namespace ascsim::cosim
