#include "models/analysis/advice.h"

#include <algorithm>
#include <cmath>

#include "models/analysis/element_loops.h"
#include "models/analysis/source_text.h"
#include "models/isa/families/sync.h"
#include "models/spec/text.h"

namespace ascsim::analysis {
namespace {

using Kind = PathStep::Kind;

constexpr double kWasteful = 0.3;        // of a transfer's time on its link
constexpr double kNeverTogether = 0.05;  // of the less busy pipe's time
constexpr double kUneven = 1.15;         // the busiest core's work, over the mean

double real(std::uint64_t number) { return static_cast<double>(number); }
std::string whole(double number) { return std::to_string(std::llround(number)); }
std::string event_of(Pipe from, Pipe to) { return std::string("HardEvent::") + name_of(from) + "_" + name_of(to); }

// How the scalar unit can do without a wait for this pipe.
std::string without_scalar_wait(Pipe signaller) {
    switch (signaller) {
        case Pipe::V:
            return "leave the value in UB, where vector calls and copies can take it, or read all the values after the "
                   "loop";
        case Pipe::MTE2:
            return "copy all the values in before the loop";
        default:
            return "let the scalar unit work in a buffer of its own, and copy that out once after the loop";
    }
}

class Adviser {
public:
    Adviser(const LaunchFigures& figures, const Bound& bound, const ChipSpec& spec) : figures_(figures), spec_(spec) {
        double launch = 0;
        for (const PathStep& step : figures.path) {
            launch += step.kind == Kind::Launch ? real(step.cycles) : 0;
        }
        in_blocks_ = real(figures.cycles()) - launch;
        const auto shared =
            std::find_if(bound.limits.begin(), bound.limits.end(), [](const Limit& limit) { return limit.shared; });
        above_memory_ = in_blocks_ - real(shared->cycles);
        above_all_ = in_blocks_ - real(bound.limits[0].cycles);
    }

    std::vector<Advice> run() {
        for (const SyncVerdict& verdict : figures_.suspects) {
            check_sync(verdict);
        }
        for (const FenceVerdict& verdict : figures_.fences) {
            check_fence(verdict);
        }
        for (const WarpVerdict& verdict : figures_.warps) {
            check_warps(verdict);
        }
        for (const BankVerdict& verdict : figures_.banks) {
            check_banks(verdict);
        }
        for (const LineFigures& line : figures_.lines) {
            check_transfer(line);
        }
        for (const WaitFigures& wait : figures_.waits) {
            const bool judged = std::any_of(figures_.suspects.begin(), figures_.suspects.end(),
                                            [&](const SyncVerdict& verdict) { return verdict.source == wait.source; });
            if (wait.pipe == Pipe::S && !judged && (wait.automatic || names_synchronisation(wait.source))) {
                check_scalar_wait(wait.source, wait.signaller, wait.stalls);
            }
        }
        for (Advice& item : advise_on_element_loops(figures_)) {
            add(item.kind, item.source, std::min(real(item.cycles), above_memory_), std::move(item.message),
                std::move(item.fix));
        }
        check_overlap();
        check_balance();
        std::stable_sort(advice_.begin(), advice_.end(),
                         [](const Advice& a, const Advice& b) { return a.cycles > b.cycles; });
        return std::move(advice_);
    }

private:
    void add(const char* kind, isa::SourceId source, double cycles, std::string message, std::string fix) {
        if (source != 0 && cycles >= kWorthTelling * real(figures_.cycles())) {
            advice_.push_back({kind, source, static_cast<Cycle>(cycles), std::move(message), std::move(fix)});
        }
    }

    template <typename Select>
    PathStep on_path(Select select) const {
        PathStep sum;
        for (const PathStep& step : figures_.path) {
            if (select(step)) {
                sum.source = sum.source != 0 ? sum.source : step.source;
                sum.cycles += step.cycles;
                sum.held += step.held;
            }
        }
        return sum;
    }

    PathStep on_path(isa::SourceId source, Pipe pipe, Kind kind) const {
        return on_path(
            [&](const PathStep& step) { return step.source == source && step.pipe == pipe && step.kind == kind; });
    }

    // The part of `wasted`, out of all the line's busy cycles, that lies on the critical path.
    double cost_of(const LineFigures& line, double wasted) const {
        const double share = std::min(1.0, wasted / real(std::max<Cycle>(1, line.busy)));
        return std::min(above_memory_, share * real(on_path(line.source, line.pipe, Kind::Instruction).cycles));
    }

    void check_sync(const SyncVerdict& verdict) {
        const double cost = std::min(real(on_path(verdict.source, verdict.to, Kind::Sync).held), above_all_);
        if (verdict.opcode == isa::kWaitFlag) {
            add("needless-flag", verdict.source, cost,
                "WaitFlag<" + event_of(verdict.from, verdict.to) + "> orders no accesses that need it",
                "remove it, with its SetFlag at line " + std::to_string(isa::source_line(verdict.set_source).line));
            return;
        }
        const std::string name =
            std::string("PipeBarrier<PIPE_") + (verdict.opcode == isa::kBarrierAll ? "ALL" : name_of(verdict.to)) + ">";
        if (verdict.pairs == 0) {
            add("needless-barrier", verdict.source, cost, name + " orders no accesses that need it", "remove it");
            return;
        }
        std::vector<std::string> orders;
        std::vector<std::string> calls;
        for (std::size_t pair = 0; pair < kPipes * kPipes; ++pair) {
            const auto from = static_cast<Pipe>(pair / kPipes);
            const auto to = static_cast<Pipe>(pair % kPipes);
            if (((verdict.pairs >> pair) & 1U) != 0) {
                if (to == Pipe::S && from != Pipe::S) {
                    // A flag would stop the scalar unit just as long.
                    return check_scalar_wait(verdict.source, from,
                                             figures_.line(verdict.source, Pipe::S)->instructions);
                }
                orders.push_back(std::string(name_of(to)) + " after " + name_of(from));
                calls.push_back(from == to ? std::string("PipeBarrier<PIPE_") + name_of(to) + ">"
                                           : "SetFlag and WaitFlag<" + event_of(from, to) + ">");
            }
        }
        add("wide-barrier", verdict.source, cost, name + " stops every pipe, but only orders " + join(orders, " and "),
            "replace it with " + join(calls, ", and "));
    }

    void check_fence(const FenceVerdict& verdict) {
        const LineFigures* function = figures_.line(verdict.function, Pipe::V);
        const double cost = function != nullptr ? cost_of(*function, real(verdict.held)) : 0;
        if (verdict.needed.empty()) {
            add("needless-local-mem-bar", verdict.source, cost, "LocalMemBar orders no accesses that need it",
                "remove it");
        } else {
            add("wide-local-mem-bar", verdict.source, cost, "LocalMemBar holds back more accesses than it needs to",
                "replace it with " + verdict.needed);
        }
    }

    void check_banks(const BankVerdict& verdict) {
        const LineFigures& line = *figures_.line(verdict.source, verdict.pipe);
        add("bank-conflict", line.source, cost_of(line, real(verdict.saved)),
            std::string(line.definition->name) + " loses " + whole(100 * real(line.bank) / real(line.busy)) +
                "% of its time to bank conflicts",
            verdict.fix);
    }

    void check_warps(const WarpVerdict& verdict) {
        const LineFigures* line = figures_.line(verdict.function, Pipe::V);
        if (line == nullptr || line->busy == 0) {
            return;
        }
        const double cycles = cost_of(*line, std::min(verdict.lost, real(line->busy)));
        const std::string degree = whole(verdict.degrees / real(verdict.steps));
        switch (verdict.kind) {
            case WarpVerdict::Kind::Uncoalesced:
                add("uncoalesced", verdict.source, cycles,
                    "a warp's access here spreads over " + degree + " lines of GM",
                    "let neighbouring threads take neighbouring elements, or rearrange the data in UB");
                break;
            case WarpVerdict::Kind::BankConflict:
                add("bank-conflict", verdict.source, cycles, "a warp's lanes take " + degree + " turns in UB's banks",
                    "pad each row by 8 bytes, or let neighbouring threads take neighbouring elements");
                break;
            case WarpVerdict::Kind::Divergence:
                add("divergence", verdict.source, cycles,
                    "after this branch a warp runs with " + degree + " of its 32 lanes",
                    "give the threads of a warp the same branch and equally long loops, or share a long loop among "
                    "them");
                break;
            case WarpVerdict::Kind::Contention:
                add("contended-atomic", verdict.source, cycles, "atomics here wait for each other",
                    "combine a warp's values with asc_reduce_add, or a block's in UB, and let one thread update GM");
                break;
        }
    }

    void check_transfer(const LineFigures& line) {
        if (line.gm_runs < 2) {
            return;
        }
        const std::string name = line.definition->name;
        const std::string segment = std::to_string(spec_.dma.segment_bytes);
        const double total = line.link_cycles + line.short_cycles + line.misaligned_cycles;
        std::uint64_t blocks = 0;
        for (const CoreFigures& core : figures_.cores) {
            blocks += core.pipes[index_of(line.pipe)].bytes != 0 ? core.blocks : 0;
        }
        // A block's only run has nothing to be merged with.
        if (line.short_cycles >= kWasteful * total && line.gm_runs >= 2 * blocks) {
            add("short-transfer", line.source, cost_of(line, line.short_cycles / total * real(line.busy)),
                name + " moves GM in runs of " + whole(real(line.gm_bytes) / real(line.gm_runs)) + " bytes, " +
                    whole(real(line.gm_bytes) / real(line.instructions)) + " bytes per call, and uses " +
                    whole(100 * line.link_cycles / total) + "% of its link",
                line.gm_bytes >= line.gm_runs * spec_.dma.segment_bytes
                    ? "move more per call, since each call takes time to start"
                    : "move more per call, in contiguous runs of at least " + segment + " bytes");
        }
        if (line.misaligned_cycles >= kWasteful / 2 * total) {
            add("misaligned-transfer", line.source, cost_of(line, line.misaligned_cycles / total * real(line.busy)),
                name + " has runs that straddle " + segment + "-byte boundaries in GM, which takes " +
                    whole(100 * line.misaligned_cycles / total) + "% of its time on the link",
                "make its GM offset and row pitch multiples of " + segment + " bytes");
        }
    }

    std::uint64_t blocks_using(Pipe pipe) const {
        std::uint64_t blocks = 0;
        for (const CoreFigures& core : figures_.cores) {
            blocks += core.pipes[index_of(pipe)].busy() != 0 ? core.blocks : 0;
        }
        return blocks;
    }

    void check_scalar_wait(isa::SourceId source, Pipe signaller, std::uint64_t count) {
        if (count >= 2 * blocks_using(signaller)) {
            add("scalar-wait", source, std::min(real(on_path(source, Pipe::S, Kind::Sync).held), above_all_),
                std::string("the scalar unit waits here for ") + name_of(signaller) +
                    " in every turn, and gives no pipe its next work meanwhile",
                without_scalar_wait(signaller));
        }
    }

    // Where the earlier of two pipes waits longest in a loop for a buffer to come free.
    const WaitFigures* wait_for_buffer(Pipe first, Pipe second) const {
        const WaitFigures* longest = nullptr;
        Cycle most = 0;
        for (const WaitFigures& wait : figures_.waits) {
            const LineFigures* line = figures_.line(wait.source, wait.pipe);
            // A line that also holds data instructions is a library call.
            if ((wait.pipe != first && wait.pipe != second) || !wait.follows_later_stage() || wait.read_backs != 0 ||
                line == nullptr || line->definition->engine != isa::Engine::Sync ||
                line->instructions < 2 * blocks_using(wait.pipe)) {
                continue;
            }
            if (const Cycle held = on_path(wait.source, wait.pipe, Kind::Sync).held; held > most) {
                most = held;
                longest = &wait;
            }
        }
        return longest;
    }

    void check_overlap() {
        std::array<double, kPipes> critical{};
        for (const PathStep& step : figures_.path) {
            critical[index_of(step.pipe)] += step.kind == Kind::Instruction ? real(step.cycles) : 0;
        }
        double best = 0;
        std::pair<Pipe, Pipe> pipes;
        for (std::size_t a = 1; a < kPipes; ++a) {
            for (std::size_t b = a + 1; b < kPipes; ++b) {
                double together = 0;
                double possible = 0;
                for (const CoreFigures& core : figures_.cores) {
                    together += real(core.together[a][b]);
                    possible += real(std::min(core.pipes[a].busy(), core.pipes[b].busy()));
                }
                if (together < kNeverTogether * possible && std::min(critical[a], critical[b]) > best) {
                    best = std::min(critical[a], critical[b]);
                    pipes = {static_cast<Pipe>(a), static_cast<Pipe>(b)};
                }
            }
        }
        const WaitFigures* wait =
            best >= kWorthTelling * real(figures_.cycles()) ? wait_for_buffer(pipes.first, pipes.second) : nullptr;
        if (wait == nullptr) {
            return;
        }
        const double cost =
            std::min(std::max(best, real(on_path(wait->source, wait->pipe, Kind::Sync).held)), above_all_);
        const std::string apart =
            std::string(name_of(pipes.first)) + " and " + name_of(pipes.second) + " never work at the same time";
        if (wait->refills != 0) {
            add("no-overlap", wait->source, cost, apart,
                "use two buffers in turn, so that one pipe can go on to the next tile while the other has this one");
        } else if (wait->changes != 0 && names_synchronisation(wait->source)) {
            add("early-wait", wait->source, cost,
                apart + ": the buffers take turns, but " + name_of(wait->pipe) + " waits here for the one just used",
                "give each buffer its own event ID, and wait only for the buffer that is filled next");
        }
    }

    void check_balance() {
        const isa::SourceId source =
            on_path([](const PathStep& step) { return step.kind != Kind::Launch && step.source != 0; }).source;
        const isa::KernelShape shape = figures_.launch.shape;
        const std::uint64_t slots = spec_.is_split() && shape.cubes == 0
                                        ? spec_.chip.cores * spec_.chip.vector_cores_per_core
                                        : spec_.chip.cores + (shape.standalone ? spec_.standalone_cores() : 0);
        // A core's work is its busiest pipe's, without the waits for memory that it shares with the others.
        std::vector<double> work;
        for (std::uint32_t core = 0; core < figures_.cores.size(); ++core) {
            if (figures_.cores[core].blocks == 0) {
                continue;
            }
            if (!shape.mixed() || core % spec_.cores_per_group() == 0) {
                work.push_back(0);
            }
            for (const PipeFigures& pipe : figures_.cores[core].pipes) {
                work.back() = std::max(work.back(), real(pipe.busy() - pipe.in(State::Memory)));
            }
        }
        double mean = 0;
        for (const double cycles : work) {
            mean += cycles / real(work.size());
        }
        const double most = *std::max_element(work.begin(), work.end());
        const std::string blocks = std::to_string(figures_.launch.blocks);
        if (most > kUneven * mean) {
            add("uneven-blocks", source, std::min(above_memory_, in_blocks_ * (1 - mean / most)),
                "the busiest core has " + whole(100 * (most / mean - 1)) + "% more work than the mean of the " +
                    std::to_string(work.size()) + " that run",
                figures_.launch.blocks > slots && figures_.launch.blocks % slots != 0
                    ? "launch a multiple of " + std::to_string(slots) + " blocks, not " + blocks
                    : "give the blocks equal shares; smaller tiles divide more evenly");
        }
        // Each further block costs time to dispatch, so a short kernel gains nothing.
        const double dispatch = real(spec_.launch.startup_cycles + slots * spec_.launch.block_interval_cycles);
        if (2 * work.size() <= slots && most > 2 * dispatch) {
            add("idle-cores", source, std::min(above_memory_, in_blocks_ * (1 - real(work.size()) / real(slots))),
                "the launch uses " + blocks + " of " + std::to_string(slots) + " cores",
                "divide the work among " + std::to_string(slots) + " blocks");
        }
    }

    const LaunchFigures& figures_;
    const ChipSpec& spec_;
    double in_blocks_ = 0;
    double above_memory_ = 0;  // what L2 and HBM leave to gain
    double above_all_ = 0;     // what better overlap can gain
    std::vector<Advice> advice_;
};

}  // namespace

std::vector<Advice> advise(const LaunchFigures& figures, const Bound& bound, const ChipSpec& spec) {
    return figures.complete ? Adviser(figures, bound, spec).run() : std::vector<Advice>{};
}

}  // namespace ascsim::analysis
