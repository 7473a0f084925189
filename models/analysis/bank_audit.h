// Finds the lines whose bank conflicts a change of layout would end, by trying such changes on the model of the banks.
#pragma once

#include <map>

#include "models/analysis/figures.h"
#include "models/isa/bank_model.h"

namespace ascsim::analysis {

// Takes an observer's events.
class BankAudit {
public:
    explicit BankAudit(const ChipSpec& spec) : spec_(spec), banks_(spec.memory(Space::UB)) {}

    void launch_began() { samples_.clear(); }
    void finished(const isa::Ticket& ticket) {
        if (ticket.stalls.bank != 0) {
            sample(ticket);
        }
    }
    void micro_operations(const isa::Ticket& function, const isa::MicroTrace& trace);
    // For the lines that lose at least `least` cycles.
    std::vector<BankVerdict> remedies(const std::vector<LineFigures>& lines, Cycle least);

private:
    // The instruction of a line that lost most.
    struct Sample {
        Cycle lost = 0;
        std::vector<isa::Stream> streams;
        std::uint64_t repeats = 0;
        bool strided = false;  // for a copy or a vector function, which have no streams
    };
    struct Change {
        std::vector<isa::Stream> streams;
        Cycle cycles = 0;
        std::uint64_t base = 0;  // of the operand, afterwards
        std::string text;
    };

    void sample(const isa::Ticket& ticket);
    Change best_change(const Change& from, std::uint64_t repeats, const std::vector<std::uint64_t>& settled);
    BankVerdict rearrange(const LineFigures& line, const Sample& sample);

    const ChipSpec& spec_;
    isa::BankModel banks_;
    std::map<std::pair<isa::SourceId, Pipe>, Sample> samples_;
};

}  // namespace ascsim::analysis
