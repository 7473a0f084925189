// What the instances of one replaced block on all cores share.
#pragma once

#include "models/core/environment.h"
#include "models/cosim/memory_rig.h"
#include "models/cosim/reproducer.h"
#include "models/cosim/rig.h"

namespace ascsim::cosim {

struct Replacement {
    struct Failure {
        std::string kind;
        Cycle cycle = 0;
        isa::Issuer issuer;
        std::string command;
        Reproducer reproducer;  // has no file if there is none
    };

    // The stream and the files of a core's instance.
    Instance add_instance(std::uint32_t core, const ChipSpec& spec);
    // Ends the run, unless it has ended. `issuer` is that of the command at fault, which `core`'s instance was given.
    void report(core::Environment& environment, std::uint32_t core, const Violation& violation, Cycle cycle,
                const isa::Issuer& issuer, const std::string& command);

    Block block;
    Plugin plugin;
    RigSettings settings;
    bool lockstep = false;
    std::vector<bool> traced;  // by core
    std::filesystem::path output_folder;

    std::vector<std::shared_ptr<void>> rigs;                 // made on first use
    std::map<std::string, std::filesystem::path> waveforms;  // by scope
    History history;                                         // by core, in lock-step
    std::map<std::string, std::uint64_t> rtl_commands;       // by name
    std::map<std::string, std::uint64_t> model_commands;
    Cycle clocked_cycles = 0;
    std::optional<Failure> failure;
};

constexpr const char* kReproducerFile = "reproducer.rec";
constexpr const char* kCoverageEnding = ".coverage.dat";

}  // namespace ascsim::cosim
