#include "platforms/device/simulation.h"

#include <unistd.h>

#include <fmt/format.h>

#include <boost/json/object.hpp>
#include <chrono>
#include <cstdio>

#include "models/core/monitors.h"
#include "models/output/report.h"
#include "models/spec/text.h"
#include "platforms/loader/platform.h"

// SystemC's own main() refers to this. Programs have their own, and may define sc_main to use SystemC's.
extern "C" __attribute__((weak)) int sc_main(int /*argc*/, char* /*argv*/[]) { return 1; }

namespace ascsim {
namespace {

// Between slices the run looks at Ctrl-C, the limit and the progress line.
constexpr Cycle kSliceCycles = 20000;
// A host that asks this often while nothing can advance, and queues nothing new, is in an endless loop.
constexpr std::uint64_t kMaxVainPolls = 10000;

const OptionRegistration kOptions{{
    {"platform,p", "PLATFORM",
     "a product, an SoC name or a TOML file (default: what the program was built for, else atlas-a2)"},
    {"set", "KEY=VALUE", "change one platform value"},
    {"output,o", "DIR", "the output folder (default: ascsim-out)"},
    {"keep-going", nullptr, "collect all faults instead of stopping at the first"},
    {"baseline", "REPORT",
     "count the findings that this earlier report.json lists, but neither print nor fail on them"},
    {"max-cycles", "N", "stop a launch that takes longer"},
    {"break-at", "SERIAL", "raise SIGTRAP where this instruction issues, for a debugger"},
}};

class ProgressLine {
public:
    ~ProgressLine() {
        if (shown_) {
            std::fputs("\r\033[K", stderr);
        }
    }

    void update(const std::string& kernel, Cycle cycles) {
        const auto now = std::chrono::steady_clock::now();
        if (terminal_ && now >= next_) {
            fmt::print(stderr, "\r\033[Kascsim: {}, cycle {}", kernel, cycles);
            next_ = now + std::chrono::milliseconds(250);
            shown_ = true;
        }
    }

private:
    bool terminal_ = isatty(STDERR_FILENO) != 0;
    bool shown_ = false;
    std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
};

void pause() {
    if (sc_core::sc_get_status() == sc_core::SC_RUNNING) {
        sc_core::sc_pause();
    }
}

}  // namespace

ChipSpec platform_of(const Options& options, const std::string& otherwise) {
    return load_platform(options.text("platform", otherwise), options.all("set")).spec;
}

std::filesystem::path output_folder_of(const Options& options) {
    const std::filesystem::path folder = options.text("output", "ascsim-out");
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error || access(folder.c_str(), W_OK) != 0) {
        throw UsageError("cannot write to the output folder " + folder.string() + ": " +
                         (error ? error.message() : "permission denied") + "; choose another with -o");
    }
    return std::filesystem::absolute(folder);
}

output::OutputFolder take_output_folder(const Options& options) {
    return {output_folder_of(options),
            options.has("output") ? output::OutputFolder::IfBusy::Refuse : output::OutputFolder::IfBusy::UseSubfolder};
}

Simulation::Simulation(Options options, const ChipSpec& spec)
    : options_(std::move(options)),
      baseline_(options_.all("baseline")),
      folder_(take_output_folder(options_)),
      max_cycles_(options_.number("max-cycles", kForever, 1)),
      environment_(spec),
      device_(environment_, !options_.has("no-check"), pause, !options_.has("no-data")),
      extensions_(start_extensions({options_, folder_.path(), environment_, make_unit_, rtl_waveforms_})),
      chip_("chip", environment_, make_unit_),
      l2_start_(options_, chip_.l2(), environment_.observers),
      hbm_("hbm", spec, environment_.clock),
      memory_(environment_, device_, hbm_.storage(), chip_.streams()) {
    core::wire(chip_.gm(), hbm_.in);
    device_.drive(chip_);
    for (const auto& extension : extensions_) {
        extension->chip_built(chip_);
    }
    streams().on_progress = pause;
    chip_.numbering().break_at(options_.number("break-at", 0, 1));
    environment_.faults.keep_going = options_.has("keep-going");
    if (options_.has("baseline")) {
        environment_.faults.baseline = [this](const isa::Fault& fault) { return baseline_.lists(fault); };
    }
}

void Simulation::stop_at_limit() {
    isa::Fault fault{isa::Rule::Limit, device_.scheduler().running_issuer(),
                     fmt::format("the launch is still running after {} cycles", max_cycles_),
                     "check the loop's exit condition, or raise --max-cycles"};
    fault.fatal = true;
    environment_.faults.report(std::move(fault));
}

bool Simulation::run(const std::function<bool()>& done, Cycle patience) {
    running_ = true;
    if (!sc_core::sc_start_of_simulation_invoked() && !done()) {
        sc_core::sc_report_handler::set_actions(sc_core::SC_ID_NO_SC_START_ACTIVITY_, sc_core::SC_DO_NOTHING);
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
    }
    const memory::Clock& clock = environment_.clock;
    const chip::BlockScheduler& scheduler = device_.scheduler();
    const Cycle began = clock.now();
    ProgressLine progress;
    while (!done() && !over() && clock.now() - began < patience && sc_core::sc_pending_activity()) {
        const Cycle elapsed = scheduler.running() ? clock.now() - scheduler.launch().begin : 0;
        if (elapsed > max_cycles_) {
            stop_at_limit();
            break;
        }
        if (scheduler.running()) {
            progress.update(scheduler.launch().kernel, elapsed);
        }
        // Slices that hold no event are skipped, or time would stand still.
        const Cycle slice = std::min({kSliceCycles, max_cycles_ - elapsed, patience - (clock.now() - began)}) + 1;
        const sc_core::sc_time skipped = sc_core::sc_time_to_pending_activity();
        const sc_core::sc_time left = clock.duration(patience == kForever ? 0 : patience - (clock.now() - began));
        if (patience != kForever && skipped > left) {
            sc_core::sc_start(left);
        } else {
            sc_core::sc_start(skipped + clock.duration(slice), sc_core::SC_EXIT_ON_STARVATION);
        }
    }
    running_ = false;
    return done() || over() || sc_core::sc_pending_activity();
}

bool Simulation::wait(isa::StreamId stream, isa::TaskId task, Cycle patience) {
    const auto ended = [&] { return streams().ended(stream, task); };
    // The checker has less to remember if it knows in advance.
    if (patience == kForever) {
        streams().await(stream, task);
    }
    if (!run(ended, patience)) {
        device_.report_deadlock();
    }
    if (patience != kForever && ended()) {
        streams().await(stream, task);
    }
    memory_.settle();
    return ended();
}

bool Simulation::wait_for_all(Cycle patience) {
    if (patience != kForever && run([&] { return streams().idle(); }, patience) && !streams().idle()) {
        return false;
    }
    while (!streams().unawaited().empty() && !over()) {
        const auto [stream, task] = *streams().unawaited().begin();
        wait(stream, task);
    }
    return streams().idle();
}

bool Simulation::poll(isa::StreamId stream, isa::TaskId task) {
    if (streams().ended(stream, task)) {
        return wait(stream, task);
    }
    let_time_pass();
    return false;
}

void Simulation::let_time_pass() {
    const bool was_dry = !sc_core::sc_pending_activity() && sc_core::sc_start_of_simulation_invoked();
    run([&] { return streams().idle(); }, kSliceCycles);
    vain_polls_ = was_dry && !streams().idle() ? vain_polls_ + 1 : 0;
    if (vain_polls_ == kMaxVainPolls) {
        device_.report_deadlock();
    }
}

void Simulation::drain() {
    run([&] { return streams().idle(); }, kForever);
}

void Simulation::finish() {
    chip::BlockScheduler& scheduler = device_.scheduler();
    memory_.settle();
    if (scheduler.running() && interrupted_) {
        environment_.faults.report({isa::Rule::Limit,
                                    scheduler.running_issuer(),
                                    "the launch was interrupted here",
                                    "if it should have ended, check the loop's exit condition",
                                    {},
                                    isa::Severity::Warning});
    }
    scheduler.abandon();
    environment_.observers.publish<&isa::Observer::run_ended>();
    boost::json::object report = output::start_report(environment_.spec.name);
    output::add_faults(report, environment_.faults, environment_.spec);
    if (interrupted_) {
        report["interrupted"] = true;
    }
    output::print_faults(environment_.faults, environment_.spec);
    // One output that cannot be written does not cost the others.
    std::string problem;
    for (const auto& extension : extensions_) {
        try {
            extension->finish(report);
        } catch (const UsageError& error) {
            problem = error.what();
        }
    }
    output::write_report(report, folder_.path());
    folder_.name_leftovers();
    if (!problem.empty()) {
        throw UsageError(problem);
    }
}

}  // namespace ascsim
