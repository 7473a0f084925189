// The signals that a waveform declares. waveform.cpp drives them.
#include "models/output/waveform.h"

#include <utility>

#include "models/spec/text.h"

namespace ascsim::output {
namespace {

constexpr unsigned kCountersPerSender = 16;

bool selects(const std::string& list, const std::string& group) {
    const std::vector<std::string> items = items_of(list);
    return items.empty() || std::find(items.begin(), items.end(), group) != items.end();
}

std::string module_name(const ChipSpec& spec, std::uint32_t core) {
    std::string name = spec.core_name(core);
    std::replace(name.begin(), name.end(), '.', '_');
    return name;
}

const char* colour_of(analysis::State state) {
    return state == analysis::State::Work                                               ? "dark green"
           : state == analysis::State::BankConflict || state == analysis::State::Memory ? "dark goldenrod"
           : analysis::is_stall(state)                                                  ? "dark red"
                                                                                        : "";
}

}  // namespace

Waveform::Groups::Groups(const std::string& list)
    : pipes(selects(list, "pipes")),
      flags(selects(list, "flags")),
      banks(selects(list, "banks")),
      functions(selects(list, "functions")),
      memory(selects(list, "memory")),
      marks(selects(list, "marks")) {
    const std::vector<std::string> known{"pipes", "flags", "banks", "functions", "memory", "marks"};
    for (const std::string& item : items_of(list)) {
        if (std::find(known.begin(), known.end(), item) == known.end()) {
            throw UsageError("--vcd-signals: \"" + item + "\" is not a group; choose among " + join(known, ", "));
        }
    }
}

Waveform::Waveform(const ChipSpec& spec, Config config)
    : PipeStates(spec),
      config_(std::move(config)),
      groups_(config_.groups),
      text_(config_.vcd.empty() ? config_.fst.string() + ".part" : config_.vcd.string()),
      vcd_(text_, spec.chip.clock_mhz, config_.selection.begin, config_.selection.end),
      cores_(spec.core_count()),
      marks_(spec, [this](const analysis::TimedMark& timed) { show_mark(timed); }) {
    declare_chip();
    for (std::uint32_t core = 0; core < cores_.size(); ++core) {
        if (config_.selection.cores[core]) {
            const std::string scope = "chip." + module_name(spec, core) + ".";
            cores_[core].running = declare(spec.core_name(core), scope + "running", 1);
            cores_[core].block = declare(spec.core_name(core), scope + "block", 32);
            cores_[core].kernel = declare(spec.core_name(core), scope + "kernel", 16, Style::Number, "kernels");
            declare_pipes(core, scope);
            declare_flags(core, scope);
            declare_banks(core, scope);
            declare_marks(core, scope);
        }
    }
    if (groups_.memory) {
        hbm_read_ = declare("memory", "hbm.read_bytes", 48);
        hbm_written_ = declare("memory", "hbm.write_bytes", 48);
        hbm_requests_ = declare("memory", "hbm.requests", 16, Style::Graph);
        hbm_read_rate_ = declare("memory", "hbm.read_mb_per_s", 32, Style::Graph);
        hbm_write_rate_ = declare("memory", "hbm.write_mb_per_s", 32, Style::Graph);
    }
    vcd_.end_declarations();

    for (std::size_t index = 0; index < analysis::kStates; ++index) {
        const auto state = static_cast<analysis::State>(index);
        layout_.name_value("states", index, key_of(state), colour_of(state));
    }
    for (const isa::Definition* definition : isa::all_definitions()) {
        layout_.name_value("opcodes", definition->opcode + 1U, definition->name);
    }
    for (const char* table : {"opcodes", "files", "kernels", "micro_operations"}) {
        layout_.name_value(table, 0, "-");
    }
}

Waveform::Signal Waveform::declare(const std::string& group, const std::string& path, unsigned bits, Style style,
                                   const std::string& table, std::uint64_t limit) {
    // Most kernels lie in one file, so that signal would only take room.
    if (table != "files") {
        layout_.add(group, path, bits, style, table);
    }
    return vcd_.declare(path, bits, limit);
}

void Waveform::declare_chip() {
    layout_.add("chip", VcdWriter::kCycle, VcdWriter::kCycleBits, Style::Number, {});
    launch_ = declare("chip", "chip.scheduler.launch", 32);
    kernel_ = declare("chip", "chip.scheduler.kernel", 16, Style::Number, "kernels");
    launches_ = declare("chip", "chip.scheduler.launches", 16);
    copies_ = declare("chip", "chip.scheduler.copies", 16);
    if (groups_.memory) {
        hits_ = declare("memory", "chip.l2.hits", 40);
        misses_ = declare("memory", "chip.l2.misses", 40);
        requests_ = declare("memory", "chip.l2.requests", 16, Style::Graph);
        l2_rate_ = declare("memory", "chip.l2.mb_per_s", 32, Style::Graph);
    }
    layout_.unfold("chip");
    layout_.unfold("memory");
}

void Waveform::declare_pipes(std::uint32_t core, const std::string& scope) {
    const std::string group = spec_.core_name(core);
    for (std::size_t index = 0; index < kPipes; ++index) {
        const auto pipe = static_cast<Pipe>(index);
        if (!has_pipe(core, pipe)) {
            continue;
        }
        const std::string unit = scope + config_.unit_name(pipe);
        PipeSignals& signals = cores_[core].pipes[index];
        if (groups_.pipes) {
            signals.state = declare(group, unit + ".state", 5, Style::Number, "states");
            signals.opcode = declare(group, unit + ".opcode", 16, Style::Number, "opcodes");
            signals.line = declare(group, unit + ".line", 24);
            signals.file = declare(group, unit + ".file", 16, Style::Number, "files");
        }
        if (pipe == Pipe::V && groups_.functions && spec_.has(Feature::Reg)) {
            declare_function_ports(core, unit + ".");
        }
        if (groups_.pipes && pipe != Pipe::S) {
            signals.depth = declare(group, unit + "_queue.depth", 16, Style::Number, {}, spec_.queue_depth[index]);
        }
    }
}

void Waveform::declare_function_ports(std::uint32_t core, const std::string& scope) {
    const ChipSpec::VectorFunction& engine = spec_.vector_function;
    const std::pair<const char*, std::uint64_t> lanes[] = {
        {"load", engine.load_ports}, {"store", engine.store_ports}, {"execute", engine.execute_ports}, {"scalar", 1}};
    for (std::size_t lane = 0; lane < std::size(lanes); ++lane) {
        for (std::uint64_t port = 0; port < lanes[lane].second; ++port) {
            cores_[core].ports[lane].push_back(declare(spec_.core_name(core) + " vector function",
                                                       scope + lanes[lane].first + std::to_string(port), 16,
                                                       Style::Number, "micro_operations"));
        }
    }
    const std::string group = spec_.core_name(core) + " warps";
    for (std::uint64_t scheduler = 0; scheduler < spec_.simt.schedulers; ++scheduler) {
        cores_[core].schedulers.push_back(declare(group, scope + "warp" + std::to_string(scheduler), 8));
    }
    cores_[core].lanes = declare(group, scope + "active_lanes", 16);
    cores_[core].accesses = declare(group, scope + "warp_accesses", 32);
}

void Waveform::declare_flags(std::uint32_t core, const std::string& scope) {
    if (!groups_.flags) {
        return;
    }
    CoreSignals& signals = cores_[core];
    const std::string group = spec_.core_name(core) + " flags";
    // A bit per event ID, and one above them for the compiler's automatic synchronisation.
    const auto ids = static_cast<unsigned>(spec_.sync.event_ids + 1);
    for (std::size_t pair = 0; pair < kPipes * kPipes; ++pair) {
        const auto from = static_cast<Pipe>(pair / kPipes);
        const auto to = static_cast<Pipe>(pair % kPipes);
        if (from != to && has_pipe(core, from) && has_pipe(core, to)) {
            signals.flags[index_of(from)][index_of(to)] = {
                declare(group, scope + "flags." + name_of(from) + "_" + name_of(to), ids, Style::Bits),
                std::vector<FlagSignal::Id>(ids)};
        }
    }
    if (spec_.has(Feature::Mutex)) {
        signals.mutexes =
            declare(group, scope + "flags.mutexes",
                    static_cast<unsigned>(std::clamp<std::uint64_t>(spec_.sync.mutexes, 1, 64)), Style::Bits);
    }
    const std::uint64_t partners = spec_.kind_of(core) == CoreKind::Cube ? spec_.chip.vector_cores_per_core : 1;
    const std::uint64_t banks = !spec_.has(Feature::CrossCoreFlags)  ? 0
                                : spec_.has(Feature::CrossCorePairs) ? 1 + partners
                                                                     : 1;
    for (unsigned counter = 0; counter < banks * kCountersPerSender; ++counter) {
        const std::string name = counter < kCountersPerSender
                                     ? "flags.cross_core" + std::to_string(counter)
                                     : "flags.pair" + std::to_string(counter - kCountersPerSender);
        signals.counters.push_back(declare(group, scope + name, 8));
    }
    signals.announced.resize(signals.counters.size());
}

void Waveform::declare_banks(std::uint32_t core, const std::string& scope) {
    const std::string group = spec_.core_name(core) + " banks";
    for (const Space space : {Space::UB, Space::L1, Space::L0A, Space::L0B, Space::L0C}) {
        if (groups_.banks && spec_.owner_of(core, space) == static_cast<int>(core)) {
            const std::string memory = scope + key_of(space);
            cores_[core].banks[index_of(space)] = {declare(group, memory + ".reads", 8),
                                                   declare(group, memory + ".writes", 8),
                                                   declare(group, memory + ".conflict", 1)};
        }
    }
}

void Waveform::declare_marks(std::uint32_t core, const std::string& scope) {
    if (groups_.marks) {
        const std::string group = spec_.core_name(core) + " marks";
        cores_[core].stamp = declare(group, scope + "marks.stamp", 12);
        cores_[core].stamps = declare(group, scope + "marks.stamps", 32);
        for (std::uint32_t id = 0; id < isa::Mark::kTraces; ++id) {
            cores_[core].traces.push_back(declare(group, scope + "marks.trace" + std::to_string(id), 16));
        }
    }
}

}  // namespace ascsim::output
