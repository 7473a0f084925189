#include "platforms/device/simulation.h"

#include <sys/mman.h>
#include <unistd.h>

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

const OptionRegistration kOptions{{
    {"platform,p", "PLATFORM",
     "a product, an SoC name or a TOML file (default: what the program was built for, else atlas-a2)"},
    {"set", "KEY=VALUE", "change one platform value"},
    {"output,o", "DIR", "the output folder (default: ascsim-out)"},
    {"keep-going", nullptr, "collect all faults instead of stopping at the first"},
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
            std::fprintf(stderr, "\r\033[Kascsim: %s, cycle %llu", kernel.c_str(),
                         static_cast<unsigned long long>(cycles));
            next_ = now + std::chrono::milliseconds(250);
            shown_ = true;
        }
    }

private:
    bool terminal_ = isatty(STDERR_FILENO) != 0;
    bool shown_ = false;
    std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
};

// Where the first block that has not ended stands.
isa::Issuer running_issuer(chip::Chip& chip) {
    isa::Issuer issuer;
    for (const auto& core : chip.cores()) {
        if (issuer.source == 0 && core->scalar().busy()) {
            issuer = core->scalar().issuer();
        }
    }
    return issuer;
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

Simulation::Simulation(Options options, const ChipSpec& spec)
    : options_(std::move(options)),
      output_folder_(output_folder_of(options_)),
      max_cycles_(options_.number("max-cycles", UINT64_MAX, 1)),
      environment_(spec),
      extensions_(start_extensions({options_, output_folder_, environment_, make_unit_})),
      chip_("chip", environment_, make_unit_),
      hbm_("hbm", spec, environment_.clock),
      allocator_(spec.hbm.size_bytes) {
    core::wire(chip_.gm(), hbm_.in);
    chip_.numbering().break_at(options_.number("break-at", 0, 1));
    environment_.faults.keep_going = options_.has("keep-going");
    environment_.faults.on_stop = [] {
        if (sc_core::sc_get_status() == sc_core::SC_RUNNING) {
            sc_core::sc_pause();
        }
    };
    // A report of an earlier run must not pass for this one's.
    std::error_code ignored;
    std::filesystem::remove(output_folder_ / "report.json", ignored);
}

std::optional<isa::Interval> Simulation::allocate(std::uint64_t bytes) {
    const std::optional<isa::Interval> range = allocator_.allocate(bytes);
    if (range) {
        environment_.observers.publish(&isa::Observer::gm_allocated, *range);
    }
    return range;
}

bool Simulation::free(std::uint64_t address) {
    const std::optional<isa::Interval> range = allocator_.free(address);
    if (range) {
        madvise(gm().data() + range->begin, range->end - range->begin, MADV_DONTNEED);
        environment_.observers.publish(&isa::Observer::gm_freed, *range);
    }
    return range.has_value();
}

void Simulation::stop_at_limit() {
    isa::Fault fault{isa::Rule::Limit, running_issuer(chip_),
                     "the launch is still running after " + std::to_string(max_cycles_) + " cycles",
                     "check the loop's exit condition, or raise --max-cycles"};
    fault.fatal = true;
    environment_.faults.report(std::move(fault));
}

bool Simulation::run(chip::Kernel kernel) {
    in_launch_ = true;
    if (!sc_core::sc_start_of_simulation_invoked()) {
        sc_core::sc_report_handler::set_actions(sc_core::SC_ID_NO_SC_START_ACTIVITY_, sc_core::SC_DO_NOTHING);
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
    }
    chip_.launch(std::move(kernel));
    chip::BlockScheduler& scheduler = chip_.scheduler();
    const isa::Launch& launch = scheduler.launch();
    ProgressLine progress;
    for (Cycle elapsed = 0; scheduler.running() && !environment_.faults.stopped() && !interrupted_;
         elapsed = environment_.clock.now() - launch.begin) {
        if (!sc_core::sc_pending_activity()) {
            environment_.faults.report(chip::explain_deadlock(chip_, environment_.spec, launch.blocks));
        } else if (elapsed > max_cycles_) {
            stop_at_limit();
        } else {
            // Slices that hold no event are skipped, or time would stand still.
            const sc_core::sc_time slice =
                environment_.clock.duration(std::min(kSliceCycles, max_cycles_ - elapsed) + 1);
            sc_core::sc_start(sc_core::sc_time_to_pending_activity() + slice, sc_core::SC_EXIT_ON_STARVATION);
            progress.update(launch.kernel, elapsed);
        }
    }
    if (scheduler.running() && interrupted_) {
        environment_.faults.report({isa::Rule::Limit,
                                    running_issuer(chip_),
                                    "the launch was interrupted here",
                                    "if it should have ended, check the loop's exit condition",
                                    {},
                                    isa::Severity::Warning});
    }
    if (scheduler.running()) {
        scheduler.end_launch();
    }
    in_launch_ = false;
    return !environment_.faults.stopped() && !interrupted_;
}

void Simulation::finish() {
    if (chip_.scheduler().running()) {
        chip_.scheduler().end_launch();
    }
    environment_.observers.publish(&isa::Observer::run_ended);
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
    output::write_report(report, output_folder_);
    if (!problem.empty()) {
        throw UsageError(problem);
    }
}

}  // namespace ascsim
