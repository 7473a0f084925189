// What a report says about the platform: its on-chip memory, and the --set keys that could not have mattered.
#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>
#include <cstdio>

#include "models/isa/families/sync.h"
#include "models/spec/keys.h"
#include "platforms/device/extension.h"
#include "platforms/loader/platform.h"

namespace ascsim {
namespace {

// The parts of the chip that a run has used.
class Usage : public isa::Observer {
public:
    explicit Usage(const ChipSpec& spec) : spec_(spec), ran_(spec.core_count()) {}

    void launch_began(const isa::Launch& launch) override {
        ++overlapping_;
        most_blocks = std::max(most_blocks, launch.blocks);
        may_be_standalone = may_be_standalone || launch.shape.standalone;
    }
    void launch_ended(const isa::Launch& /*launch*/) override { --overlapping_; }
    void task_began(const isa::Task& task) override {
        copies = copies || task.kind == isa::Task::Kind::Copy;
        hbm = hbm || copies;
    }
    void block_began(std::uint32_t core, const isa::Block& block, Cycle /*now*/) override {
        second_wave = second_wave || ran_[core] == block.launch || overlapping_ > 1;
        ran_[core] = block.launch;
        mixed = mixed || block.shape.mixed();
        if (!spec_.is_standalone(core)) {
            groups = std::max<std::uint64_t>(groups, core / spec_.cores_per_group() + 1);
        }
        vector_cores = vector_cores || block.kind != CoreKind::Cube;
    }
    void buffer_event(const isa::Issuer& /*issuer*/, const isa::BufferEvent& event) override {
        reach(event.space, event.address + event.bytes);
    }
    void gm_traffic(const isa::GmTraffic& traffic) override {
        l2 = true;
        hbm = hbm || traffic.hbm_read_bytes + traffic.hbm_write_bytes != 0;
    }
    void micro_operations(const isa::Ticket& /*function*/, const isa::MicroTrace& /*trace*/) override {
        vector_functions = true;
    }
    void sync_issued(const isa::SyncRecord& sync) override {
        pipes[index_of(sync.pipe)] = true;
        cross_core = cross_core || isa::is_cross_core(sync.opcode);
        flags = flags || sync.opcode == isa::kSetFlag || sync.opcode == isa::kUnlock;
    }
    void finished(const isa::Ticket& ticket) override {
        const isa::Opcode opcode = ticket.instruction.opcode;
        const isa::Work& work = ticket.description.work;
        const isa::Engine engine = ticket.definition->engine;
        pipes[index_of(ticket.pipe())] = true;
        vector_functions = vector_functions || opcode >> 8U == index_of(isa::Family::VectorFunction);
        if (engine == isa::Engine::Vector) {
            vector_repeats += work.repeats;
            vector_bank_stalls += ticket.stalls.bank;
            vector = vector_classes[index_of(work.vector_class)] = true;
        } else if (engine == isa::Engine::Cube) {
            cube = cube_classes[index_of(work.cube_class)] = true;
        } else if (engine == isa::Engine::Scalar) {
            (ticket.instruction.operands[0].space == Space::GM ? scalar_gm : scalar_local) = true;
        }
        if (work.from != Space::None && work.to != Space::None) {
            paths[index_of(memory_of(work.from))][index_of(memory_of(work.to))] = true;
        }
        for (const isa::Access& access : ticket.description.accesses) {
            reach(access.space, access.region.hull().end);
            dma = dma || (access.space == Space::GM && engine != isa::Engine::Scalar);
        }
    }

    std::uint32_t most_blocks = 0;
    std::uint64_t groups = 0, vector_repeats = 0, vector_bank_stalls = 0;
    bool mixed = false;
    bool second_wave = false, vector_cores = false, cross_core = false, flags = false, may_be_standalone = false;
    bool vector = false, vector_functions = false, cube = false, scalar_gm = false, scalar_local = false;
    bool dma = false, l2 = false, hbm = false, copies = false;
    std::array<bool, kPipes> pipes{};
    std::array<bool, index_of(VectorClass::Count)> vector_classes{};
    std::array<bool, index_of(CubeClass::Count)> cube_classes{};
    std::array<std::array<bool, kSpaces>, kSpaces> paths{};
    std::array<std::uint64_t, kSpaces + 1> high_water{};

private:
    void reach(Space space, std::uint64_t end) {
        std::uint64_t& highest = high_water[index_of(memory_of(space))];
        highest = std::max(highest, end);
    }

    const ChipSpec& spec_;
    std::vector<std::uint64_t> ran_;  // by core: its last launch
    unsigned overlapping_ = 0;
};

// Finds a reason why a key had no part in the run. It names parts by their fields, so a key that is added to a
// part is covered. Where it cannot be sure, it says nothing.
class KeyEffect {
public:
    KeyEffect(const Key& key, const ChipSpec& spec, const ChipSpec& base, const Usage& used) : key_(key) {
        judge_chip(spec, base, used);
        judge_units(spec, used);
        judge_memories(spec, base, used);
    }

    const std::string& reason() const { return reason_; }

private:
    template <typename Part>
    void unless(bool used, const Part& part, const std::string& reason) {
        const auto field = std::visit([](auto* to) { return reinterpret_cast<std::uintptr_t>(to); }, key_.field);
        if (!used && reason_.empty() && field - reinterpret_cast<std::uintptr_t>(&part) < sizeof part) {
            reason_ = reason;
        }
    }

    void judge_chip(const ChipSpec& spec, const ChipSpec& base, const Usage& used) {
        unless(spec.chip.cores <= base.chip.cores || used.groups > base.chip.cores, spec.chip.cores,
               "no block ran on the added cores; launch more than " + std::to_string(used.most_blocks));
        unless(used.vector_cores || !base.is_split(), spec.chip.vector_cores_per_core, "no block ran on a vector core");
        unless(!spec.is_split(), spec.chip.standalone_vector_cores, "a split chip has none");
        unless(used.may_be_standalone, spec.chip.standalone_vector_cores, "no kernel had KERNEL_TYPE_MIX_VECTOR_CORE");
        unless(used.second_wave, spec.launch.wave_cycles, "no core ran a second block");
        unless(used.most_blocks > 1, spec.launch.block_interval_cycles, "no launch had a second block");
        unless(used.mixed, spec.launch.mixed_cycles, "no kernel used both kinds of core");
        unless(used.copies, spec.host, "no copy was asynchronous");
        unless(used.flags, spec.sync.flag_cycles, "no flag was set");
        for (const auto* part :
             {&spec.sync.cross_core_ids, &spec.sync.cross_core_limit, &spec.sync.cross_core_cycles}) {
            unless(used.cross_core, *part, "no cross-core flag was used");
        }
        unless(spec.has(Feature::Mutex), spec.sync.mutexes, "features.mutex is off");
    }

    void judge_units(const ChipSpec& spec, const Usage& used) {
        for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
            unless(used.pipes[pipe], spec.queue_depth[pipe],
                   std::string("no instruction ran on pipe ") + name_of(static_cast<Pipe>(pipe)));
        }
        const ChipSpec::Scalar& scalar = spec.scalar;
        for (const auto* part : {&scalar.cache_size_bytes, &scalar.cube_cache_size_bytes, &scalar.cache_line_bytes,
                                 &scalar.cache_hit_cycles, &scalar.cache_miss_cycles}) {
            unless(used.scalar_gm, *part, "the scalar unit never touched GM");
        }
        for (const auto* part : {&scalar.load_cycles, &scalar.store_cycles}) {
            unless(used.scalar_local || used.vector_functions, *part, "the scalar unit never touched a local memory");
        }
        unless(used.vector || used.vector_functions || used.pipes[index_of(Pipe::V)], spec.vector,
               "no vector instruction ran");
        unless(spec.has(Feature::Reg), spec.vector.fuses_calls, "features.reg is off");
        unless(spec.has(Feature::Reg), spec.vector.loop_cycles_per_repeat, "features.reg is off");
        const MemorySpec& ub = spec.memory(Space::UB);
        const std::uint64_t read_bytes = ub.bank_groups * ub.row_bytes * ub.read_ports;
        unless(used.vector_functions || spec.repeat_cycles(VectorClass::Simple) >= 1 ||
                   spec.vector.cycles_per_repeat[index_of(VectorClass::Simple)] >= 1 || spec.has(Feature::Reg),
               spec.vector.cycles_per_repeat[index_of(VectorClass::Simple)],
               "the unit takes vector.bytes_per_cycle from UB in a cycle, however fast it computes; raise that, and "
               "ub.bank_groups or ub.read_ports once it needs more than " +
                   std::to_string(read_bytes) + " bytes");
        unless(used.vector_functions, spec.vector_function, "no vector function ran");
        for (std::size_t i = 0; i < used.vector_classes.size(); ++i) {
            unless(used.vector_classes[i] || used.vector_functions, spec.vector.cycles_per_repeat[i],
                   "no vector instruction of this class ran");
        }
        unless(used.cube || used.pipes[index_of(Pipe::MTE1)], spec.cube, "no Mmad ran");
        for (std::size_t i = 0; i < used.cube_classes.size(); ++i) {
            unless(used.cube_classes[i], spec.cube.cycles_per_fractal[i], "no Mmad of this type ran");
        }
    }

    void judge_memories(const ChipSpec& spec, const ChipSpec& base, const Usage& used) {
        for (std::size_t i = 0; i < kSpaces; ++i) {
            const auto space = static_cast<Space>(i);
            const MemorySpec& memory = spec.memories[i];
            const MemorySpec& before = base.memories[i];
            const std::uint64_t reached = used.high_water[i];
            unless(reached != 0, memory, std::string("no kernel used ") + name_of(space));
            unless(memory.size_bytes <= before.size_bytes || reached + before.reserved_bytes > before.size_bytes,
                   memory.size_bytes,
                   "the kernels used only the first " + std::to_string(reached) + " bytes of " + name_of(space) +
                       ", which it had before; a bigger buffer needs a bigger tile");
            for (std::size_t to = 0; to < kSpaces; ++to) {
                unless(used.paths[i][to], spec.paths[i][to],
                       std::string("nothing moved from ") + name_of(space) + " to " + name_of(static_cast<Space>(to)));
            }
        }
        unless(used.dma, spec.dma, "no unit copied to or from GM");
        unless(used.l2, spec.l2, "nothing touched GM");
        unless(used.l2, spec.tlb, "nothing touched GM");
        unless(used.hbm, spec.hbm.bandwidth_gb_per_s, "nothing went to or from HBM");
        for (const auto* part : {&spec.hbm.latency_cycles, &spec.hbm.channels, &spec.hbm.interleave_bytes,
                                 &spec.hbm.least_request_bytes, &spec.hbm.page_miss_cycles}) {
            unless(used.hbm, *part, "nothing went to or from HBM");
        }
    }

    const Key& key_;
    std::string reason_;
};

std::uint64_t on_chip_bytes(const ChipSpec& spec) {
    std::uint64_t bytes = spec.l2.size_bytes;
    for (std::uint32_t core = 0; core < spec.core_count(); ++core) {
        for (std::size_t i = index_of(Space::UB); i < index_of(Space::SPR); ++i) {
            const auto space = static_cast<Space>(i);
            bytes += spec.owner_of(core, space) == static_cast<int>(core) ? spec.size_of(space) : 0;
        }
    }
    return bytes;
}

class Settings : public Extension {
public:
    explicit Settings(const RunContext& context) : environment_(context.environment), usage_(environment_.spec) {
        if (context.options.has("set")) {
            const std::string name = context.options.text("platform", environment_.spec.name);
            edited_ = load_platform(name, context.options.all("set"));
            context.environment.observers.attach(
                usage_, {isa::Topic::Finished, isa::Topic::Sync, isa::Topic::Buffers, isa::Topic::Gm});
        }
    }

    void finish(boost::json::object& report) override {
        report["on_chip_bytes"] = on_chip_bytes(environment_.spec);
        // A run that was cut short says nothing of what the rest would have used.
        if ((usage_.most_blocks == 0 && !usage_.copies) || environment_.faults.has_errors() ||
            report.contains("interrupted")) {
            return;
        }
        boost::json::array unused;
        for (const Key& key : keys_of(edited_.spec)) {
            const auto origin = edited_.origins.find(key.name);
            if (origin == edited_.origins.end() || origin->second.place != "--set") {
                continue;
            }
            const std::string reason = KeyEffect(key, edited_.spec, edited_.unedited, usage_).reason();
            if (!reason.empty()) {
                unused.push_back({{"key", key.name}, {"reason", reason}});
                std::fprintf(stderr, "ascsim: note: --set %s could not have mattered: %s\n", key.name.c_str(),
                             reason.c_str());
            }
        }
        report["unused_settings"] = std::move(unused);
        name_limit_of_width();
    }

private:
    // A wider vector unit gains nothing in the cycles for which it then waits for its operands.
    void name_limit_of_width() const {
        const ChipSpec& spec = environment_.spec;
        const double work = static_cast<double>(usage_.vector_repeats) * spec.repeat_cycles(VectorClass::Simple);
        const auto stalls = static_cast<double>(usage_.vector_bank_stalls);
        if (spec.vector.bytes_per_cycle > edited_.unedited.vector.bytes_per_cycle && stalls > work / 4) {
            std::fprintf(
                stderr,
                "ascsim: note: --set vector.bytes_per_cycle is limited by UB, whose banks kept the unit waiting; "
                "raise ub.bank_groups, ub.read_ports or ub.group_ports too\n");
        }
    }

    const core::Environment& environment_;
    Usage usage_;
    Platform edited_;
};

const ExtensionRegistration kRegistration{
    90, [](const RunContext& context) -> std::unique_ptr<Extension> { return std::make_unique<Settings>(context); }};

}  // namespace
}  // namespace ascsim
