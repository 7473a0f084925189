#include "models/core/data_path.h"

#include "models/execute/prefetch.h"

namespace ascsim::core {
namespace {

// Under unit flags the producer runs just ahead of the reader, block by block, so its bytes are the ones to read.
// The next producer may also finish before the reader does, and its bytes are not.
bool disturbs(const isa::Ticket& reader, const isa::Access& access, std::uint64_t writer) {
    return !access.writes() && ((access.flags & isa::Access::kUnitFlag) == 0 || writer > reader.issuer.serial);
}

}  // namespace

bool DataPath::ask_for(Space space) {
    if ((asked_ & bit_of(space)) != 0) {
        return false;
    }
    asked_ |= bit_of(space);
    memory::Transaction request;
    request.prepare(false, space, {}, nullptr, core_);
    tlm::tlm_dmi dmi;
    const bool whole = socket_->get_direct_mem_ptr(request.payload, dmi) && dmi.is_read_write_allowed() &&
                       dmi.get_start_address() == 0 && dmi.get_end_address() >= spec_.size_of(space) - 1;
    memory::Leases* leases = request.burst.response.leases;
    if (!whole || leases == nullptr) {
        return false;
    }
    granted_ |= bit_of(space);
    bases_[index_of(space)] = reinterpret_cast<std::uintptr_t>(dmi.get_dmi_ptr());
    leases_[index_of(space)] = leases;
    slots_[index_of(space)] = static_cast<std::uint32_t>(leases->enrol(*this));
    return true;
}

bool DataPath::reaches(const isa::Description& description) {
    return std::all_of(description.accesses.begin(), description.accesses.end(),
                       [&](const isa::Access& access) { return reaches(access.space); }) &&
           (description.data_dependent == Space::None || reaches(description.data_dependent));
}

void DataPath::begin(isa::Ticket& ticket, const execute::MicroCall* call) {
    for (const isa::Access& access : ticket.description.accesses) {
        if (!access.writes()) {
            leases_[index_of(access.space)]->extend(slots_[index_of(access.space)], access.region.hull());
            leased_ |= bit_of(access.space);
        }
    }
    jobs_.push_back({&ticket, {call}, nullptr});
}

void DataPath::bytes_will_change(const memory::Leases& leases, const isa::Region& region, std::uint64_t serial) {
    jobs_.for_each([&](Job& job) {
        for (const isa::Access& access : job.ticket->description.accesses) {
            if (!job.snapshot && disturbs(*job.ticket, access, serial) && leases_[index_of(access.space)] == &leases &&
                isa::find_overlap(access.region, region)) {
                take_snapshot(job);
            }
        }
    });
}

void DataPath::forget_grants() {
    asked_ = granted_ = leased_ = 0;
    leases_ = {};
}

std::uintptr_t DataPath::look_at(Space space) const {
    if (memory::Leases* leases = leases_[index_of(space)]) {
        leases->settle();
    }
    return bases_[index_of(space)];
}

bool DataPath::is_put_off() const {
    const Job& job = jobs_.front();
    return !job.snapshot && policy_ != nullptr && policy_->choose(*job.ticket) == DataPolicy::Choice::PutOff;
}

void DataPath::settle_memories(const isa::Description& description) const {
    for (const isa::Access& access : description.accesses) {
        leases_[index_of(access.space)]->settle(access.region.hull());
    }
    if (description.data_dependent != Space::None) {
        leases_[index_of(description.data_dependent)]->settle();
    }
}

void DataPath::take_snapshot(Job& job) {
    const isa::Description& description = job.ticket->description;
    settle_memories(description);
    job.snapshot = std::make_unique<Shadow>(description, spec_);
    const auto copy = [&](Space space, const isa::Region& region) {
        memory::copy_region(job.snapshot->bases()[index_of(space)], bases_[index_of(space)], region);
    };
    for (const isa::Access& access : description.accesses) {
        copy(access.space, access.region);
    }
    if (const Space space = description.data_dependent; space != Space::None) {
        copy(space, {0, spec_.size_of(space)});
    }
}

void DataPath::execute(Job& job) {
    isa::Ticket& ticket = *job.ticket;
    isa::Description& description = ticket.description;
    for (const isa::Access& access : description.accesses) {
        if (access.writes()) {
            leases_[index_of(access.space)]->before_write(access.region, this, ticket.issuer.serial);
        }
    }
    if (!job.snapshot) {
        const auto choice = job.extras.idle != nullptr ? DataPolicy::Choice::PutOff
                            : policy_ != nullptr       ? policy_->choose(ticket)
                                                       : DataPolicy::Choice::Execute;
        if (choice == DataPolicy::Choice::Execute) {
            settle_memories(description);
            for (const isa::Access& access : description.accesses) {
                execute::prefetch_operand(access, bases_);
            }
            execute::Context context(spec_, bases_, ticket.instruction, description, job.extras.call);
            execute::run(context);
        } else if (choice == DataPolicy::Choice::PutOff) {
            policy_->put_off(ticket, job.extras, bases_, leases_);
        }
        return;
    }
    settle_memories(description);
    job.snapshot->execute(spec_, ticket.instruction, description, job.extras.call);
    for (const isa::Access& access : description.accesses) {
        if (access.writes()) {
            const std::size_t space = index_of(access.space);
            memory::copy_region(bases_[space], job.snapshot->bases()[space], access.region,
                                access.kind == isa::AccessKind::Atomic ? ticket.instruction.mode : isa::Mode{});
        }
    }
}

void DataPath::end(const isa::Ticket& ticket) {
    if (!is_next(ticket)) {
        return;
    }
    execute(jobs_.front());
    jobs_.pop_front();
    for (; jobs_.empty() && leased_ != 0; leased_ &= leased_ - 1) {
        const auto space = static_cast<unsigned>(__builtin_ctz(leased_));
        leases_[space]->release(slots_[space]);
    }
}

void DataPath::end_all() {
    while (!jobs_.empty()) {
        end(*jobs_.front().ticket);
    }
}

}  // namespace ascsim::core
