// Something that an RTL unit did wrong. It ends the run.
#pragma once

#include <stdexcept>
#include <string>

namespace ascsim::cosim {

struct Violation : std::runtime_error {
    enum class Kind { Mismatch, Footprint, Protocol, Hang, Stopped };

    // `message` follows "the RTL".
    Violation(Kind kind, const std::string& message, std::size_t command = 0)
        : runtime_error(message), kind(kind), command(command) {}

    const char* kind_name() const {
        constexpr const char* kNames[] = {"mismatch", "footprint", "protocol", "hang", "stopped"};
        return kNames[static_cast<int>(kind)];
    }

    Kind kind;
    std::size_t command;  // among those in flight, oldest first
};

}  // namespace ascsim::cosim
