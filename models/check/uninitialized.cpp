#include "models/check/uninitialized.h"

#include <limits>

#include "models/check/touch.h"
#include "models/isa/reserve.h"

namespace ascsim::check {
namespace {

constexpr Label unwritten_in(Space memory) { return static_cast<Label>(1 + index_of(memory)); }

std::string describe(const Use& use, const char* verb) {
    return describe_actor(use.name, use.pipe) + " " + verb + " " +
           (use.space == Space::None ? "lanes" : describe_bytes(use.space, use.bytes));
}

const char* how_to_write(Space memory) {
    switch (memory) {
        case Space::GM:
            return "write that memory first, with aclrtMemset, aclrtMemcpy or a kernel, or read only what was written";
        case Space::L0C:
            return "set cmatrixInitVal in the first Mmad of each result, and copy out only what an Mmad has written";
        case Space::L1:
            return "copy all of the tile into L1, or clear the rest with Fill first";
        case Space::L0A:
        case Space::L0B:
        case Space::L0AScale:
        case Space::L0BScale:
            return "load all that the Mmad reads with LoadData, or lower its m, n or k";
        case Space::BT:
        case Space::FB:
            return "copy a value for every column into that buffer first";
        case Space::SSBuffer:
            return "store the value before it is loaded";
        default:
            return "write those bytes first, for example with Duplicate, or leave them out of the result";
    }
}

}  // namespace

Uninitialized::Uninitialized(const ChipSpec& spec, isa::FaultLog& faults)
    : spec_(spec), faults_(faults), flow_(spec, *this), cores_(spec.core_count()), origins_(1 + kSpaces) {
    for (std::size_t space = 0; space < kSpaces; ++space) {
        origins_[1 + space].memory = static_cast<Space>(space);
    }
}

Label Uninitialized::initial(Space space) const { return space == Space::SPR ? kClean : unwritten_in(space); }

Label Uninitialized::label_of(Origin::Kind kind, Space memory, const Use& use) {
    constexpr std::size_t kLast = std::numeric_limits<Label>::max();
    const auto [entry, added] =
        labels_.try_emplace({use.issuer.source, kind, memory}, static_cast<Label>(std::min(origins_.size(), kLast)));
    if (entry->second == origins_.size()) {
        origins_.emplace_back().excused = true;
    }
    Origin& origin = origins_[entry->second];
    const std::uint64_t launch = cores_[use.issuer.core].launch;
    if (origin.excused || origin.launch != launch) {
        origin = {kind, memory, use, origin.store, launch, false};
    }
    return entry->second;
}

Label Uninitialized::computed(const Use& use, Label label) {
    const Origin& origin = origins_[label];
    const auto kind = use.space == Space::GM ? Origin::Kind::Accumulated : Origin::Kind::Computed;
    return origin.kind > Origin::Kind::Copied ? label : label_of(kind, origin.memory, use);
}

void Uninitialized::loaded(const Use& use, Label label, bool whole) {
    const Origin& origin = origins_[label];
    const std::uint64_t launch = cores_[use.issuer.core].launch;
    if (origin.excused) {
        return;
    }
    if (origin.kind > Origin::Kind::Copied) {
        defer(launch, explain(label, isa::Fault::Note{use.issuer.source, describe(use, "reads")}));
    } else if (whole) {
        // A load of which a part was written is taken for a struct with padding.
        isa::Fault fault{isa::Rule::Uninitialized, use.issuer, describe(use, "reads") + ", which nothing has written",
                         how_to_write(origin.memory)};
        if (origin.memory != memory_of(use.space)) {
            fault.message += std::string(" but a copy from never-written ") + name_of(origin.memory);
        }
        defer(launch, std::move(fault));
    }
}

Label Uninitialized::stored(const Use& use, Label label, bool padding) {
    if (const Origin& origin = origins_[label]; origin.kind <= Origin::Kind::Copied) {
        if (padding || origin.excused) {
            return origin.excused ? kClean : unwritten_in(origin.memory);
        }
        label = label_of(Origin::Kind::Copied, origin.memory, use);
    }
    origins_[label].store = use;
    if (allocations_.empty()) {
        // A chip that is used as a library may have its GM read at any time.
        defer(cores_[use.issuer.core].launch, explain(label, std::nullopt));
    }
    note_stored(use.bytes.begin, label);
    return label;
}

isa::Fault Uninitialized::explain(Label label, std::optional<isa::Fault::Note> end) const {
    const Origin& origin = origins_[label];
    const std::string memory = name_of(origin.memory);
    isa::Fault fault{isa::Rule::Uninitialized, origin.use.issuer, {}, how_to_write(origin.memory)};
    if (origin.kind == Origin::Kind::Overwritten) {
        fault.rule = isa::Rule::Capacity;
        fault.message =
            describe(origin.use, "overwrites") + " in the reserve, where the kernel has data that it still needs";
        fault.fix = "keep the kernel's tensors within the first " +
                    std::to_string(isa::usable_bytes(spec_, Space::UB, {})) + " bytes of UB";
    } else if (origin.kind == Origin::Kind::Copied) {
        fault.message = describe(origin.use, "writes") + ", but nothing has written its source in " + memory;
    } else if (origin.kind == Origin::Kind::Accumulated) {
        fault.message = describe(origin.use, "accumulates into") +
                        (origin.memory == Space::GM ? ", but nothing has written that memory or the source"
                                                    : ", but nothing has written its source in " + memory);
    } else {
        fault.message =
            describe(origin.use, "reads") +
            (memory_of(origin.use.space) == origin.memory ? ", which nothing has written"
                                                          : " from " + memory + " that nothing has written") +
            ", and its result is used";
    }
    if (origin.store.space == Space::GM && origin.store.issuer.source != origin.use.issuer.source) {
        fault.related.push_back({origin.store.issuer.source, describe(origin.store, "writes")});
    }
    if (end) {
        fault.related.push_back(std::move(*end));
    }
    return fault;
}

void Uninitialized::defer(std::uint64_t launch, isa::Fault fault) {
    for (auto& [known_launch, known] : pending_) {
        if (known_launch == launch && known.issuer.source == fault.issuer.source) {
            ++known.count;
            return;
        }
    }
    pending_.emplace_back(launch, std::move(fault));
}

void Uninitialized::allocated(isa::Interval bytes, isa::Interval unwritten) {
    // The buffers of a SystemcHost may lie closer together than aclrtMalloc's.
    const auto next = allocations_.lower_bound(bytes.end);
    unwritten.end = next != allocations_.end() ? std::min(unwritten.end, next->first) : unwritten.end;
    allocations_[bytes.begin] = {bytes.end, unwritten.end};
    flow_.gm().assign(unwritten, unwritten_in(Space::GM));
}

std::map<std::uint64_t, Uninitialized::Allocation>::iterator Uninitialized::allocation_at(std::uint64_t address) {
    const auto next = allocations_.upper_bound(address);
    return next != allocations_.begin() && address < std::prev(next)->second.end ? std::prev(next) : allocations_.end();
}

void Uninitialized::note_stored(std::uint64_t address, Label label) {
    // Programs that only measure time often leave their inputs unwritten, and their results unread.
    const Origin& origin = origins_[label];
    const bool counts = origin.memory != Space::GM || origin.kind == Origin::Kind::Accumulated;
    const auto entry = counts ? allocation_at(address) : allocations_.end();
    if (entry != allocations_.end() && entry->second.labels == Allocation::Labels::None) {
        entry->second.labels = Allocation::Labels::Unread;
        ++unread_allocations_;
    }
}

void Uninitialized::note_read(std::uint64_t address) {
    const auto entry = unread_allocations_ != 0 ? allocation_at(address) : allocations_.end();
    if (entry != allocations_.end() && entry->second.labels == Allocation::Labels::Unread) {
        entry->second.labels = Allocation::Labels::Read;
        --unread_allocations_;
    }
}

void Uninitialized::collect_unread(std::uint64_t begin, const Allocation& allocation) {
    if (allocation.labels != Allocation::Labels::Unread) {
        return;
    }
    flow_.gm().for_each_stretch({begin, allocation.end}, [&](isa::Interval /*bytes*/, Label label) {
        if (origins_[label].kind != Origin::Kind::Unwritten &&
            std::find(unread_.begin(), unread_.end(), label) == unread_.end()) {
            unread_.push_back(label);
        }
    });
    note_read(begin);
}

void Uninitialized::freed(isa::Interval bytes) {
    if (const auto entry = allocations_.find(bytes.begin); entry != allocations_.end()) {
        collect_unread(entry->first, entry->second);
        flow_.gm().assign(isa::Interval{bytes.begin, entry->second.usable_end}, kClean);
        allocations_.erase(entry);
    }
}

void Uninitialized::host_copied(isa::Interval from, isa::Interval to) {
    std::vector<std::pair<isa::Interval, Label>> stretches;
    flow_.gm().for_each_stretch(from, [&](isa::Interval bytes, Label label) { stretches.emplace_back(bytes, label); });
    note_read(from.begin);
    flow_.gm().assign(to, kClean);
    for (const auto& [bytes, label] : stretches) {
        flow_.gm().assign(isa::Interval{bytes.begin - from.begin + to.begin, bytes.end - from.begin + to.begin}, label);
    }
}

void Uninitialized::host_read(isa::Interval bytes, const isa::Issuer& issuer) {
    sees_host_reads_ = true;
    note_read(bytes.begin);
    const auto allocation = allocation_at(bytes.begin);
    bytes.end = allocation != allocations_.end() ? std::min(bytes.end, allocation->second.end) : bytes.end;
    std::vector<Label> found;
    flow_.gm().for_each_stretch(bytes, [&](isa::Interval stretch, Label label) {
        // Bytes that no kernel has stored are the host's own affair.
        if (origins_[label].kind != Origin::Kind::Unwritten && !origins_[label].excused &&
            std::find(found.begin(), found.end(), label) == found.end()) {
            found.push_back(label);
            const isa::SourceId line = issuer.source != 0 ? issuer.source : origins_[label].store.issuer.source;
            faults_.report(explain(label, {{line, "the host reads " + describe_bytes(Space::GM, stretch) + " back"}}));
        }
    });
}

void Uninitialized::block_began(std::uint32_t core, const isa::Block& block) {
    cores_[core] = {block.launch, {}};
    flow_.block_began(core);
}

void Uninitialized::forget(std::uint32_t core, isa::Interval bytes) {
    flow_.memory(core, Space::UB)->assign(bytes, unwritten_in(Space::UB));
}

void Uninitialized::overwrite_scratch(const Use& call) {
    ShadowMemory& ub = *flow_.memory(call.issuer.core, Space::UB);
    if (ub.all(call.bytes)) {
        return;
    }
    std::vector<std::pair<isa::Interval, Label>> without_data;
    ub.for_each_stretch(call.bytes, [&](isa::Interval bytes, Label label) { without_data.emplace_back(bytes, label); });
    ub.assign(call.bytes, label_of(Origin::Kind::Overwritten, Space::UB, call));
    for (const auto& [bytes, label] : without_data) {
        ub.assign(bytes, label);
    }
}

void Uninitialized::number_claims(const isa::Ticket& ticket) {
    for (isa::Issuer& claim : cores_[ticket.issuer.core].claims) {
        claim.serial = claim.serial == 0 && ticket.pipe() == Pipe::V ? ticket.issuer.serial : claim.serial;
    }
}

void Uninitialized::apply_claims(const isa::Ticket& ticket) {
    std::vector<isa::Issuer>& claims = cores_[ticket.issuer.core].claims;
    for (; !claims.empty() && claims.front().serial == ticket.issuer.serial; claims.erase(claims.begin())) {
        isa::Description whole;
        isa::use_scratch(spec_, whole);
        overwrite_scratch({claims.front(), "the library call", Pipe::V, Space::UB, whole.scratch});
    }
}

void Uninitialized::finished(const isa::Ticket& ticket, const isa::Memories* memories) {
    if (const isa::Interval scratch = ticket.description.scratch; !scratch.empty()) {
        overwrite_scratch({ticket.issuer, ticket.definition->name, ticket.pipe(), Space::UB, scratch});
    }
    for (const isa::Access& access : ticket.description.accesses) {
        if (unread_allocations_ != 0 && access.space == Space::GM && !access.writes()) {
            note_read(access.region.base());
        }
    }
    flow_.follow(ticket, memories);
}

void Uninitialized::launch_ended(std::uint64_t launch, bool raced) {
    const auto ended = std::stable_partition(pending_.begin(), pending_.end(),
                                             [&](const auto& entry) { return entry.first != launch; });
    for (auto entry = ended; entry != pending_.end() && !raced; ++entry) {
        faults_.report(std::move(entry->second));
    }
    pending_.erase(ended, pending_.end());
    for (Origin& origin : origins_) {
        origin.excused |= raced && origin.kind != Origin::Kind::Unwritten && origin.launch == launch;
    }
}

void Uninitialized::run_ended() {
    for (const auto& [begin, allocation] : allocations_) {
        collect_unread(begin, allocation);
    }
    // What was only moved may be padding that nobody needs, unless the host reads GM in ways that are not seen.
    for (const Label label : unread_) {
        if (!origins_[label].excused && (origins_[label].kind != Origin::Kind::Copied || !sees_host_reads_)) {
            faults_.report(explain(label, std::nullopt));
        }
    }
    unread_.clear();
}

}  // namespace ascsim::check
