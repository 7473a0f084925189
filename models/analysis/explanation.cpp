#include "models/analysis/explanation.h"

#include <algorithm>
#include <boost/json/array.hpp>
#include <boost/json/value.hpp>
#include <cmath>
#include <numeric>
#include <optional>

#include "models/analysis/source_text.h"
#include "models/spec/text.h"

namespace ascsim::analysis {
namespace {

namespace json = boost::json;

constexpr std::size_t kShownSteps = 4;
constexpr std::size_t kShownAdvice = 5;
constexpr double kShownShare = 0.05;
constexpr double kJoulesPerPicojoule = 1e-12;
constexpr const char* kStepKinds[] = {"launch", "scalar", "instruction", "sync"};
constexpr std::pair<CoreKind, const char*> kCoreKinds[] = {
    {CoreKind::Cube, "cube"}, {CoreKind::Vector, "vector"}, {CoreKind::Coupled, "coupled"}};

// One pipe, summed over the cores that ran and have it.
struct PipeTotal : PipeFigures {
    PipeTotal(const LaunchFigures& figures, const ChipSpec& spec, Pipe pipe, std::optional<CoreKind> kind = {}) {
        for (std::uint32_t core = 0; core < figures.cores.size(); ++core) {
            const PipeFigures& part = figures.cores[core].pipes[index_of(pipe)];
            const bool present = std::any_of(part.states.begin(), part.states.end(), [](Cycle n) { return n != 0; });
            if (figures.cores[core].blocks == 0 || !present ||
                kind.value_or(spec.kind_of(core)) != spec.kind_of(core)) {
                continue;
            }
            ++cores;
            std::transform(states.begin(), states.end(), part.states.begin(), states.begin(), std::plus<>());
            instructions += part.instructions;
            bytes += part.bytes;
            operations += part.operations;
        }
    }
    double mean(Cycle total) const { return static_cast<double>(total) / static_cast<double>(cores); }

    std::uint64_t cores = 0;
};

json::object located(isa::SourceId source) {
    const isa::SourceLine& place = isa::source_line(source);
    json::object entry;
    entry["file"] = source == 0 ? "" : valid_utf8(place.file);
    entry["line"] = place.line;
    entry["excerpt"] = excerpt_of(source);
    return entry;
}

json::array lines_json(const LaunchFigures& figures) {
    std::vector<LineFigures> lines = figures.lines;
    const auto order = [](const LineFigures& line) {
        const isa::SourceLine& place = isa::source_line(line.source);
        return std::tie(place.file, place.line, line.pipe);
    };
    std::sort(lines.begin(), lines.end(), [&](const auto& a, const auto& b) { return order(a) < order(b); });
    json::array entries;
    for (const LineFigures& line : lines) {
        json::object entry = located(line.source);
        entry["pipe"] = name_of(line.pipe);
        entry["name"] = line.definition != nullptr ? line.definition->name : "scalar code";
        entry["instructions"] = line.instructions;
        entry["busy_cycles"] = line.busy;
        entry["bank_conflict_cycles"] = line.bank;
        entry["memory_cycles"] = line.memory;
        entry["stalled_cycles"] = line.stalled;
        entry["bytes"] = line.bytes;
        entry["energy_j"] = line.picojoules * kJoulesPerPicojoule;
        entries.push_back(std::move(entry));
    }
    return entries;
}

// What the critical path spends outside the kernel's code. Parts of no length are left out.
std::vector<std::pair<std::string, Cycle>> launch_parts(Cycle cycles, const LaunchFigures& figures,
                                                        const ChipSpec& spec) {
    std::vector<std::pair<std::string, Cycle>> parts;
    const auto take = [&](const char* name, Cycle most) {
        if (const Cycle taken = std::min(cycles, most); taken != 0) {
            parts.emplace_back(name, taken);
            cycles -= taken;
        }
    };
    take("dispatch", spec.launch.startup_cycles);
    take("mixed dispatch", figures.launch.shape.mixed() ? spec.launch.mixed_cycles : 0);
    take("first code and arguments", spec.scalar.start_cycles);
    take("waiting for earlier blocks", cycles);
    return parts;
}

std::string phrase_of(State state) {
    if (state >= State::Flag) {
        return std::string("waits for ") + name_of(static_cast<Pipe>(index_of(state) - index_of(State::Flag)));
    }
    std::string text = key_of(state);
    std::replace(text.begin(), text.end(), '_', ' ');
    return text;
}

std::string padded(std::string text, std::size_t width) {
    text.resize(std::max(width, text.size()), ' ');
    return text;
}

}  // namespace

Explanation::Explanation(const LaunchFigures& figures, const ChipSpec& spec)
    : figures_(figures), spec_(spec), bound_(bound_of(figures, spec)), advice_(advise(figures, bound_, spec)) {}

json::object Explanation::pipe_json(Pipe pipe) const {
    const PipeTotal total(figures_, spec_, pipe);
    json::object entry;
    if (total.cores == 0) {
        return entry;
    }
    entry["busy_cycles"] = total.busy() / total.cores;
    entry["cores"] = total.cores;
    entry["instructions"] = total.instructions;
    entry["bytes"] = total.bytes;
    entry["operations"] = total.operations;
    json::object kinds;
    for (const auto& [kind, key] : kCoreKinds) {
        if (const PipeTotal part(figures_, spec_, pipe, kind); part.cores != 0) {
            kinds[key] = {{"busy_cycles", part.busy() / part.cores},
                          {"unit_flag_cycles", part.in(State::UnitFlag) / part.cores}};
        }
    }
    entry["by_core_kind"] = std::move(kinds);
    json::object attribution;
    for (std::size_t state = 0; state < kStates; ++state) {
        if (total.states[state] != 0) {
            attribution[key_of(static_cast<State>(state))] = total.states[state];
        }
    }
    entry["attribution"] = std::move(attribution);
    return entry;
}

json::object Explanation::pipes_json() const {
    json::object pipes;
    for (std::size_t index = 0; index < kPipes; ++index) {
        if (json::object entry = pipe_json(static_cast<Pipe>(index)); !entry.empty()) {
            pipes[name_of(static_cast<Pipe>(index))] = std::move(entry);
        }
    }
    return pipes;
}

std::string Explanation::label_of(const PathStep& step) const {
    if (step.kind == PathStep::Kind::Launch || step.kind == PathStep::Kind::Scalar) {
        return step.kind == PathStep::Kind::Launch ? "launch" : "scalar code";
    }
    const LineFigures* line = figures_.line(step.source, step.pipe);
    const bool named = line != nullptr && line->definition != nullptr &&
                       (line->definition->engine == isa::Engine::Sync) == (step.kind == PathStep::Kind::Sync);
    return named ? line->definition->name : "synchronisation";
}

json::object Explanation::to_json(bool details) const {
    json::object launch;
    launch["kernel"] = valid_utf8(figures_.launch.kernel);
    launch["blocks"] = figures_.launch.blocks;
    launch["begin_cycle"] = figures_.launch.begin;
    launch["cycles"] = figures_.cycles();
    launch["time_us"] = spec_.microseconds(figures_.cycles());
    launch["complete"] = figures_.complete;
    std::uint64_t instructions = 0;
    for (const LineFigures& line : figures_.lines) {
        instructions += line.instructions;
    }
    launch["instructions"] = instructions;
    launch["pipes"] = pipes_json();
    json::object core_cycles;
    for (const auto& [kind, key] : kCoreKinds) {
        if (const PipeTotal scalar(figures_, spec_, Pipe::S, kind); scalar.cores != 0) {
            core_cycles[key] = (scalar.cores * figures_.cycles() - scalar.in(State::Idle)) / scalar.cores;
        }
    }
    launch["core_cycles"] = std::move(core_cycles);
    json::object energy;
    for (std::size_t part = 0; part < figures_.energy.size(); ++part) {
        energy[key_of(static_cast<EnergyPart>(part))] = figures_.energy[part] * kJoulesPerPicojoule;
    }
    launch["energy_j"] = std::accumulate(figures_.energy.begin(), figures_.energy.end(), 0.0) * kJoulesPerPicojoule;
    launch["energy_by_part_j"] = std::move(energy);
    launch["l2"] = {{"hits", figures_.l2_hits}, {"misses", figures_.l2_misses}, {"bytes", figures_.l2_bytes}};
    launch["hbm"] = {{"read_bytes", figures_.hbm_read_bytes}, {"write_bytes", figures_.hbm_write_bytes}};
    json::object limits;
    for (const Limit& limit : bound_.limits) {
        limits[limit.name] = limit.cycles;
    }
    launch["bound"] = {{"name", bound_.name}, {"fraction", bound_.fraction}, {"limits", std::move(limits)}};
    if (!details) {
        return launch;
    }
    json::array path;
    for (const PathStep& step : figures_.path) {
        if (step.cycles != 0) {
            json::object entry = located(step.source);
            entry["pipe"] = name_of(step.pipe);
            entry["kind"] = kStepKinds[index_of(step.kind)];
            entry["name"] = label_of(step);
            entry["cycles"] = step.cycles;
            if (step.kind == PathStep::Kind::Launch) {
                const auto parts = launch_parts(step.cycles, figures_, spec_);
                entry["parts"] = json::object(parts.begin(), parts.end());
            }
            path.push_back(std::move(entry));
        }
    }
    launch["critical_path"] = std::move(path);
    json::array advice;
    for (const Advice& item : advice_) {
        json::object entry = located(item.source);
        entry["kind"] = item.kind;
        entry["cycles"] = item.cycles;
        entry["message"] = item.message;
        entry["fix"] = item.fix;
        advice.push_back(std::move(entry));
    }
    launch["advice"] = std::move(advice);
    launch["lines"] = lines_json(figures_);
    return launch;
}

std::string Explanation::percent(double cycles) const {
    return std::to_string(std::lround(100 * cycles / static_cast<double>(std::max<Cycle>(1, figures_.cycles())))) + "%";
}

std::string Explanation::headline() const {
    char time[32];
    std::snprintf(time, sizeof time, "%.2f", spec_.microseconds(figures_.cycles()));
    const std::string text = "ascsim: " + printable(figures_.launch.kernel) + " on " + printable(spec_.name) + ": " +
                             std::to_string(figures_.cycles()) + " cycles, " + time + " us";
    if (!figures_.complete) {
        return text + " until it was stopped\n";
    }
    const Limit& highest = bound_.limits[0];
    const std::string share = percent(bound_.fraction * static_cast<double>(figures_.cycles()));
    return text + "; bound by " + bound_.name + " (" +
           (bound_.name == highest.name ? "at " + share + " of its limit"
                                        : "the nearest limit is " + highest.name + ", at " + share) +
           ")\n";
}

std::string Explanation::details() const {
    std::string text;
    const auto shown = [&](double cycles) { return cycles >= kShownShare * static_cast<double>(figures_.cycles()); };
    for (std::size_t index = 0; index < kPipes; ++index) {
        const PipeTotal total(figures_, spec_, static_cast<Pipe>(index));
        if (total.busy() == 0) {
            continue;
        }
        std::vector<std::string> within;
        std::vector<std::string> others;
        for (std::size_t number = 0; number < kStates; ++number) {
            const auto state = static_cast<State>(number);
            if (state != State::Work && shown(total.mean(total.in(state)))) {
                (state == State::Memory || state == State::BankConflict ? within : others)
                    .push_back(phrase_of(state) + " " + percent(total.mean(total.in(state))));
            }
        }
        others.insert(others.begin(), "busy " + percent(total.mean(total.busy())) +
                                          (within.empty() ? "" : " (" + join(within, ", ") + ")"));
        text += "  " + padded(name_of(static_cast<Pipe>(index)), 6) + join(others, ", ") + "\n";
    }
    text += "  critical path:\n";
    for (std::size_t i = 0; i < std::min(kShownSteps, figures_.path.size()); ++i) {
        const PathStep& step = figures_.path[i];
        if (i == 0 || shown(static_cast<double>(step.cycles))) {
            text += "    " + padded(percent(static_cast<double>(step.cycles)), 5) + label_of(step);
            text += step.source == 0
                        ? ""
                        : std::string(" (") + name_of(step.pipe) + ") at " + printable(place_of(step.source));
            if (step.kind == PathStep::Kind::Launch) {
                std::vector<std::string> parts;
                for (const auto& [name, cycles] : launch_parts(step.cycles, figures_, spec_)) {
                    parts.push_back(name + " " + percent(static_cast<double>(cycles)));
                }
                text += " (" + join(parts, ", ") + ")";
            }
            text += "\n";
        }
    }
    for (std::size_t i = 0; i < std::min(kShownAdvice, advice_.size()); ++i) {
        const Advice& item = advice_[i];
        const std::string place = printable(place_of(item.source));
        text += join(
            {place, ": advice: ", item.message, "; up to ", std::to_string(item.cycles), " cycles (",
             percent(static_cast<double>(item.cycles)), ") [", item.kind, "]\n", place, ": note: ", item.fix, "\n"},
            "");
    }
    if (advice_.size() > kShownAdvice) {
        text += "ascsim: report.json has " + std::to_string(advice_.size() - kShownAdvice) + " more pieces of advice\n";
    }
    return text;
}

}  // namespace ascsim::analysis
