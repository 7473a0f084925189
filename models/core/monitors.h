// Protocol monitors. Each sits between two sockets, passes every call on and takes no time.
#pragma once

#include <functional>
#include <memory>

#include "models/core/command.h"
#include "models/memory/protocol.h"

namespace ascsim::core {

// While an object of this class exists, `wire` puts a monitor into each connection. Make it before the chip.
class Monitors {
public:
    struct Config {
        // Gets the socket's name and the broken rule. The default is SC_REPORT_ERROR.
        std::function<void(const std::string& message)> on_violation;
        bool refuse_dmi = false;  // so that every byte travels in a transaction
    };

    explicit Monitors(Config config);
    ~Monitors();
    Monitors(const Monitors&) = delete;
    Monitors& operator=(const Monitors&) = delete;

    std::size_t sockets() const { return monitors_.size(); }
    std::uint64_t transactions() const { return transactions_; }

private:
    friend class Monitor;

    const Config config_;
    std::vector<std::unique_ptr<sc_core::sc_module>> monitors_;
    std::uint64_t transactions_ = 0;
};

// Binds two sockets.
void wire(memory::InitiatorSocket& from, memory::TargetSocket& to);
void wire(CommandInitiatorSocket& from, CommandTargetSocket& to);

}  // namespace ascsim::core
