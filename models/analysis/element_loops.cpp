#include "models/analysis/element_loops.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/isa/families/scalar.h"

namespace ascsim::analysis {
namespace {

constexpr std::uint64_t kFewestAccesses = 64;  // of a line, in one block: fewer would not fill a vector
constexpr std::uint32_t kWidestGap = 8;        // lines between two accesses of one loop
constexpr double kBinding = 0.2;               // of the launch

bool is_element_access(const LineFigures& line) {
    return line.definition->opcode == isa::kScalarLoad || line.definition->opcode == isa::kScalarStore;
}

// A line that also gives work to another pipe is a library's call, or passes one value to a vector call.
bool issues_other_work(const LaunchFigures& figures, isa::SourceId source) {
    return std::any_of(figures.lines.begin(), figures.lines.end(), [&](const LineFigures& line) {
        return line.source == source && line.pipe != Pipe::S && line.definition != nullptr &&
               line.definition->engine != isa::Engine::Sync;
    });
}

// The lines on which the scalar unit touches memory often, in the order of the source.
std::vector<const LineFigures*> busy_lines(const LaunchFigures& figures) {
    std::vector<const LineFigures*> lines;
    for (const LineFigures& line : figures.lines) {
        if (line.source != 0 && line.definition != nullptr && line.definition->engine == isa::Engine::Scalar &&
            line.instructions >= kFewestAccesses && !issues_other_work(figures, line.source)) {
            lines.push_back(&line);
        }
    }
    const auto place = [](const LineFigures* line) {
        return std::tie(isa::source_line(line->source).file, isa::source_line(line->source).line);
    };
    std::sort(lines.begin(), lines.end(), [&](const auto* a, const auto* b) { return place(a) < place(b); });
    return lines;
}

bool are_near(const LineFigures& earlier, const LineFigures& later) {
    const isa::SourceLine& a = isa::source_line(earlier.source);
    const isa::SourceLine& b = isa::source_line(later.source);
    return a.file == b.file && b.line - a.line <= kWidestGap;
}

struct Loop {
    void add(const LineFigures& line, const LaunchFigures& figures) {
        Cycle own = 0;
        for (const PathStep& step : figures.path) {
            const bool is_own = step.source == line.source && step.pipe == Pipe::S && step.kind != PathStep::Kind::Sync;
            own += is_own ? step.cycles : 0;
        }
        if (own > costliest) {
            costliest = own;
            source = line.source;
        }
        cycles += own;
        busy += line.busy;
        accesses += line.instructions;
        // With cache control, atomics or volatile accesses, the loop talks to other cores.
        is_plain = is_plain && is_element_access(line);
    }

    isa::SourceId source = 0;
    Cycle costliest = 0;
    Cycle cycles = 0;  // on the critical path
    Cycle busy = 0;    // of all cores, as are the accesses
    std::uint64_t accesses = 0;
    bool is_plain = true;
};

// Blocks with little or nothing to do would hide the loop in a mean, so the critical path says how long it is.
bool is_long(const Loop& loop, std::uint64_t blocks_per_core) {
    return static_cast<double>(loop.accesses) * static_cast<double>(loop.cycles) >=
           static_cast<double>(loop.busy) * static_cast<double>(kFewestAccesses * blocks_per_core);
}

}  // namespace

std::vector<Advice> advise_on_element_loops(const LaunchFigures& figures) {
    std::vector<Loop> loops;
    const LineFigures* previous = nullptr;
    for (const LineFigures* line : busy_lines(figures)) {
        if (previous == nullptr || !are_near(*previous, *line)) {
            loops.emplace_back();
        }
        loops.back().add(*line, figures);
        previous = line;
    }
    std::uint64_t blocks_per_core = 1;
    for (const CoreFigures& core : figures.cores) {
        blocks_per_core = std::max<std::uint64_t>(blocks_per_core, core.blocks);
    }
    std::vector<Advice> advice;
    for (const Loop& loop : loops) {
        if (loop.is_plain && static_cast<double>(loop.cycles) >= kBinding * static_cast<double>(figures.cycles()) &&
            is_long(loop, blocks_per_core)) {
            advice.push_back(
                {"scalar-loop", loop.source, loop.cycles,
                 fmt::format(
                     "this loop is bound by scalar element accesses: it makes {} of them, at {:.0f} cycles each",
                     loop.accesses, static_cast<double>(loop.busy) / static_cast<double>(loop.accesses)),
                 "work on whole tiles: copy with DataCopy, compute with vector calls, and index with Gather"});
        }
    }
    return advice;
}

}  // namespace ascsim::analysis
