// Wakes the queues and the units of a chip, each at its own instant of a cycle (Clock::sleep_to).
//
// A chip has over a thousand of them. With an event and a process for each, the SystemC kernel would wait for host
// memory at every step, so they share one. Simulated time advances just as it would without it.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "models/memory/clock.h"

namespace ascsim::core {

class Agenda : public sc_core::sc_module {
public:
    // The order of those that ring at one instant.
    enum class Step : std::uint8_t { Retire, Advance, Resume };

    // Like an event with one method: of two settings, the earlier holds.
    class Alarm {
    public:
        Alarm() = default;
        // `ring` must not wait.
        Alarm(Agenda& agenda, unsigned rank, Step step, std::function<void()> ring);

        // If its instant in that cycle is not in the future, it rings in the next delta cycle.
        void set(Cycle cycle) { agenda_->set(slot_, cycle); }

    private:
        Agenda* agenda_ = nullptr;
        std::uint32_t slot_ = 0;
    };

    SC_HAS_PROCESS(Agenda);
    Agenda(const sc_core::sc_module_name& name, const memory::Clock& clock);

private:
    static constexpr std::uint64_t kNever = UINT64_MAX;
    static constexpr std::uint32_t kNone = UINT32_MAX;
    static constexpr std::uint32_t kBuckets = 1024;

    struct alignas(64) Slot {
        std::uint64_t due = kNever;  // in ticks
        std::uint64_t order = 0;     // among those that are due together
        std::uint32_t rank = 0;
        std::uint32_t bucket = 0;
        std::uint32_t next = kNone;
        std::function<void()> ring;
    };

    void set(std::uint32_t index, Cycle cycle);
    void link(std::uint32_t index);
    void unlink(std::uint32_t index);
    std::uint64_t earliest() const;
    void run();

    const memory::Clock& clock_;
    std::vector<Slot> slots_;
    // A timing wheel: the slots that are set lie in a sorted list for each cycle, modulo the wheel's length.
    std::array<std::uint64_t, kBuckets / 64> occupied_{};
    std::array<std::uint32_t, kBuckets> heads_;
    bool running_ = false;
    sc_core::sc_event due_;
};

}  // namespace ascsim::core
