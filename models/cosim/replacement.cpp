#include "models/cosim/replacement.h"

#include <algorithm>

#include "models/spec/text.h"

namespace ascsim::cosim {

Instance Replacement::add_instance(std::uint32_t core, const ChipSpec& spec) {
    std::string scope = spec.core_name(core) + "_" + block.name;
    std::replace(scope.begin(), scope.end(), '.', '_');
    Instance instance{core::rank_of(core, block.pipe), {}, output_folder / (scope + kCoverageEnding)};
    if (traced[core]) {
        instance.waveform = waveforms[scope] = output_folder / (scope + ".vcd");
    }
    return instance;
}

void Replacement::report(core::Environment& environment, std::uint32_t core, const Violation& violation, Cycle cycle,
                         const isa::Issuer& issuer, const std::string& command) {
    if (environment.faults.stopped()) {
        return;
    }
    failure = {violation.kind_name(), cycle, issuer, command};
    std::string fix = "add --lockstep to save a reproducer, and --fst to see the pins";
    if (!history.of(core).empty()) {
        try {
            failure->reproducer = save_reproducer({plugin, environment.spec, block}, settings, violation, history, core,
                                                  output_folder / kReproducerFile);
            fix = failure->reproducer.advice;
        } catch (const UsageError& error) {
            fix = std::string("there is no reproducer: ") + error.what();
        }
    }
    if (violation.kind == Violation::Kind::Hang) {
        fix = "if the unit is only slow, raise --rtl-timeout; otherwise " + fix;
    }
    isa::Fault fault{isa::Rule::Trap, issuer,
                     "in cycle " + std::to_string(cycle) + ", during " + command + " (serial " +
                         std::to_string(issuer.serial) + "), the " + block.name + " RTL " + violation.what(),
                     fix};
    fault.fatal = true;
    environment.faults.report(std::move(fault));
}

}  // namespace ascsim::cosim
