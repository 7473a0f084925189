#include "models/output/vcd_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ascsim::output {
namespace {

constexpr std::size_t kBatch = 16384;

// Letters only: some readers stumble over a code that starts with # or $.
std::string code_of(std::size_t index) {
    std::string code;
    do {
        const std::size_t digit = index % 52;
        code += static_cast<char>(digit < 26 ? 'A' + digit : 'a' + digit - 26);
        index /= 52;
    } while (index != 0);
    return code;
}

}  // namespace

VcdWriter::VcdWriter(const std::filesystem::path& path, double clock_mhz, Cycle begin, Cycle end)
    : file_(path), picoseconds_per_cycle_(1e6 / clock_mhz), begin_(begin), end_(end), flush_at_(kBatch) {
    file_ << "$version ascsim, trace format 1 $end\n$comment clock " << fmt::format("{:f}", clock_mhz)
          << " MHz $end\n$timescale 1 ps $end\n";
    declare(kCycle, kCycleBits);
}

void VcdWriter::enter(const std::vector<std::string>& scopes) {
    while (scopes_.size() > scopes.size() || !std::equal(scopes_.begin(), scopes_.end(), scopes.begin())) {
        file_ << "$upscope $end\n";
        scopes_.pop_back();
    }
    while (scopes_.size() < scopes.size()) {
        scopes_.push_back(scopes[scopes_.size()]);
        file_ << "$scope module " << scopes_.back() << " $end\n";
    }
}

VcdWriter::Signal VcdWriter::declare(const std::string& path, unsigned bits, std::uint64_t limit) {
    std::vector<std::string> scopes;
    std::size_t at = 0;
    for (std::size_t dot = path.find('.'); dot != std::string::npos; at = dot + 1, dot = path.find('.', at)) {
        scopes.push_back(path.substr(at, dot - at));
    }
    enter(scopes);
    const std::uint64_t largest = bits >= 64 ? UINT64_MAX : (std::uint64_t{1} << bits) - 1;
    variables_.push_back({code_of(variables_.size()), bits, std::min(limit, largest)});
    file_ << "$var wire " << bits << " " << variables_.back().code << " " << path.substr(at);
    file_ << (bits > 1 ? " [" + std::to_string(bits - 1) + ":0]" : "") << " $end\n";
    return static_cast<Signal>(variables_.size() - 1);
}

void VcdWriter::end_declarations() {
    enter({});
    file_ << "$enddefinitions $end\n";
}

void VcdWriter::write_time(Cycle cycle) {
    written_until_ = cycle;
    file_ << "#" << static_cast<std::uint64_t>(std::llround(static_cast<double>(cycle) * picoseconds_per_cycle_))
          << "\n";
    variables_.front().value = cycle;
    if (dumping_) {
        write_value(variables_.front());
    }
}

void VcdWriter::write_value(Variable& variable) {
    std::uint64_t value = variable.written = std::min(variable.value, variable.limit);
    char text[80];
    char* const end = text + sizeof text;
    char* at = end;
    *--at = '\n';
    at -= variable.code.size();
    std::copy(variable.code.begin(), variable.code.end(), at);
    if (variable.bits > 1) {
        *--at = ' ';
    }
    do {
        *--at = static_cast<char>('0' + (value & 1U));
        value >>= 1U;
    } while (value != 0);
    if (variable.bits > 1) {
        *--at = 'b';
    }
    file_ << std::string_view(at, static_cast<std::size_t>(end - at));
}

void VcdWriter::write_initial_values() {
    write_time(begin_);
    dumping_ = true;
    file_ << "$dumpvars\n";
    for (Variable& variable : variables_) {
        write_value(variable);
    }
    file_ << "$end\n";
}

void VcdWriter::flush(Cycle known) {
    std::stable_sort(changes_.begin(), changes_.end(),
                     [](const Change& a, const Change& b) { return a.cycle < b.cycle; });
    auto next = changes_.begin();
    while (next != changes_.end() && next->cycle < known) {
        const Cycle cycle = next->cycle;
        if (!dumping_ && cycle > begin_) {
            write_initial_values();
        }
        const auto first = next;
        for (; next != changes_.end() && next->cycle == cycle; ++next) {
            std::uint64_t& value = variables_[next->signal].value;
            value = (next->relative ? value : 0) + next->value;
        }
        for (auto change = first; dumping_ && change != next; ++change) {
            Variable& variable = variables_[change->signal];
            if (std::min(variable.value, variable.limit) != variable.written) {
                if (cycle > written_until_) {
                    write_time(cycle);
                }
                write_value(variable);
            }
        }
    }
    changes_.erase(changes_.begin(), next);
    flush_at_ = 2 * changes_.size() + kBatch;
}

void VcdWriter::close(Cycle end) {
    flush(end + 1);
    if (!dumping_) {
        write_initial_values();
    }
    if (std::min(end, end_) > written_until_) {
        write_time(std::min(end, end_));
    }
    file_.close();
}

}  // namespace ascsim::output
