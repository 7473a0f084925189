// --rtl, --lockstep and --record: units that take the place of ours, or stand in front of them.
#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>
#include <list>

#include "models/cosim/recorder.h"
#include "models/cosim/rtl_unit.h"
#include "models/output/report.h"
#include "models/output/selection.h"
#include "models/spec/text.h"
#include "platforms/device/extension.h"
#include "platforms/device/rtl_options.h"

namespace ascsim {
namespace {

const OptionRegistration kOptions{{
    {"rtl", "UNIT[=LIBRARY]", "replace a unit with an RTL plug-in; fixpipe and vector have samples"},
    {"lockstep", nullptr, "compare the RTL with the model, and stop at the first difference"},
    {"record", "UNIT", "write the unit's commands, inputs and outputs to UNIT.rec"},
    {"rtl-cores", "CORE,...", "use the RTL only on these cores, as in 0,2-3,core5.cube"},
}};
const OptionRegistration kRigOptions{rig_options()};

// The unit's name as the cores spell it.
std::string unit_named(const std::string& option, const std::string& text, const ChipSpec& spec) {
    std::vector<std::string> names;
    for (std::size_t i = index_of(Pipe::S) + 1; i < kPipes; ++i) {
        const auto pipe = static_cast<Pipe>(i);
        if (spec.has_pipe(spec.kind_of(0), pipe) || spec.has_pipe(spec.kind_of(spec.cores_per_group() - 1), pipe)) {
            names.emplace_back(core::unit_name(pipe));
        }
    }
    std::string name = lower_case(text);
    if (std::find(names.begin(), names.end(), name) == names.end()) {
        throw UsageError(option + " " + text + ": " + spec.name + " has no such unit; choose one of " +
                         join(names, ", "));
    }
    return name;
}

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
    explicit Cosimulation(const RunContext& context) : spec_(context.environment.spec), folder_(context.output_folder) {
        std::error_code ignored;
        std::filesystem::remove(folder_ / "reproducer.rec", ignored);
        for (const std::string& request : context.options.all("rtl")) {
            replace(context, request);
        }
    }

    void finish(boost::json::object& report) override {
        boost::json::object units;
        std::vector<cosim::RtlWaveform> waveforms;
        for (cosim::Replacement& replacement : replacements_) {
            units[replacement.unit] = summarise(replacement);
            // This runs the RTL's final blocks and completes its waveforms.
            replacement.rigs.clear();
            waveforms.insert(waveforms.end(), replacement.waveforms.begin(), replacement.waveforms.end());
        }
        report["rtl"] = std::move(units);
        cosim::merge_waveforms(folder_ / "trace.vcd", waveforms, spec_.chip.clock_mhz);
    }

private:
    void replace(const RunContext& context, const std::string& request) {
        const std::size_t equals = request.find('=');
        const std::string unit = unit_named("--rtl", request.substr(0, equals), spec_);
        const std::string library = equals == std::string::npos ? "" : request.substr(equals + 1);
        if (equals != std::string::npos && library.empty()) {
            throw UsageError("--rtl " + request + ": write the plug-in's path after the =");
        }
        if (std::any_of(replacements_.begin(), replacements_.end(), [&](const auto& r) { return r.unit == unit; })) {
            throw UsageError("--rtl " + unit + " is given twice; give each unit one plug-in");
        }
        cosim::Replacement& replacement = replacements_.emplace_back(cosim::Replacement{
            unit, load_rtl(unit, library), rig_settings_of(context.options), context.options.has("lockstep"),
            context.options.has("vcd") ? cores_in(context, "trace-cores") : std::vector<bool>(spec_.core_count()),
            folder_});
        // Wrong pins are reported now, not at the first command.
        const cosim::Rig probe(replacement.plugin, replacement.settings);

        context.make_unit = [&replacement, cores = cores_in(context, "rtl-cores"),
                             inner = context.make_unit](const core::UnitSlot& slot) -> std::unique_ptr<core::Unit> {
            if (replacement.unit != core::unit_name(slot.pipe) || !cores[slot.core]) {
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
                               {"reproducer", analysis::valid_utf8(failure->reproducer)}};
        }
        const std::string line = replacement.unit + " RTL: " + std::to_string(by_rtl) + " commands" +
                                 (replacement.lockstep ? " in lock-step, " : ", ") + std::to_string(by_model) +
                                 " left to the model";
        std::fprintf(stderr, "ascsim: %s%s\n", by_rtl == 0 && !replacement.failure ? "warning: " : "", line.c_str());
        return unit;
    }

    const ChipSpec& spec_;
    const std::filesystem::path folder_;
    std::list<cosim::Replacement> replacements_;
};

class Recordings : public Extension {
public:
    explicit Recordings(const RunContext& context) {
        const ChipSpec& spec = context.environment.spec;
        for (const std::string& request : context.options.all("record")) {
            const std::string unit = unit_named("--record", request, spec);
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
    for (const char* option : {"lockstep", "rtl-cores", "rtl-stall", "rtl-seed", "rtl-timeout", "rtl-arg"}) {
        if (context.options.has(option)) {
            throw UsageError(std::string("--") + option + " needs an RTL unit; add --rtl UNIT");
        }
    }
    return nullptr;
}

std::unique_ptr<Extension> start_recordings(const RunContext& context) {
    return is_asked_for(context.options, "record") ? std::make_unique<Recordings>(context) : nullptr;
}

// After the traces, so that trace.vcd is complete when the RTL's signals join it.
const ExtensionRegistration kRtl{40, start_rtl};
const ExtensionRegistration kRecordings{41, start_recordings};

}  // namespace
}  // namespace ascsim
