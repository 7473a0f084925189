// --vcd and --fst: the signals of a timing study, in scopes that follow the module hierarchy.
#pragma once

#include <functional>
#include <unordered_map>

#include "models/analysis/mark_times.h"
#include "models/output/gtkwave.h"
#include "models/output/selection.h"
#include "models/output/vcd_writer.h"
#include "models/output/waveform_merge.h"
#include "models/spec/fifo.h"

namespace ascsim::output {

class Waveform final : public analysis::PipeStates<Waveform> {
public:
    struct Config {
        std::filesystem::path vcd;  // one of these two may be empty
        std::filesystem::path fst;
        Selection selection;
        std::string groups;                          // as --vcd-signals gives them; empty for all
        std::function<const char*(Pipe)> unit_name;  // of the pipe's module
        std::function<Cycle()> now;
    };

    // These throw UsageError.
    Waveform(const ChipSpec& spec, Config config);
    void finish(const RtlWaveforms& rtl = {}, bool stopped_at_fault = false);

    void task_began(const isa::Task& task) override;
    void task_ended(const isa::Task& task) override;
    void launch_began(const isa::Launch& launch) override;
    void launch_ended(const isa::Launch& launch) override;
    void block_began(std::uint32_t core, const isa::Block& block, Cycle now) override;
    void block_ended(std::uint32_t core, Cycle now) override;
    void requested(const isa::Issuer& issuer, Pipe pipe, Cycle cycle) override;
    void started(const isa::Ticket& ticket) override;
    void finished(const isa::Ticket& ticket) override;
    void sync_passed(const isa::SyncRecord& sync, const isa::Passage& passage) override;
    void sync_released(const isa::SyncRecord& signal, const isa::Release& release) override;
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace) override;
    void warp_step(const isa::Ticket& function, const isa::WarpEvent& event) override;
    void cross_core_counter(std::uint32_t core, unsigned counter, unsigned value, Cycle now) override;
    void gm_traffic(const isa::GmTraffic& traffic) override;
    void bank_activity(const isa::BankActivity& activity) override;
    void marked(const isa::Issuer& issuer, const isa::Mark& mark, Cycle now) override;

private:
    friend PipeStates;

    using Signal = VcdWriter::Signal;
    using Style = GtkwaveLayout::Style;
    static constexpr Signal kUnused = VcdWriter::kUnused;

    struct Groups {
        explicit Groups(const std::string& list);
        bool pipes, flags, banks, functions, memory, marks;
    };
    struct PipeSignals {
        Signal state = kUnused, opcode = kUnused, line = kUnused, file = kUnused, depth = kUnused;
        std::array<std::uint64_t, 3> shown{};  // opcode, line and file
    };
    struct FlagSignal {
        struct Id {
            Fifo<Cycle> sets;  // that no wait has taken
            Cycle last_wait = 0;
        };

        Signal signal = kUnused;
        std::vector<Id> ids;
    };
    struct BankSignals {
        Signal reads = kUnused, writes = kUnused, conflicts = kUnused;
    };
    struct CoreSignals {
        Signal running = kUnused, block = kUnused, kernel = kUnused, mutexes = kUnused;
        Signal stamp = kUnused, stamps = kUnused;
        std::vector<Signal> traces;  // by ID
        std::array<PipeSignals, kPipes> pipes;
        std::array<std::array<FlagSignal, kPipes>, kPipes> flags;
        std::vector<Signal> counters;
        std::vector<std::uint32_t> announced;  // the last value given for each counter
        std::array<BankSignals, kSpaces> banks;
        std::array<std::vector<Signal>, 4> ports;  // per lane of a vector function
        std::vector<Signal> schedulers;            // 1 + the warp that each issues for
        Signal lanes = kUnused, accesses = kUnused;
        std::uint64_t locked = 0;
        bool used = false;
        bool marked = false;
    };
    struct Place {
        std::uint32_t line = 0;
        std::uint32_t file = 0;
    };

    void add_micro_operation(const isa::Ticket& function, const isa::MicroEvent& event);
    Signal declare(const std::string& group, const std::string& path, unsigned bits, Style style = Style::Number,
                   const std::string& table = {}, std::uint64_t limit = UINT64_MAX);
    void declare_pipes(std::uint32_t core, const std::string& scope);
    void declare_function_ports(std::uint32_t core, const std::string& scope);
    void declare_flags(std::uint32_t core, const std::string& scope);
    void declare_banks(std::uint32_t core, const std::string& scope);
    void declare_marks(std::uint32_t core, const std::string& scope);
    void declare_chip();

    void span(const analysis::Span& span);
    void show_rate(Signal signal, std::uint64_t bytes, Cycle begin, Cycle end);
    void finish_sync(const isa::SyncRecord& sync, Cycle cycle);
    void show_flag(const isa::SyncRecord& sync, Cycle cycle);
    void show_mark(const analysis::TimedMark& timed);
    void flush_if_due();
    Place place_of(isa::SourceId source);
    std::uint64_t number_of(const std::string& table, const std::string& name);

    const Config config_;
    const Groups groups_;
    const std::filesystem::path text_;  // the VCD, which may be only a step towards the FST
    VcdWriter vcd_;
    GtkwaveLayout layout_;
    std::vector<CoreSignals> cores_;
    analysis::MarkTimes marks_;
    std::map<std::uint64_t, std::uint64_t> kernels_;  // the numbers of their names, by running launch
    std::uint64_t launches_begun_ = 0;
    Cycle last_task_end_ = 0;
    Signal kernel_ = kUnused, launch_ = kUnused, launches_ = kUnused, copies_ = kUnused;
    Signal hits_ = kUnused, misses_ = kUnused, requests_ = kUnused;
    Signal hbm_read_ = kUnused, hbm_written_ = kUnused, hbm_requests_ = kUnused;
    Signal l2_rate_ = kUnused, hbm_read_rate_ = kUnused, hbm_write_rate_ = kUnused;
    std::vector<Place> places_{Place{}};
    std::map<std::string, std::map<std::string, std::uint64_t>> numbers_;
    std::unordered_map<const char*, std::uint64_t> micro_numbers_;
};

}  // namespace ascsim::output
