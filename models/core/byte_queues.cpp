#include "models/core/byte_queues.h"

#include <algorithm>
#include <boost/container/static_vector.hpp>

#include "models/isa/micro_op.h"

namespace ascsim::core {
namespace {

// Work is counted in bytes moved. The host moves one in about the time of so many of the cube's operations.
constexpr std::uint64_t kOperationsPerByte = 8;
// Less is done at once, unless it would have to wait for others.
constexpr std::uint64_t kLeastWork = 2048;
// A batch goes to the host's threads when it has this much work, or this many jobs.
constexpr std::uint64_t kBatchWork = 2U << 20U;
constexpr std::size_t kBatchJobs = 64;
constexpr std::size_t kMostBatches = 64;   // in one queue
constexpr std::size_t kMostRanges = 8;     // of GM that it reads
constexpr std::size_t kMostWrites = 1024;  // stretches of GM
// Calls of vector functions keep their values and their shapes alive. Beyond this, all queues are settled.
constexpr std::size_t kMostHeldBytes = 64U << 20U;
constexpr std::size_t kShapeBytesPerRecord = 128;

std::uint64_t work_of(const isa::Ticket& ticket) {
    const isa::Work& work = ticket.description.work;
    return ticket.definition->engine == isa::Engine::Cube ? work.operations / kOperationsPerByte
                                                          : work.bytes + work.repeats * isa::kRegisterBytes;
}

std::uint64_t distance_between(isa::Interval a, isa::Interval b) {
    return a.begin > b.end ? a.begin - b.end : b.begin > a.end ? b.begin - a.end : 0;
}

}  // namespace

struct ByteQueues::Batch : execute::Batch {
    std::uint64_t work = 0;
    std::uint64_t number = 0;  // in its chain of the pool
};

class ByteQueues::Queue final : public memory::Leases::Holder {
public:
    Queue(ByteQueues& owner, std::uint32_t core) : owner_(owner), core_(core) {}

    bool empty() const { return !open_ && submitted_.empty(); }

    void add(const isa::Ticket& ticket, execute::Batch::Extras extras, const execute::Bases& bases,
             const LeasesBySpace& leases) {
        for (const isa::Access& access : ticket.description.accesses) {
            memory::Leases& memory = *leases[index_of(access.space)];
            if (access.space != Space::GM) {
                memory.put_off(*this);
            } else if (const isa::Interval hull = access.region.hull(); !hull.empty()) {
                owner_.pending_writes_.settle_others(hull, this);
                access.writes() ? owe(memory, hull) : lease(memory, hull);
            }
        }
        if (!open_) {
            open_ = take_batch();
        }
        open_->add(ticket.instruction, ticket.description, extras, bases);
        open_->work += work_of(ticket);
        if (writes_.size() >= kMostWrites) {
            settle();
        } else if (open_->size() >= kBatchJobs || open_->work >= kBatchWork) {
            submit();
        }
    }

    void settle() override {
        if (!submitted_.empty()) {
            wait_for(submitted_.back()->number);
        }
        if (open_) {
            open_->run(owner_.spec_);
            owner_.spare_.push_back(std::move(open_));
        }
        if (gm_ != nullptr) {
            gm_->release(slot_);
            reads_.clear();
        }
        for (const isa::Interval bytes : writes_) {
            owner_.pending_writes_.remove(bytes);
        }
        writes_.clear();
    }

private:
    std::unique_ptr<Batch> take_batch() {
        if (owner_.spare_.empty()) {
            return std::make_unique<Batch>();
        }
        std::unique_ptr<Batch> batch = std::move(owner_.spare_.back());
        owner_.spare_.pop_back();
        batch->work = 0;
        return batch;
    }

    void submit() {
        Batch& batch = *submitted_.emplace_back(std::move(open_));
        batch.number = owner_.pool_.submit(core_, [&batch, &spec = owner_.spec_] { batch.run(spec); });
        if (submitted_.size() == kMostBatches) {
            wait_for(submitted_[kMostBatches / 2]->number);
        }
    }

    void wait_for(std::uint64_t number) {
        owner_.pool_.wait(core_, number);
        for (; !submitted_.empty() && submitted_.front()->number <= number; submitted_.pop_front()) {
            owner_.spare_.push_back(std::move(submitted_.front()));
        }
    }

    void owe(memory::Leases& gm, isa::Interval bytes) {
        gm.put_off(owner_.pending_writes_);
        owner_.pending_writes_.add(bytes, *this);
        if (!writes_.empty() && distance_between(writes_.back(), bytes) == 0) {
            writes_.back().include(bytes);
        } else {
            writes_.push_back(bytes);
        }
    }

    // A few ranges stand for all that the queue has yet to read of GM.
    void lease(memory::Leases& gm, isa::Interval bytes) {
        if (gm_ == nullptr) {
            gm_ = &gm;
            slot_ = gm.enrol(*this);
        }
        gm.extend(slot_, bytes);
        const auto nearest = std::min_element(reads_.begin(), reads_.end(), [&](isa::Interval a, isa::Interval b) {
            return distance_between(a, bytes) < distance_between(b, bytes);
        });
        if (nearest != reads_.end() &&
            (reads_.size() == kMostRanges || distance_between(*nearest, bytes) <= bytes.end - bytes.begin)) {
            nearest->include(bytes);
        } else {
            reads_.push_back(bytes);
        }
    }

    void bytes_will_change(const memory::Leases& /*leases*/, const isa::Region& region,
                           std::uint64_t /*serial*/) override {
        if (std::any_of(reads_.begin(), reads_.end(),
                        [&](isa::Interval read) { return read.overlaps(region.hull()); })) {
            settle();
        }
    }

    ByteQueues& owner_;
    const std::uint32_t core_;
    std::unique_ptr<Batch> open_;
    std::deque<std::unique_ptr<Batch>> submitted_;
    memory::Leases* gm_ = nullptr;
    std::size_t slot_ = 0;
    boost::container::static_vector<isa::Interval, kMostRanges> reads_;
    std::vector<isa::Interval> writes_;
};

ByteQueues::ByteQueues(const ChipSpec& spec, unsigned threads) : spec_(spec), pool_(threads, spec.core_count()) {
    const bool joined = spec.path(Space::L0C, Space::UB).pipe != Pipe::None;
    for (std::uint32_t core = 0; core < spec.core_count(); ++core) {
        if (!joined || spec.is_standalone(core) || core % spec.cores_per_group() == 0) {
            queues_.push_back(std::make_unique<Queue>(*this, core));
        }
        by_core_.push_back(queues_.back().get());
    }
}

ByteQueues::~ByteQueues() = default;

DataPolicy::Choice ByteQueues::choose(const isa::Ticket& ticket) {
    const isa::Description& description = ticket.description;
    const auto is_atomic = [](const isa::Access& access) { return access.kind == isa::AccessKind::Atomic; };
    const bool waits = (work_of(ticket) >= kLeastWork || !queue_of(ticket).empty()) &&
                       description.data_dependent == Space::None &&
                       std::none_of(description.accesses.begin(), description.accesses.end(), is_atomic);
    return waits ? Choice::PutOff : Choice::Execute;
}

void ByteQueues::put_off(const isa::Ticket& ticket, execute::Batch::Extras extras, const execute::Bases& bases,
                         const LeasesBySpace& leases) {
    queue_of(ticket).add(ticket, extras, bases, leases);
    if (const execute::MicroCall* call = extras.call) {
        held_bytes_ += call->values.size() * sizeof(execute::MicroValue);
        if (held_programs_.insert(call->program.get()).second) {
            held_bytes_ += call->program->records().size() * kShapeBytesPerRecord;
        }
        if (held_bytes_ > kMostHeldBytes) {
            settle_all();
        }
    }
}

void ByteQueues::settle_all() {
    for (const std::unique_ptr<Queue>& queue : queues_) {
        queue->settle();
    }
    held_programs_.clear();
    held_bytes_ = 0;
}

}  // namespace ascsim::core
