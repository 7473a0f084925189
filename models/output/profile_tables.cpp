#include "models/output/profile_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "models/analysis/source_text.h"
#include "models/spec/text.h"

namespace ascsim::output {
namespace {

constexpr double kGiB = 1 << 30;
constexpr const char* kUnits[kPipes] = {"scalar", "vec", "cube", "mte1", "mte2", "mte3", "fixpipe"};

// Columns are separated by spaces, and braces expand as in a shell.
struct Layout {
    const char* file;
    std::string cube;
    std::string vector;
    std::string common;
};

std::string timed(const std::string& unit) { return " " + unit + "_{time(us),ratio}"; }
std::string moving(const std::string& unit) { return timed(unit) + " " + unit + "_active_bw(GB/s)"; }

// The profiler has one set of columns for chips with vector functions, and one for the rest.
std::vector<Layout> layouts(bool functions) {
    const std::string volumes = "{read,write}_main_memory_datas(KB) GM_to_L1_{datas(KB),bw_usage_rate(%)} " +
                                std::string(functions ? "" : "L1_to_GM_{datas(KB),bw_usage_rate(%)}(estimate) ") +
                                "{L0C_to_L1,L0C_to_GM,GM_to_UB,UB_to_GM}_{datas(KB),bw_usage_rate(%)}";
    const std::string l2 = functions ? "{read,write}_{close,far}_{hit,miss,victim} {read,write}_hit_rate(%)"
                                     : "write_cache_{hit,miss_allocate} r{0,1}_read_cache_{hit,miss_allocate} "
                                       "{write,read,total}_hit_rate(%)";
    std::vector<Layout> all{
        {"Memory", "{l1,main_mem}_{read,write}_bw(GB/s) mte{1,2,3}_{instructions,ratio}",
         "{ub_to_gm,gm_to_ub,main_mem_read,main_mem_write}_bw(GB/s) mte{2,3}_{instructions,ratio}", volumes},
        {"MemoryL0", "l0{a,b}_{read,write}_bw(GB/s) l0c_{read,write}_bw_cube(GB/s)", ""},
        {"MemoryUB", "",
         std::string("ub_{read,write}_bw_vector(GB/s) ub_{read,write}_bw_") + (functions ? "gm" : "scalar") + "(GB/s)"},
        {"L2Cache", l2, l2},
        {"ResourceConflictRatio", "{cube,mte1,mte2,mte3}_wait_ratio",
         std::string(functions ? "vec_{stu,ldu,sfu}" : "vec_{total,bankgroup,bank,resc,mte}") +
             "_cflt_ratio {vec,mte2,mte3}_wait_ratio"}};
    if (functions) {
        all.push_back({"PipeUtilization",
                       timed("cube") + timed("scalar") + moving("mte1") + moving("mte2") + moving("mte3") +
                           moving("fixpipe") + " icache_miss_rate",
                       timed("vec") + timed("scalar") + moving("mte2") + moving("mte3") + " icache_miss_rate"});
        all.push_back({"ArithmeticUtilization", "cube_ratio cube_{fp,int}_ratio cube_{total,fp,int}_instr_number",
                       "vec_ratio vec_{vf,sfu,simt_vf}_ratio"});
    } else {
        all.push_back(
            {"PipeUtilization",
             timed("cube") + timed("mte1") + timed("mte2") + moving("mte3") + moving("fixpipe") + " icache_miss_rate" +
                 timed("scalar") +
                 " scalar_{single,dual,mte1_stall,mte2_stall,mte3_stall,cube_stall,wait_ib,wait}_time(us)",
             timed("vec") + moving("mte2") + moving("mte3") + " icache_miss_rate" + timed("scalar") +
                 " scalar_{single,dual,mte2_stall,mte3_stall,stall_by_ub,vector_stall,wait_ib,wait}_time(us)"});
        all.push_back({"ArithmeticUtilization",
                       "cube_ratio cube_{fp16,int8}_ratio cube_fops cube_{total,fp,int}_instr_number",
                       "vec_ratio vec_{fp32,fp16,int32,int16,misc}_ratio vec_fops"});
    }
    return all;
}

void expand(const std::string& text, std::vector<std::string>& columns) {
    const std::size_t space = text.find(' ');
    const std::size_t open = text.find('{');
    if (space != std::string::npos) {
        expand(text.substr(0, space), columns);
        expand(text.substr(space + 1), columns);
    } else if (open != std::string::npos) {
        const std::size_t close = text.find('}');
        for (std::size_t at = open, end = 0; at < close; at = end) {
            end = text.find_first_of(",}", at + 1);
            expand(text.substr(0, open) + text.substr(at + 1, end - at - 1) + text.substr(close + 1), columns);
        }
    } else if (!text.empty() && std::find(columns.begin(), columns.end(), text) == columns.end()) {
        columns.push_back(text);
    }
}

// One block's values by column, without the prefix of the core's kind. What is missing is NA.
class Values {
public:
    Values(const ChipSpec& spec, const isa::Launch& launch, const BlockCounters& counters)
        : spec_(spec), counters_(counters), total_(static_cast<double>(counters.cycles)), span_(total_) {
        if (launch.shape.mixed()) {
            const double task = spec.microseconds(launch.end - launch.begin);
            span_ = task * spec.chip.clock_mhz;
            total_ = spec.has(Feature::Reg) || task < 1 ? total_ : std::floor(task) * spec.chip.clock_mhz;
        }
        add_time("time(us)", counters.cycles);
        add_count("total_cycles", counters.cycles);
        add_pipes();
        add_arithmetic();
        add_memories();
        add_l2();
    }

    std::string operator[](const std::string& column) const {
        const auto found = cells_.find(column);
        return found != cells_.end() ? found->second : "NA";
    }

private:
    void add_quotient(const std::string& column, double numerator, double denominator) {
        if (denominator > 0) {
            cells_[column] = csv_real(numerator / denominator);
        }
    }
    void add_count(const std::string& column, std::uint64_t count) { cells_[column] = std::to_string(count); }
    void add_time(const std::string& column, Cycle cycles) { cells_[column] = csv_real(spec_.microseconds(cycles)); }
    void add_ratio(const std::string& column, Cycle cycles) {
        add_quotient(column, static_cast<double>(cycles), total_);
    }
    void add_bandwidth(const std::string& column, std::uint64_t bytes, double cycles) {
        add_quotient(column + "(GB/s)", static_cast<double>(bytes) / kGiB * spec_.chip.clock_mhz * 1e6, cycles);
    }

    void add_pipes() {
        for (std::size_t index = 0; index < kPipes; ++index) {
            const analysis::PipeFigures& pipe = counters_.pipes[index];
            const std::string unit = kUnits[index];
            Cycle waiting = 0;
            for (std::size_t number = 0; number < analysis::kStates; ++number) {
                const auto state = static_cast<analysis::State>(number);
                waiting +=
                    analysis::is_stall(state) && state != analysis::State::QueueFull && state != analysis::State::Drain
                        ? pipe.in(state)
                        : 0;
            }
            // The vendor's counters run on while an instruction that has started waits for a unit flag.
            const Cycle occupied = pipe.busy() + pipe.in(analysis::State::UnitFlag);
            add_time(unit + "_time(us)", occupied);
            add_ratio(unit + "_ratio", occupied);
            add_bandwidth(unit + "_active_bw", pipe.bytes, static_cast<double>(pipe.busy()));
            add_count(unit + "_instructions", pipe.instructions);
            add_count(unit + "_fops", pipe.operations);
            add_ratio(unit + "_wait_ratio", waiting);
            add_time(unit + "_wait_time(us)", waiting);
            add_time("scalar_" + (unit == "vec" ? "vector" : unit) + "_stall_time(us)", counters_.queue_full[index]);
        }
        add_ratio("vec_total_cflt_ratio", counters_.pipes[index_of(Pipe::V)].in(analysis::State::BankConflict));
        add_ratio("vec_vf_ratio", counters_.in_functions);
    }

    void add_arithmetic() {
        std::map<std::string, BlockCounters::Arithmetic> sums;
        for (const auto& [key, part] : counters_.arithmetic) {
            const auto [pipe, type] = key;
            const std::string unit = kUnits[index_of(pipe)];
            const std::string family = unit + (is_float(type) ? "_fp" : "_int");
            const bool named = pipe == Pipe::M || bits_of(type) == 16 || bits_of(type) == 32;
            for (const std::string& name :
                 {unit + "_total", family, named ? family + std::to_string(bits_of(type)) : unit + "_misc"}) {
                sums[name].cycles += part.cycles;
                sums[name].instructions += part.instructions;
            }
        }
        std::vector<std::string> names;
        expand("cube_{total,fp,int,fp16,int8} vec_{fp32,fp16,int32,int16,misc}", names);
        for (const std::string& name : names) {
            add_ratio(name + "_ratio", sums[name].cycles);
            add_count(name + "_instr_number", sums[name].instructions);
        }
    }

    BlockCounters::Traffic traffic(Space space, std::initializer_list<Pipe> pipes = {}) const {
        BlockCounters::Traffic sum;
        for (const auto& [key, part] : counters_.traffic) {
            if (key.first == space && (pipes.size() == 0 || std::count(pipes.begin(), pipes.end(), key.second) != 0)) {
                sum.read += part.read;
                sum.written += part.written;
            }
        }
        return sum;
    }

    void add_memories() {
        const auto add = [&](const std::string& name, const std::string& suffix, const BlockCounters::Traffic& bytes) {
            add_bandwidth(name + "_read_bw" + suffix, bytes.read, span_);
            add_bandwidth(name + "_write_bw" + suffix, bytes.written, span_);
        };
        add("main_mem", "", traffic(Space::GM));
        add("l1", "", traffic(Space::L1));
        add("l0a", "", traffic(Space::L0A));
        add("l0b", "", traffic(Space::L0B));
        add("l0c", "_cube", traffic(Space::L0C, {Pipe::M}));
        add("ub", "_vector", traffic(Space::UB, {Pipe::V}));
        add("ub", "_scalar", traffic(Space::UB, {Pipe::S}));
        add("ub", "_gm", traffic(Space::UB, {Pipe::MTE2, Pipe::MTE3}));
        add_quotient("read_main_memory_datas(KB)", static_cast<double>(traffic(Space::GM).read), 1024);
        add_quotient("write_main_memory_datas(KB)", static_cast<double>(traffic(Space::GM).written), 1024);

        constexpr std::pair<Space, Space> kPaths[] = {{Space::GM, Space::L1},  {Space::L1, Space::GM},
                                                      {Space::L0C, Space::L1}, {Space::L0C, Space::GM},
                                                      {Space::GM, Space::UB},  {Space::UB, Space::GM}};
        for (const auto& [from, to] : kPaths) {
            if (!spec_.runs_path(counters_.block.kind, from, to)) {
                continue;
            }
            const auto found = counters_.moved.find({from, to});
            const std::uint64_t bytes = found != counters_.moved.end() ? found->second : 0;
            const std::string name = std::string(name_of(from)) + "_to_" + name_of(to);
            const char* note = from == Space::L1 ? "(estimate)" : "";
            const double most = spec_.path(from, to).bytes_per_cycle * span_;
            add_bandwidth(lower_case(name) + "_bw", bytes, span_);
            add_quotient(name + "_datas(KB)" + note, static_cast<double>(bytes), 1024);
            add_quotient(name + "_bw_usage_rate(%)" + note, 100 * std::min(static_cast<double>(bytes), most), most);
        }
    }

    // The model's L2 is one slice with one read channel.
    void add_l2() {
        const auto& hits = counters_.l2_hits;
        const auto& misses = counters_.l2_misses;
        const auto add_rate = [&](const std::string& column, std::uint64_t hit, std::uint64_t missed) {
            add_quotient(column, 100 * static_cast<double>(hit), static_cast<double>(hit + missed));
        };
        for (const std::size_t writes : {0U, 1U}) {
            const std::string access = writes != 0 ? "write" : "read";
            const std::string channel = writes != 0 ? "write" : "r0_read";
            add_count(channel + "_cache_hit", hits[writes]);
            add_count(channel + "_cache_miss_allocate", misses[writes]);
            add_count(access + "_close_hit", hits[writes]);
            add_count(access + "_close_miss", misses[writes]);
            add_rate(access + "_hit_rate(%)", hits[writes], misses[writes]);
        }
        add_rate("total_hit_rate(%)", hits[0] + hits[1], misses[0] + misses[1]);
        add_rate("l2_cache_hit_rate(%)", hits[0] + hits[1], misses[0] + misses[1]);
    }

    const ChipSpec& spec_;
    const BlockCounters& counters_;
    double total_;  // what ratios divide by
    double span_;   // what bandwidths divide by
    std::map<std::string, std::string> cells_;
};

struct Column {
    std::string prefix;
    std::string name;
};

std::vector<Column> columns_of(const Layout& layout, const ChipSpec& spec) {
    std::vector<Column> columns;
    const auto add = [&](const char* prefix, const std::string& text) {
        std::vector<std::string> names;
        expand(text, names);
        for (const std::string& name : names) {
            columns.push_back({prefix, name});
        }
    };
    const std::string times = "time(us) total_cycles ";
    if (spec.is_split()) {
        add("aic_", times + layout.cube);
        add("aiv_", times + layout.vector);
    } else {
        add("aic_",
            layout.file == std::string("L2Cache") ? "l2_cache_hit_rate(%)" : times + layout.cube + " " + layout.vector);
    }
    add("", layout.common);
    return columns;
}

std::string basic_info(const ChipSpec& spec, const isa::Launch& launch) {
    const char* type = !spec.is_split()          ? "AiCore"
                       : launch.shape.mixed()    ? "mix"
                       : launch.shape.cubes != 0 ? "cube"
                                                 : "vector";
    const std::string mhz = std::to_string(std::llround(spec.chip.clock_mhz));
    return "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,Rated Freq\n" +
           join({csv_cell(launch.kernel), type, csv_real(spec.microseconds(launch.end - launch.begin)),
                 std::to_string(launch.blocks),
                 launch.shape.mixed() ? std::to_string(launch.blocks * launch.shape.vectors) : "NA", "0", "NA", mhz,
                 mhz},
                ",") +
           "\n";
}

}  // namespace

std::string csv_cell(const std::string& text) {
    std::string cell = analysis::printable(text);
    const std::size_t first = cell.find_first_not_of(' ');
    if (first != std::string::npos && std::string_view("=+-@").find(cell[first]) != std::string_view::npos) {
        cell.insert(0, "'");
    }
    if (cell.find_first_of("\",") == std::string::npos) {
        return cell;
    }
    return "\"" + boost::replace_all_copy(cell, "\"", "\"\"") + "\"";
}

std::string csv_real(double value) { return fmt::format("{:.6f}", value); }

Tables profile_tables(const ChipSpec& spec, const isa::Launch& launch, const std::vector<BlockCounters>& blocks) {
    Tables tables{{"OpBasicInfo.csv", basic_info(spec, launch)}};
    std::vector<std::pair<std::string*, std::vector<Column>>> files;
    for (const Layout& layout : layouts(spec.has(Feature::Reg))) {
        std::string& text = tables[std::string(layout.file) + ".csv"];
        text = spec.is_split() ? "block_id,sub_block_id," : "";
        for (const Column& column : files.emplace_back(&text, columns_of(layout, spec)).second) {
            text.append(column.prefix).append(column.name).append(",");
        }
        text.back() = '\n';
    }
    for (const BlockCounters& counters : blocks) {
        const Values values(spec, launch, counters);
        const bool vector = counters.block.kind == CoreKind::Vector;
        const std::string ids = std::to_string(counters.block.index) + (vector ? ",vector" : ",cube") +
                                std::to_string(counters.block.sub_index) + ",";
        for (const auto& [text, columns] : files) {
            text->append(spec.is_split() ? ids : "");
            for (const Column& column : columns) {
                text->append(column.prefix == (vector ? "aic_" : "aiv_") ? "NA" : values[column.name]).append(",");
            }
            text->back() = '\n';
        }
    }
    return tables;
}

}  // namespace ascsim::output
