#include "models/chip/stream_scheduler.h"

#include <cmath>

namespace ascsim::chip {

using Kind = isa::Task::Kind;

StreamScheduler::StreamScheduler(const sc_core::sc_module_name& name, core::Environment& environment,
                                 BlockScheduler& blocks)
    : sc_module(name), environment_(environment), blocks_(blocks) {
    SC_METHOD(advance);
    sensitive << wake_;
}

StreamScheduler::Entry& StreamScheduler::enqueue(isa::Task task) {
    task.id = unawaited_[task.stream] = ++queued_;
    std::deque<Entry>& queue = queues_[task.stream];
    if (queue.empty()) {
        heads_[task.id] = task.stream;
    }
    environment_.observers.publish<&isa::Observer::task_queued>(task);
    wake_.notify(sc_core::SC_ZERO_TIME);
    return queue.emplace_back(Entry{std::move(task)});
}

isa::TaskId StreamScheduler::launch(isa::StreamId stream, isa::SourceId source, Kernel kernel) {
    Entry& entry = enqueue({Kind::Launch, kernel.name, source, stream});
    entry.kernel = std::move(kernel);
    entry.kernel.stream = stream;
    return entry.kernel.task = entry.task.id;
}

isa::TaskId StreamScheduler::copy(isa::StreamId stream, isa::SourceId source, Copy copy) {
    Entry& entry = enqueue({Kind::Copy, copy.call, source, stream, 0, 0, copy.bytes});
    entry.copy = std::move(copy);
    return entry.task.id;
}

void StreamScheduler::record(isa::StreamId stream, isa::SourceId source, std::shared_ptr<Record> record) {
    Entry& entry = enqueue({Kind::Record, "aclrtRecordEvent", source, stream});
    *record = {stream, entry.task.id};
    entry.record = std::move(record);
}

void StreamScheduler::wait_for(isa::StreamId stream, isa::SourceId source, std::shared_ptr<Record> record) {
    enqueue({Kind::Wait, "aclrtStreamWaitEvent", source, stream}).record = std::move(record);
}

void StreamScheduler::after_queued(std::function<void()> action) {
    if (idle()) {
        action();
    } else {
        deferred_.emplace_back(queued_, std::move(action));
    }
}

bool StreamScheduler::ended(isa::StreamId stream, isa::TaskId task) const {
    const auto queue = queues_.find(stream);
    return queue == queues_.end() || queue->second.front().task.id > task;
}

void StreamScheduler::await(isa::StreamId stream, isa::TaskId task) {
    if (const auto last = unawaited_.find(stream); last != unawaited_.end() && last->second == task) {
        unawaited_.erase(last);
    }
    environment_.observers.publish<&isa::Observer::host_awaited>(stream, task);
}

std::vector<isa::Task> StreamScheduler::heads() const {
    std::vector<isa::Task> tasks;
    tasks.reserve(heads_.size());
    for (const auto& [id, stream] : heads_) {
        tasks.push_back(queues_.at(stream).front().task);
    }
    return tasks;
}

void StreamScheduler::begin(Entry& entry) {
    const ChipSpec& spec = environment_.spec;
    const Cycle now = environment_.clock.now();
    entry.begun = true;
    entry.task.begin = now;
    environment_.observers.publish<&isa::Observer::task_began>(entry.task);
    if (entry.task.kind == Kind::Launch) {
        blocks_.start(std::move(entry.kernel), [this, &entry] {
            entry.due = environment_.clock.now();
            wake_.notify(sc_core::SC_ZERO_TIME);
        });
    } else if (entry.task.kind == Kind::Copy) {
        const double rate = spec.bytes_per_cycle(entry.copy.link == Link::WithinGm ? spec.hbm.bandwidth_gb_per_s
                                                                                   : spec.host.bandwidth_gb_per_s);
        Cycle& free = link_free_[index_of(entry.copy.link)];
        free = std::max(free, now + spec.launch.startup_cycles) +
               static_cast<Cycle>(std::ceil(static_cast<double>(entry.copy.link_bytes) / rate));
        entry.due = free;
    } else if (entry.task.kind == Kind::Record) {
        entry.record->reached = now;
    }
}

bool StreamScheduler::try_to_end(Entry& entry) {
    const Cycle now = environment_.clock.now();
    if (entry.record ? !entry.record->reached : entry.due > now) {
        return false;
    }
    if (entry.task.kind == Kind::Copy) {
        entry.copy.move(entry.task);
    } else if (entry.task.kind == Kind::Wait) {
        entry.task.awaited = entry.record->task;
    }
    entry.task.end = now;
    environment_.observers.publish<&isa::Observer::task_ended>(entry.task);
    return true;
}

// Older tasks go first, so launches that are ready together get their cores in the host's order.
void StreamScheduler::advance() {
    bool progressed = false;
    Cycle next = UINT64_MAX;
    for (auto head = heads_.begin(); head != heads_.end() && !environment_.faults.stopped();) {
        const isa::StreamId stream = head->second;
        std::deque<Entry>& queue = queues_.at(stream);
        if (!queue.front().begun) {
            begin(queue.front());
            progressed = true;
        }
        if (!try_to_end(queue.front())) {
            next = std::min(next, queue.front().due);
            ++head;
            continue;
        }
        progressed = true;
        heads_.erase(head);
        queue.pop_front();
        if (queue.empty()) {
            queues_.erase(stream);
        } else {
            heads_[queue.front().task.id] = stream;
        }
        for (; !deferred_.empty() && (idle() || deferred_.front().first < heads_.begin()->first);
             deferred_.pop_front()) {
            deferred_.front().second();
        }
        head = heads_.begin();
    }
    if (next != UINT64_MAX) {
        wake_.notify(environment_.clock.sleep_to(next, 0));
    }
    if (progressed && on_progress) {
        on_progress();
    }
}

}  // namespace ascsim::chip
