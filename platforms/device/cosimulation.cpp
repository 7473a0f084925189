// --rtl, --lockstep and --record: units that take the place of ours, or stand in front of them.
#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>
#include <list>

#include "models/chip/chip.h"
#include "models/cosim/recorder.h"
#include "models/cosim/rtl_memory.h"
#include "models/cosim/rtl_unit.h"
#include "models/output/report.h"
#include "models/output/selection.h"
#include "models/spec/text.h"
#include "platforms/device/extension.h"
#include "platforms/device/rtl_options.h"

namespace ascsim {
namespace {

const OptionRegistration kOptions{{
    {"rtl", "UNIT[=LIBRARY]", "replace a unit or a local memory with an RTL plug-in, or with our sample"},
    {"lockstep", nullptr, "compare the RTL with the model, and stop at the first difference"},
    {"record", "UNIT", "write the unit's commands, inputs and outputs to UNIT.rec"},
    {"rtl-cores", "CORE,...", "use the RTL only on these cores, as in 0,2-3,core5.cube"},
}};
const OptionRegistration kRigOptions{rig_options()};

std::vector<bool> cores_in(const RunContext& context, const std::string& option) {
    try {
        return output::Selection(context.environment.spec, join(context.options.all(option), ","), "").cores;
    } catch (const UsageError& error) {
        const std::string message = error.what();
        throw UsageError("--" + option + message.substr(message.find(':')));
    }
}

std::uint64_t total_of(const std::map<std::string, std::uint64_t>& counts) {
    std::uint64_t total = 0;
    for (const auto& entry : counts) {
        total += entry.second;
    }
    return total;
}

boost::json::object json_of(const std::map<std::string, std::uint64_t>& counts) {
    return {counts.begin(), counts.end()};
}

class Cosimulation : public Extension {
public:
    explicit Cosimulation(const RunContext& context)
        : environment_(context.environment),
          spec_(environment_.spec),
          folder_(context.output_folder),
          cores_(cores_in(context, "rtl-cores")),
          waveforms_(context.rtl_waveforms) {
        remove_earlier_files();
        for (const std::string& request : context.options.all("rtl")) {
            replace(context, request);
        }
    }

    void chip_built(chip::Chip& chip) override {
        for (cosim::Replacement& replacement : replacements_) {
            for (std::uint32_t core = 0; replacement.block.is_memory() && core < cores_.size(); ++core) {
                memory::BankedMemory* memory = chip.cores()[core]->local_memory(replacement.block.memory);
                if (memory != nullptr && cores_[core]) {
                    memory->use(memories_.emplace_back(environment_, core, replacement));
                    environment_.observers.attach(memories_.back());
                }
            }
        }
    }

    void finish(boost::json::object& report) override {
        boost::json::object units;
        for (cosim::Replacement& replacement : replacements_) {
            units[replacement.block.name] = summarise(replacement);
            // This runs the RTL's final blocks, and completes its waveforms and its coverage.
            replacement.rigs.clear();
            waveforms_.merge(replacement.waveforms);
        }
        report["rtl"] = std::move(units);
    }

private:
    void remove_earlier_files() const {
        std::error_code ignored;
        for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder_, ignored)) {
            const std::string name = file.filename();
            if ((name == cosim::kReproducerFile && capi::is_recording(file)) ||
                (name.rfind("core", 0) == 0 &&
                 name.substr(std::min(name.find('.'), name.size())) == cosim::kCoverageEnding)) {
                std::filesystem::remove(file, ignored);
            }
        }
    }

    void replace(const RunContext& context, const std::string& request) {
        const Options& options = context.options;
        const std::size_t equals = request.find('=');
        const cosim::Block block = cosim::Block::named("--rtl", request.substr(0, equals), spec_);
        const std::string library = equals == std::string::npos ? "" : request.substr(equals + 1);
        if (equals != std::string::npos && library.empty()) {
            throw UsageError("--rtl " + request + ": write the plug-in's path after the =");
        }
        if (std::any_of(replacements_.begin(), replacements_.end(),
                        [&](const cosim::Replacement& other) { return other.block.name == block.name; })) {
            throw UsageError("--rtl " + block.name + " is given twice; give each unit one plug-in");
        }
        const bool traces = options.has("vcd") || options.has("fst");
        cosim::Replacement& replacement = replacements_.emplace_back(cosim::Replacement{
            block, load_rtl(block, library), rig_settings_of(options), options.has("lockstep"),
            traces ? cores_in(context, "trace-cores") : std::vector<bool>(spec_.core_count()), folder_});
        // Wrong pins are reported now, not at the first command.
        cosim::replay({replacement.plugin, spec_, block}, replacement.settings, [] { return std::nullopt; });

        context.make_unit = [this, &replacement,
                             inner = context.make_unit](const core::UnitSlot& slot) -> std::unique_ptr<core::Unit> {
            if (replacement.block.pipe != slot.pipe || !cores_[slot.core]) {
                return inner(slot);
            }
            return std::make_unique<cosim::RtlUnit>(slot.name, slot, inner, replacement);
        };
    }

    boost::json::object summarise(const cosim::Replacement& replacement) const {
        const std::uint64_t by_rtl = total_of(replacement.rtl_commands);
        const std::uint64_t by_model = total_of(replacement.model_commands);
        boost::json::object unit{{"library", analysis::valid_utf8(replacement.plugin.path())},
                                 {"module", replacement.plugin.calls().module},
                                 {"lockstep", replacement.lockstep},
                                 {"rtl_commands", by_rtl},
                                 {"model_commands", by_model},
                                 {"rtl_cycles", replacement.clocked_cycles},
                                 {"by_rtl", json_of(replacement.rtl_commands)},
                                 {"by_model", json_of(replacement.model_commands)}};
        if (const auto& failure = replacement.failure) {
            unit["failure"] = {{"kind", failure->kind},
                               {"cycle", failure->cycle},
                               {"command", failure->command},
                               {"serial", failure->issuer.serial},
                               {"core", spec_.core_name(failure->issuer.core)},
                               {"reproducer", analysis::valid_utf8(failure->reproducer.file)},
                               {"reproducer_commands", failure->reproducer.commands},
                               {"reproducer_fails", failure->reproducer.fails}};
        }
        const std::string line = replacement.block.name + " RTL: " + std::to_string(by_rtl) + " commands" +
                                 (replacement.lockstep ? " in lock-step, " : ", ") + std::to_string(by_model) +
                                 " left to the model";
        std::fprintf(stderr, "ascsim: %s%s\n", by_rtl == 0 && !replacement.failure ? "warning: " : "", line.c_str());
        return unit;
    }

    core::Environment& environment_;
    const ChipSpec& spec_;
    const std::filesystem::path folder_;
    const std::vector<bool> cores_;
    std::map<std::string, std::filesystem::path>& waveforms_;
    std::list<cosim::Replacement> replacements_;
    std::list<cosim::RtlMemory> memories_;
};

class Recordings : public Extension {
public:
    explicit Recordings(const RunContext& context) {
        const ChipSpec& spec = context.environment.spec;
        for (const std::string& request : context.options.all("record")) {
            const cosim::Block block = cosim::Block::named("--record", request, spec);
            const std::string& unit = block.name;
            if (block.is_memory()) {
                throw UsageError("--record " + unit + ": a memory takes no commands; use `ascsim stimulus " + unit +
                                 "`");
            }
            if (recordings_.count(unit) == 0) {
                recordings_[unit].reset(new cosim::Recording{{context.output_folder / (unit + ".rec"), unit, spec}});
            }
        }
        context.make_unit = [this,
                             inner = context.make_unit](const core::UnitSlot& slot) -> std::unique_ptr<core::Unit> {
            const auto recording = recordings_.find(core::unit_name(slot.pipe));
            if (recording == recordings_.end()) {
                return inner(slot);
            }
            return std::make_unique<cosim::Recorder>(slot.name, slot, inner, *recording->second);
        };
    }

    void finish(boost::json::object& report) override {
        boost::json::object& units = report["recordings"].emplace_object();
        for (const auto& [unit, recording] : recordings_) {
            recording->writer.close();
            units[unit] = {{"file", analysis::valid_utf8(recording->writer.path())},
                           {"commands", recording->writer.count()},
                           {"left_out", recording->left_out}};
            const std::string line = recording->writer.path().string() + " holds " +
                                     std::to_string(recording->writer.count()) + " commands" +
                                     (recording->left_out == 0 ? ""
                                                               : "; " + std::to_string(recording->left_out) +
                                                                     " empty or refused commands are left out");
            std::fprintf(stderr, "ascsim: %s\n", line.c_str());
        }
    }

private:
    std::map<std::string, std::unique_ptr<cosim::Recording>> recordings_;
};

bool is_asked_for(const Options& options, const std::string& option) {
    if (options.has(option) && options.has("no-data")) {
        throw UsageError("--" + option + " needs the kernel's data; drop --no-data");
    }
    return options.has(option);
}

std::unique_ptr<Extension> start_rtl(const RunContext& context) {
    if (is_asked_for(context.options, "rtl")) {
        return std::make_unique<Cosimulation>(context);
    }
    for (const char* option :
         {"lockstep", "rtl-cores", "rtl-stall", "rtl-seed", "rtl-reorder", "rtl-errors", "rtl-timeout", "rtl-arg"}) {
        if (context.options.has(option)) {
            throw UsageError(std::string("--") + option + " needs an RTL unit; add --rtl UNIT");
        }
    }
    return nullptr;
}

std::unique_ptr<Extension> start_recordings(const RunContext& context) {
    return is_asked_for(context.options, "record") ? std::make_unique<Recordings>(context) : nullptr;
}

const ExtensionRegistration kRtl{40, start_rtl};
const ExtensionRegistration kRecordings{41, start_recordings};

}  // namespace
}  // namespace ascsim
