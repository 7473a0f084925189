// The options that write traces, and the observers behind them.
#include "models/analysis/per_launch.h"
#include "models/output/fst.h"
#include "models/output/output_folder.h"
#include "models/output/page.h"
#include "models/output/profile.h"
#include "models/output/timeline.h"
#include "models/output/waveform.h"
#include "models/spec/text.h"
#include "platforms/device/extension.h"

namespace ascsim {
namespace {

const OptionRegistration kOptions{{
    {"vcd", nullptr, "write trace.vcd, and trace.gtkw for GTKWave"},
    {"fst", nullptr, "write the same signals to trace.fst, which is far smaller"},
    {"vcd-signals", "GROUP,...", "only these of pipes, flags, banks, functions, memory and marks"},
    {"timeline", nullptr, "write trace.json, for Perfetto"},
    {"profile", nullptr, "write profile/*.csv, with the vendor profiler's columns"},
    {"html", nullptr, "write report.html"},
    {"trace-cores", "CORE,...", "trace only these cores, as in 0,2-3,core5.cube"},
    {"trace-window", "FROM:TO", "trace only this time, in cycles or as in 2us:5us"},
}};

output::Selection selection_of(const RunContext& context) {
    return {context.environment.spec, join(context.options.all("trace-cores"), ","),
            context.options.text("trace-window")};
}

template <typename Output>
class Trace : public Extension {
public:
    template <typename... Arguments>
    explicit Trace(const RunContext& context, Arguments&&... arguments)
        : output_(context.environment.spec, std::forward<Arguments>(arguments)...) {
        context.environment.observers.attach(output_);
        if constexpr (std::is_same_v<Output, output::Page>) {
            context.environment.observers.attach(output_.launch_observer());
        }
    }

    void finish([[maybe_unused]] boost::json::object& report) override {
        if constexpr (std::is_same_v<Output, output::Page>) {
            output_.finish(report);
        } else {
            output_.finish();
        }
    }

private:
    Output output_;
};

class Profiling : public Extension {
public:
    explicit Profiling(const RunContext& context)
        : folder_(context.environment.spec, context.output_folder / "profile"),
          profiles_(context.environment.spec, [this, &spec = context.environment.spec] {
              return std::make_unique<output::Profile>(spec, folder_);
          }) {
        context.environment.observers.attach(profiles_);
    }

    void finish(boost::json::object& /*report*/) override { folder_.finish(); }

private:
    output::ProfileFolder folder_;
    analysis::PerLaunch<output::Profile> profiles_;
};

class Waves : public Extension {
public:
    explicit Waves(const RunContext& context)
        : environment_(context.environment),
          rtl_(context.rtl_waveforms),
          waveform_(environment_.spec, config_of(context)) {
        context.environment.observers.attach(waveform_);
    }

    void finish(boost::json::object& /*report*/) override { waveform_.finish(rtl_, environment_.faults.stopped()); }

private:
    static output::Waveform::Config config_of(const RunContext& context) {
        const auto claim = [&](const std::string& kind) {
            return context.options.has(kind) ? output::claim_output(context.output_folder, "trace." + kind) : "";
        };
        if (context.options.has("fst")) {
            output::require_fst();
        }
        return {claim("vcd"),          claim("fst"),
                selection_of(context), join(context.options.all("vcd-signals"), ","),
                core::unit_name,       [&clock = context.environment.clock] { return clock.now(); }};
    }

    const core::Environment& environment_;
    const output::RtlWaveforms& rtl_;
    output::Waveform waveform_;
};

bool has_waves(const Options& options) { return options.has("vcd") || options.has("fst"); }

std::unique_ptr<Extension> start_waves(const RunContext& context) {
    return has_waves(context.options) ? std::make_unique<Waves>(context) : nullptr;
}

std::unique_ptr<Extension> start_timeline(const RunContext& context) {
    if (!context.options.has("timeline")) {
        return nullptr;
    }
    return std::make_unique<Trace<output::Timeline>>(context, output::claim_output(context.output_folder, "trace.json"),
                                                     selection_of(context));
}

std::unique_ptr<Extension> start_profile(const RunContext& context) {
    if (!context.options.has("profile")) {
        return nullptr;
    }
    return std::make_unique<Profiling>(context);
}

std::unique_ptr<Extension> start_page(const RunContext& context) {
    if (!context.options.has("html")) {
        return nullptr;
    }
    return std::make_unique<Trace<output::Page>>(context, output::claim_output(context.output_folder, "report.html"),
                                                 selection_of(context));
}

// An option that would do nothing is a mistake.
std::unique_ptr<Extension> check_options(const RunContext& context) {
    const Options& options = context.options;
    if (options.has("vcd-signals") && !has_waves(options)) {
        throw UsageError("--vcd-signals does nothing by itself; add --vcd or --fst");
    }
    for (const std::string name : {"trace-cores", "trace-window"}) {
        if (options.has(name) && !has_waves(options) && !options.has("timeline") && !options.has("html")) {
            throw UsageError("--" + name + " does nothing by itself; add --vcd, --fst, --timeline or --html");
        }
    }
    return nullptr;
}

const ExtensionRegistration kCheck{29, check_options};
const ExtensionRegistration kTimeline{31, start_timeline};
const ExtensionRegistration kProfile{32, start_profile};
// After the RTL, whose signals are complete only then.
const ExtensionRegistration kWaves{45, start_waves};
// The page shows the report, so it comes after all that add to it.
const ExtensionRegistration kPage{90, start_page};

}  // namespace
}  // namespace ascsim
