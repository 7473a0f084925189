#include "models/cosim/reproducer.h"

#include <fcntl.h>
#include <unistd.h>

#include "models/cosim/bench.h"
#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

using Entries = std::vector<History::Entry>;

// Shrinking stops once its replays have taken this many cycles, and ten times those of the first that failed.
constexpr Cycle kShrinkCycles = 5000000;
constexpr std::size_t kVerbatimCommands = 16;

std::string shell_word(const std::string& word) {
    if (word.find_first_of(" \t\n\"'\\$`&|;<>()*?[]{}#~!") == std::string::npos) {
        return word;
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? std::string("'\\''") : std::string{letter};
    }
    return quoted + "'";
}

std::string replay_command(const Design& design, const RigSettings& settings, const std::filesystem::path& file) {
    std::vector<std::string> words{"ascsim replay", shell_word(file), "--rtl", shell_word(design.plugin.path())};
    for (const std::string& argument : settings.arguments) {
        words.push_back(shell_word("--rtl-arg=" + argument));
    }
    const RigSettings usual;
    const auto add = [&](const char* option, auto field) {
        if (settings.*field != usual.*field) {
            constexpr bool kIsSwitch = std::is_same_v<decltype(field), bool RigSettings::*>;
            words.push_back(option + (kIsSwitch ? "" : " " + std::to_string(settings.*field)));
        }
    };
    add("--rtl-stall", &RigSettings::stall_percent);
    add("--rtl-seed", &RigSettings::seed);
    add("--rtl-timeout", &RigSettings::timeout);
    add("--rtl-reorder", &RigSettings::reorders);
    add("--rtl-errors", &RigSettings::error_percent);
    add("--latency", &RigSettings::latency);
    add("--serial", &RigSettings::serial);
    return join(words, " ");
}

// A replay cannot have the chip's timing, so several kinds of timing are tried.
std::vector<RigSettings> timings_like(const RigSettings& given) {
    std::vector<RigSettings> timings{given};
    for (const unsigned stall_percent : {given.stall_percent, 30U, 70U}) {
        for (const Cycle latency : {1, 30, 300}) {
            for (const bool serial : {false, true}) {
                RigSettings& timing = timings.emplace_back(given);
                timing.stall_percent = stall_percent;
                timing.latency = latency;
                timing.serial = serial;
                timing.seed += stall_percent + given.error_percent != 0 || given.reorders ? timings.size() : 0;
            }
        }
    }
    return timings;
}

// Each replay would repeat what the RTL prints.
class Silence {
public:
    Silence() : saved_(dup(STDOUT_FILENO)) { redirect(open("/dev/null", O_WRONLY | O_CLOEXEC)); }
    ~Silence() { redirect(saved_); }
    Silence(const Silence&) = delete;
    Silence& operator=(const Silence&) = delete;

private:
    static void redirect(int descriptor) {
        std::fflush(stdout);
        dup2(descriptor, STDOUT_FILENO);
        close(descriptor);
    }

    const int saved_;
};

class Search {
public:
    Search(const Design& design, const Violation& violation, History& history)
        : design_(design), violation_(violation), history_(history), reference_(design.spec, 1, false) {}

    capi::Record record(History::Entry entry) {
        capi::Record record = history_.read(entry);
        if (!design_.block.is_memory() && record.outputs.empty()) {
            record.outputs = reference_.results_of(capi::decode(record.command), record.inputs);
        }
        return record;
    }

    bool fails(const RigSettings& settings, const RecordSource& next) {
        const ReplayResult result = replay(design_, settings, next);
        // Making an instance costs about as much as this many cycles.
        cycles_ += result.cycles + 2000;
        last_message_ = result.violation ? result.violation->what() : "";
        return result.violation && result.violation->kind == violation_.kind &&
               (!verbatim_ || last_message_ == violation_.what());
    }

    bool fails(const RigSettings& settings, const Entries& entries) {
        auto next = entries.begin();
        return fails(settings, [&] { return next == entries.end() ? std::nullopt : std::optional(record(*next++)); });
    }

    const std::string& last_message() const { return last_message_; }

    // Most failures need only the last few commands. A later one may break the same rule, so the very failure comes
    // first.
    bool find_failing_end(RigSettings& settings, Entries& entries) {
        verbatim_ = true;
        if (find_failing_end(settings, entries, std::min(entries.size(), kVerbatimCommands))) {
            return true;
        }
        verbatim_ = false;
        return find_failing_end(settings, entries, entries.size());
    }

    bool find_failing_end(RigSettings& settings, Entries& entries, std::size_t most) {
        const std::vector<RigSettings> timings = timings_like(settings);
        for (std::size_t count = 1; count / 4 < most; count *= 4) {
            const Entries end(entries.end() - static_cast<long>(std::min(count, entries.size())), entries.end());
            for (const RigSettings& timing : timings) {
                cycles_ = 0;
                if (fails(timing, end)) {
                    settings = timing;
                    entries = end;
                    return true;
                }
            }
        }
        return false;
    }

    // Delta debugging: leaves out ever smaller stretches, until no single command can go.
    void shrink(const RigSettings& settings, Entries& entries) {
        const Cycle budget = kShrinkCycles + 10 * cycles_;
        for (std::size_t stretch = entries.size() / 2; stretch != 0 && cycles_ < budget;) {
            const std::size_t before = entries.size();
            for (std::size_t at = 0; at < entries.size() && cycles_ < budget;) {
                Entries rest = entries;
                rest.erase(rest.begin() + static_cast<long>(at),
                           rest.begin() + static_cast<long>(std::min(at + stretch, rest.size())));
                if (!rest.empty() && fails(settings, rest)) {
                    entries = std::move(rest);
                } else {
                    at += stretch;
                }
            }
            stretch = stretch == 1 && entries.size() < before ? 1 : stretch / 2;
        }
    }

private:
    const Design& design_;
    const Violation& violation_;
    bool verbatim_ = false;  // only the same message counts
    std::string last_message_;
    History& history_;
    Bench reference_;
    Cycle cycles_ = 0;
};

}  // namespace

Reproducer save_reproducer(const Design& design, const RigSettings& settings, const Violation& violation,
                           History& history, std::uint32_t instance, const std::filesystem::path& file) {
    const Silence silence;
    Search search(design, violation, history);
    Entries entries = history.of(instance);
    RigSettings timing = settings;
    const bool found = search.find_failing_end(timing, entries);
    if (found) {
        search.shrink(timing, entries);
    }
    capi::RecordingWriter writer(file, design.block.name, design.spec);
    for (const History::Entry entry : entries) {
        writer.add(search.record(entry));
    }
    writer.close();

    capi::RecordingReader saved(file);
    Reproducer reproducer{file, entries.size(), found && search.fails(timing, [&] { return saved.next(); })};
    const std::string commands =
        entries.size() == 1 ? "this one command" : "these " + std::to_string(entries.size()) + " commands";
    reproducer.advice = reproducer.fails
                            ? "repeat " + commands + " with: " + replay_command(design, timing, file)
                            : file.string() + " holds " + commands +
                                  ", but no replay of it fails, so the fault needs this run's timing; run it again "
                                  "with --fst to see the pins";
    if (reproducer.fails && search.last_message() != violation.what()) {
        reproducer.advice =
            "in the shortest failure of this kind the RTL " + search.last_message() + "; " + reproducer.advice;
    }
    return reproducer;
}

}  // namespace ascsim::cosim
