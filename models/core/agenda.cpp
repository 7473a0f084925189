#include "models/core/agenda.h"

#include <algorithm>

#include "models/core/prefetch.h"

namespace ascsim::core {
namespace {

constexpr std::size_t kSubjectBytes = 96;

}  // namespace

Agenda::Alarm::Alarm(Agenda& agenda, unsigned rank, Step step, std::function<void()> ring)
    : agenda_(&agenda), slot_(static_cast<std::uint32_t>(agenda.slots_.size())) {
    agenda.slots_.push_back({kNever, rank, step, 0, nullptr, std::move(ring)});
}

Agenda::Agenda(const sc_core::sc_module_name& name, const memory::Clock& clock) : sc_module(name), clock_(clock) {
    SC_METHOD(run);
    sensitive << due_;
    dont_initialize();
}

void Agenda::add_need(std::uint32_t index, const void* begin, const void* end) {
    if (Slot& slot = slots_[index]; slot.need_count < kMostNeeds) {
        slot.needs[slot.need_count++] = {
            begin, static_cast<std::size_t>(static_cast<const char*>(end) - static_cast<const char*>(begin))};
    }
}

inline void Agenda::push(Entry entry) {
    heap_.push_back(entry);
    std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
}

inline void Agenda::pop() {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
    heap_.pop_back();
}

void Agenda::set(std::uint32_t index, Cycle cycle, const void* subject) {
    Slot& slot = slots_[index];
    const std::uint64_t now = clock_.tick();
    const std::uint64_t time = std::max(now, clock_.tick_of(cycle, slot.rank));
    if (time >= slot.due) {
        return;
    }
    slot.due = time;
    slot.subject = subject;
    if (time == now) {
        next_delta_.push_back(index);
    } else {
        push(Entry{time} << 64U | (std::uint64_t{slot.rank} * 4 + index_of(slot.step)) << 32U | index);
    }
    if (!running_) {
        due_.notify(clock_.ticks(time - now));
    }
}

void Agenda::run() {
    const std::uint64_t now = clock_.tick();
    const auto ring = [](Slot& slot) {
        slot.due = kNever;
        slot.ring();
    };
    running_ = true;
    this_delta_.swap(next_delta_);
    while (!heap_.empty() && time_of(heap_.front()) <= now) {
        const Entry entry = heap_.front();
        pop();
        if (Slot& slot = slot_of(entry); slot.due == time_of(entry)) {
            ring(slot);
        }
    }
    for (const std::uint32_t index : this_delta_) {
        ring(slots_[index]);
    }
    this_delta_.clear();
    running_ = false;
    plan_next();
}

void Agenda::plan_next() {
    if (!next_delta_.empty()) {
        due_.notify(sc_core::SC_ZERO_TIME);
        return;
    }
    while (!heap_.empty() && slot_of(heap_.front()).due != time_of(heap_.front())) {
        pop();
    }
    if (heap_.empty()) {
        return;
    }
    const Slot& next = slot_of(heap_.front());
    for (std::size_t i = 0; i < next.need_count; ++i) {
        prefetch(reinterpret_cast<std::uintptr_t>(next.needs[i].begin), next.needs[i].bytes);
    }
    if (next.subject != nullptr) {
        prefetch(reinterpret_cast<std::uintptr_t>(next.subject), kSubjectBytes);
    }
    due_.notify(clock_.ticks(next.due - clock_.tick()));
}

}  // namespace ascsim::core
