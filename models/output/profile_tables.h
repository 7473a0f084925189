// The CSV files of the vendor's profiler (msprof op), under its column names and definitions.
#pragma once

#include <map>

#include "models/analysis/figures.h"

namespace ascsim::output {

// What one core did for one block.
struct BlockCounters {
    struct Traffic {
        std::uint64_t read = 0;
        std::uint64_t written = 0;
    };
    struct Arithmetic {
        Cycle cycles = 0;
        std::uint64_t instructions = 0;
    };

    isa::Block block;
    Cycle cycles = 0;
    std::array<analysis::PipeFigures, kPipes> pipes;  // `instructions` leaves flags and barriers out
    std::array<Cycle, kPipes> queue_full{};
    std::map<std::pair<Pipe, DataType>, Arithmetic> arithmetic;
    std::map<std::pair<Space, Pipe>, Traffic> traffic;
    std::map<std::pair<Space, Space>, std::uint64_t> moved;
    Cycle in_functions = 0;
    std::array<std::uint64_t, 2> l2_hits{};  // of reads, then of writes
    std::array<std::uint64_t, 2> l2_misses{};
};

// Text by file name.
using Tables = std::map<std::string, std::string>;

Tables profile_tables(const ChipSpec& spec, const isa::Launch& launch, const std::vector<BlockCounters>& blocks);

// Stays one cell, and is no formula to a spreadsheet.
std::string csv_cell(const std::string& text);
std::string csv_real(double value);

}  // namespace ascsim::output
