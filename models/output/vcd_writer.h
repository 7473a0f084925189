// The VCD format. Changes may come out of order: they wait in a buffer until no earlier one can follow.
#pragma once

#include <vector>

#include "models/output/output_file.h"
#include "models/spec/names.h"

namespace ascsim::output {

class VcdWriter {
public:
    using Signal = std::uint32_t;
    static constexpr Signal kUnused = UINT32_MAX;  // changes to it are dropped
    // The first signal counts cycles. It is written only with other changes, or it would outweigh them all.
    static constexpr const char* kCycle = "chip.cycle";
    static constexpr const char* kCycleCode = "A";
    static constexpr unsigned kCycleBits = 48;

    // Only the cycles from `begin` to `end` are written.
    VcdWriter(const std::filesystem::path& path, double clock_mhz, Cycle begin, Cycle end);

    // Declarations come first, grouped by scope. `path` is like "chip.l2.hits". Values above `limit` show as `limit`.
    Signal declare(const std::string& path, unsigned bits, std::uint64_t limit = UINT64_MAX);
    void end_declarations();

    void set(Signal signal, Cycle cycle, std::uint64_t value) { push({cycle, value, signal, false}); }
    void add(Signal signal, Cycle cycle, std::int64_t step) {
        push({cycle, static_cast<std::uint64_t>(step), signal, true});
    }

    bool wants_flush() const { return changes_.size() >= flush_at_; }
    // Writes the changes before `known`.
    void flush(Cycle known);
    void close(Cycle end);  // throws UsageError

private:
    struct Change {
        Cycle cycle;
        std::uint64_t value;
        Signal signal;
        bool relative;
    };
    struct Variable {
        std::string code;
        unsigned bits;
        std::uint64_t limit;
        std::uint64_t value = 0;
        std::uint64_t written = 0;
    };

    void push(const Change& change) {
        if (change.signal != kUnused && change.cycle <= end_) {
            changes_.push_back(change);
        }
    }
    void enter(const std::vector<std::string>& scopes);
    void write_time(Cycle cycle);
    void write_value(Variable& variable);
    void write_initial_values();

    OutputFile file_;
    const double picoseconds_per_cycle_;
    const Cycle begin_;
    const Cycle end_;
    std::vector<std::string> scopes_;
    std::vector<Variable> variables_;
    std::vector<Change> changes_;
    std::size_t flush_at_;
    Cycle written_until_ = 0;
    bool dumping_ = false;
};

}  // namespace ascsim::output
