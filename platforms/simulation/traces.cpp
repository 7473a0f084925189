// The options that write traces, and the observers behind them.
#include "models/spec/text.h"
#include "models/trace/waveform.h"
#include "platforms/simulation/extension.h"

namespace ascsim {
namespace {

const OptionRegistration kOptions{{
    {"vcd", nullptr, "write trace.vcd, and trace.gtkw for GTKWave"},
    {"vcd-signals", "GROUP,...", "only these of pipes, flags, banks, functions and memory"},
    {"trace-cores", "CORE,...", "trace only these cores, as in 0,2-3,core5.cube"},
    {"trace-window", "FROM:TO", "trace only this time, in cycles or as in 2us:5us"},
}};

trace::Selection selection_of(const RunContext& context) {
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
    }

    void finish(boost::json::object& /*report*/) override { output_.finish(); }

private:
    Output output_;
};

std::unique_ptr<Extension> start_vcd(const RunContext& context) {
    if (!context.options.has("vcd")) {
        return nullptr;
    }
    const memory::Clock& clock = context.environment.clock;
    return std::make_unique<Trace<trace::Waveform>>(
        context, trace::Waveform::Config{context.output_folder / "trace.vcd", selection_of(context),
                                         join(context.options.all("vcd-signals"), ","), core::unit_name,
                                         [&clock] { return clock.now(); }});
}

const ExtensionRegistration kVcd{30, start_vcd};

}  // namespace
}  // namespace ascsim
