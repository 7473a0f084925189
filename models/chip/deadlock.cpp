#include <map>

#include "models/chip/chip.h"
#include "models/isa/families/sync.h"
#include "models/isa/sync_caller.h"

namespace ascsim::chip {
namespace {

struct Stuck {
    isa::Issuer issuer;
    std::string what;
    std::string fix;
    int distance;  // how likely it only waits for another stuck issuer; the lowest is the cause
};

// Only a barrier among all blocks waits for those that have no core yet.
bool lacks_blocks(const isa::SyncRecord& wait, std::uint32_t blocks, std::uint32_t started) {
    return wait.opcode == isa::kCrossCoreWait && blocks > started &&
           (wait.site == nullptr || wait.site->in_library == 0);
}

// A wait that a queue, a barrier or a library has issued, and whose flag the user has never seen.
Stuck describe_implicit_wait(const isa::SyncRecord& wait, const std::string& caller) {
    const std::string waits = std::string(name_of(wait.pipe)) + " waits in " + caller;
    if (wait.opcode != isa::kCrossCoreWait) {
        return {wait.issuer, waits + " for a buffer",
                "take the IDs of your own flags and mutexes from AllocEventID and AllocMutexID, so that they take none "
                "of this call's",
                0};
    }
    return {
        wait.issuer, waits + " for other cores",
        wait.site->in_library != 0
            ? "let every core of the block make the library's calls up to End, and keep your own cross-core IDs "
              "clear of the library's"
            : "have every block call " + caller + " equally often: let a block without work skip the work, not return",
        1};
}

Stuck describe_wait(const isa::SyncRecord& wait, std::uint32_t blocks, std::uint32_t started) {
    const std::string barrier_fix = "a barrier needs all blocks at once: launch at most " + std::to_string(started);
    const std::string caller = isa::sync_caller(wait.site);
    if (!caller.empty()) {
        Stuck stuck = describe_implicit_wait(wait, caller);
        stuck.fix = lacks_blocks(wait, blocks, started) ? barrier_fix : stuck.fix;
        return stuck;
    }
    const isa::SyncParams& p = wait.params;
    const std::string pipe = name_of(wait.pipe);
    const std::string id = std::to_string(p.id);
    switch (wait.opcode) {
        case isa::kWaitFlag: {
            const std::string event = std::string(name_of(p.pipe)) + "_" + name_of(p.to);
            return {wait.issuer, pipe + " waits for flag " + event + " " + id,
                    "issue SetFlag<HardEvent::" + event + ">(" + id +
                        ") before this wait; a flag that means \"free\" is set once before the loop",
                    0};
        }
        case isa::kLock:
            return {wait.issuer, pipe + " waits for mutex " + id,
                    "unlock mutex " + id + " after each lock, on the same pipe", 0};
        default:
            return {wait.issuer, pipe + " waits for cross-core flag " + id,
                    lacks_blocks(wait, blocks, started)
                        ? barrier_fix
                        : "have every sender call CrossCoreSetFlag with ID " + id + " as often as this core waits",
                    1};
    }
}

Stuck describe_instruction(const isa::Ticket& ticket) {
    return {ticket.issuer,
            std::string(ticket.definition->name) + " (" + name_of(ticket.pipe()) + ") waits for L0C's unit flags",
            "give the last Mmad of a result and its Fixpipe unitFlag 3, over the same bytes", 0};
}

}  // namespace

isa::Fault explain_deadlock(const Chip& chip, const ChipSpec& spec, std::uint32_t blocks) {
    std::uint32_t started = 0;
    const auto stuck =
        std::find_if(chip.cores().begin(), chip.cores().end(), [](auto& core) { return core->scalar().busy(); });
    // Blocks that have returned count too: they did get a core.
    for (const auto& core : chip.cores()) {
        const isa::Block& block = core->scalar().block();
        if (stuck != chip.cores().end() && block.count != 0 && block.launch == (*stuck)->scalar().block().launch) {
            started = std::max(started, block.index + 1);
        }
    }
    std::vector<Stuck> all;
    for (const auto& core : chip.cores()) {
        // Within a core, everything else is behind the wait that was issued first.
        const std::size_t first = all.size();
        for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
            const core::PipeQueue* queue = core->queue(static_cast<Pipe>(pipe));
            if (const core::QueueEntry* entry = queue == nullptr ? nullptr : queue->obstacle()) {
                all.push_back(entry->command != nullptr ? describe_instruction(entry->command->ticket)
                                                        : describe_wait(entry->sync, blocks, started));
            }
        }
        std::sort(all.begin() + static_cast<std::ptrdiff_t>(first), all.end(),
                  [](const Stuck& a, const Stuck& b) { return a.issuer.serial < b.issuer.serial; });
        if (core->scalar().polling()) {
            all.push_back({core->scalar().issuer(), "S repeats a loop that nothing can end",
                           blocks > started
                               ? "polling needs all blocks at once: launch at most " + std::to_string(started)
                               : "have another core write the value, and invalidate the data cache before each read; "
                                 "if the loop is a barrier's or a library's, have every block make that call",
                           2});
        }
        for (std::size_t i = first + 1; i < all.size(); ++i) {
            all[i].distance = 3;
        }
    }
    std::stable_sort(all.begin(), all.end(), [](const Stuck& a, const Stuck& b) { return a.distance < b.distance; });
    if (all.empty()) {
        all.push_back({{}, "a unit never finished its instruction", "check the unit that replaces the model", 0});
    }

    isa::Fault fault{isa::Rule::Deadlock, all.front().issuer, "nothing can advance: " + all.front().what,
                     all.front().fix};
    fault.fatal = true;
    std::map<std::pair<isa::SourceId, std::string>, std::vector<const Stuck*>> groups;
    for (std::size_t i = 1; i < all.size(); ++i) {
        groups[{all[i].issuer.source, all[i].what}].push_back(&all[i]);
    }
    for (const auto& [key, members] : groups) {
        const isa::Issuer& issuer = members.front()->issuer;
        fault.related.push_back(
            {key.first, key.second + ", on block " + std::to_string(issuer.block) + " (" + spec.core_name(issuer.core) +
                            ")" + (members.size() > 1 ? " and " + std::to_string(members.size() - 1) + " more" : "")});
    }
    return fault;
}

}  // namespace ascsim::chip
