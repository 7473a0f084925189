// A broken rule, and the log that collects them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "models/isa/rule.h"
#include "models/isa/source.h"

namespace ascsim::isa {

enum class Severity : std::uint8_t { Warning, Error };

// Where and by whom something was done.
struct Issuer {
    SourceId source = 0;
    std::uint64_t serial = 0;  // 0: not an instruction
    std::uint32_t core = 0;
    std::uint32_t block = 0;
};

struct Fault {
    struct Note {
        SourceId source = 0;
        std::string message;
    };

    Rule rule = Rule::Trap;
    Issuer issuer;
    std::string message;
    std::string fix;
    std::vector<Note> related;
    Severity severity = Severity::Error;
    bool fatal = false;  // the run cannot go on, even with --keep-going
    std::uint64_t count = 1;
};

class FaultLog {
public:
    struct Silence {
        Rule rule;
        std::string file;        // the end of a path; empty for any
        std::uint32_t line = 0;  // 0 for any
    };

    bool checked = false;  // a checker reports here
    bool keep_going = false;
    std::vector<Silence> silences;
    std::function<bool(const Fault&)> baseline;  // whether an earlier run's report lists it
    std::function<void()> on_stop;               // called when a fault ends the run

    // Repeats of a rule at one line, against one other line, become a count.
    [[gnu::cold]] void report(Fault fault);

    // Whether a silence covers the fault, so that reporting it would do nothing.
    bool silenced(const Fault& fault) const;

    bool stopped() const { return stopped_; }
    bool has_errors() const { return errors_ != 0; }
    const std::vector<Fault>& faults() const { return faults_; }
    // Those that the baseline lists. They are only counted.
    const std::vector<Fault>& known_faults() const { return known_faults_; }

private:
    struct Place {
        bool known = false;
        std::size_t index = 0;
    };

    std::vector<Fault> faults_;
    std::vector<Fault> known_faults_;
    std::map<std::tuple<Rule, Severity, bool, SourceId, SourceId>, Place> seen_;
    std::size_t errors_ = 0;
    bool stopped_ = false;
};

}  // namespace ascsim::isa
