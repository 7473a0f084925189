#include "models/core/agenda.h"

#include <algorithm>
#include <tuple>

namespace ascsim::core {

Agenda::Alarm::Alarm(Agenda& agenda, unsigned rank, Step step, std::function<void()> ring)
    : agenda_(&agenda), slot_(static_cast<std::uint32_t>(agenda.slots_.size())) {
    const std::uint64_t order = std::uint64_t{rank} << 34U | index_of(step) << 32U | slot_;
    agenda.slots_.push_back({kNever, order, rank, 0, kNone, std::move(ring)});
}

Agenda::Agenda(const sc_core::sc_module_name& name, const memory::Clock& clock) : sc_module(name), clock_(clock) {
    heads_.fill(kNone);
    SC_METHOD(run);
    sensitive << due_;
    dont_initialize();
}

inline void Agenda::link(std::uint32_t index) {
    Slot& slot = slots_[index];
    std::uint32_t* at = &heads_[slot.bucket];
    while (*at != kNone && std::tie(slots_[*at].due, slots_[*at].order) < std::tie(slot.due, slot.order)) {
        at = &slots_[*at].next;
    }
    slot.next = *at;
    *at = index;
    occupied_[slot.bucket / 64] |= std::uint64_t{1} << (slot.bucket % 64);
}

inline void Agenda::unlink(std::uint32_t index) {
    const Slot& slot = slots_[index];
    std::uint32_t* at = &heads_[slot.bucket];
    while (*at != index) {
        at = &slots_[*at].next;
    }
    *at = slot.next;
    occupied_[slot.bucket / 64] ^= std::uint64_t{heads_[slot.bucket] == kNone} << (slot.bucket % 64);
}

void Agenda::set(std::uint32_t index, Cycle cycle) {
    Slot& slot = slots_[index];
    const std::uint64_t now = clock_.tick();
    const std::uint64_t time = std::max(now, clock_.tick_of(cycle, slot.rank));
    if (time >= slot.due) {
        return;
    }
    if (slot.due != kNever) {
        unlink(index);
    }
    slot.due = time;
    slot.bucket = std::max(cycle, clock_.now()) % kBuckets;
    link(index);
    if (!running_) {
        due_.notify(memory::Clock::ticks(time - now));
    }
}

// Going once round the wheel from now, the first head of this lap is the earliest. Failing that, all have been seen.
inline std::uint64_t Agenda::earliest() const {
    const Cycle now = clock_.now();
    const std::uint64_t next_lap = clock_.tick_of(now + kBuckets, 0);
    std::uint64_t time = kNever;
    std::uint64_t ahead = UINT64_MAX << (now % 64);
    for (std::size_t i = 0; i <= occupied_.size(); ++i, ahead = UINT64_MAX) {
        const std::size_t word = (now / 64 + i) % occupied_.size();
        for (std::uint64_t bits = occupied_[word] & ahead; bits != 0; bits &= bits - 1) {
            time = std::min(time, slots_[heads_[word * 64 + static_cast<unsigned>(__builtin_ctzll(bits))]].due);
            if (time < next_lap) {
                return time;
            }
        }
    }
    return time;
}

void Agenda::run() {
    const std::uint64_t now = clock_.tick();
    // These leave the wheel first, so that an alarm which they set for this instant waits for the next delta cycle.
    const std::uint32_t& head = heads_[clock_.now() % kBuckets];
    std::uint32_t index = head;
    std::size_t count = 0;
    for (; head != kNone && slots_[head].due <= now; ++count) {
        unlink(head);
    }
    running_ = true;
    for (; count != 0; --count) {
        Slot& slot = slots_[index];
        index = slot.next;
        slot.due = kNever;
        slot.ring();
    }
    running_ = false;
    if (const std::uint64_t time = earliest(); time != kNever) {
        due_.notify(memory::Clock::ticks(time - now));
    }
}

}  // namespace ascsim::core
