#include "models/core/agenda.h"

#include <algorithm>
#include <tuple>

namespace ascsim::core {
namespace {

constexpr auto kIsLater = [](const auto& a, const auto& b) { return a.time > b.time; };

}  // namespace

Agenda::Alarm::Alarm(Agenda& agenda, unsigned rank, Step step, std::function<void()> ring)
    : agenda_(&agenda), slot_(static_cast<std::uint32_t>(agenda.slots_.size())) {
    agenda.slots_.push_back({kNever, rank, step, std::move(ring)});
}

Agenda::Agenda(const sc_core::sc_module_name& name, const memory::Clock& clock) : sc_module(name), clock_(clock) {
    SC_METHOD(run);
    sensitive << due_;
    dont_initialize();
}

inline void Agenda::pop() {
    std::pop_heap(heap_.begin(), heap_.end(), kIsLater);
    heap_.pop_back();
}

void Agenda::set(std::uint32_t index, Cycle cycle) {
    Slot& slot = slots_[index];
    const std::uint64_t now = clock_.tick();
    const std::uint64_t time = std::max(now, clock_.tick_of(cycle, slot.rank));
    if (time >= slot.due) {
        return;
    }
    slot.due = time;
    if (time == now) {
        next_delta_.push_back(&slot);
    } else {
        heap_.push_back({time, index});
        std::push_heap(heap_.begin(), heap_.end(), kIsLater);
    }
    if (!running_) {
        due_.notify(memory::Clock::ticks(time - now));
    }
}

void Agenda::run() {
    const std::uint64_t now = clock_.tick();
    ringing_.swap(next_delta_);
    for (; !heap_.empty() && heap_.front().time <= now; pop()) {
        ringing_.push_back(&slots_[heap_.front().slot]);
    }
    if (ringing_.size() > 1) {
        std::sort(ringing_.begin(), ringing_.end(), [](const Slot* a, const Slot* b) {
            return std::tie(a->rank, a->step, a) < std::tie(b->rank, b->step, b);
        });
        ringing_.erase(std::unique(ringing_.begin(), ringing_.end()), ringing_.end());
    }
    running_ = true;
    for (Slot* slot : ringing_) {
        if (slot->due <= now) {
            slot->due = kNever;
            slot->ring();
        }
    }
    ringing_.clear();
    running_ = false;
    plan_next();
}

void Agenda::plan_next() {
    if (!next_delta_.empty()) {
        due_.notify(sc_core::SC_ZERO_TIME);
        return;
    }
    while (!heap_.empty() && slots_[heap_.front().slot].due != heap_.front().time) {
        pop();
    }
    if (!heap_.empty()) {
        due_.notify(memory::Clock::ticks(heap_.front().time - clock_.tick()));
    }
}

}  // namespace ascsim::core
