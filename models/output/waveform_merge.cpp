#include "models/output/waveform_merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "models/output/vcd_writer.h"
#include "models/spec/text.h"

namespace ascsim::output {
namespace {

constexpr std::uint64_t kNever = UINT64_MAX;

// Reads one RTL waveform. Its signal codes get a prefix that no other part has.
class Part {
public:
    Part(const std::filesystem::path& file, std::size_t index, double picoseconds_per_cycle)
        : file_(file), prefix_("_" + std::to_string(index) + "_"), cycle_(picoseconds_per_cycle) {}

    // The outermost scope holds the ports.
    void copy_declarations(const std::string& instance, std::ostream& out, std::vector<RtlPort>& ports) {
        std::vector<std::string> scopes;
        for (std::string line; std::getline(file_, line);) {
            std::istringstream words(line);
            std::string keyword, type, bits, rest;
            words >> keyword;
            if (keyword == "$var") {
                std::getline(words >> type >> bits >> std::ws, rest);
                out << "$var " << type << ' ' << bits << ' ' << prefix_ << rest << '\n';
                if (std::string code, name; scopes.size() == 1 && std::istringstream(rest) >> code >> name) {
                    ports.push_back({instance, fmt::format("rtl.{}.{}.{}", instance, scopes[0], name),
                                     static_cast<unsigned>(std::stoul(bits))});
                }
            } else if (keyword == "$scope" || keyword == "$upscope") {
                if (keyword == "$scope") {
                    words >> type >> scopes.emplace_back();
                } else {
                    scopes.pop_back();
                }
                out << line.substr(line.find('$')) << '\n';
            } else if (keyword == "$enddefinitions") {
                break;
            }
        }
        copy_changes(out);
    }

    std::uint64_t time() const { return time_; }
    Cycle cycle() const { return half_cycles_ / 2; }

    // Up to the next time stamp.
    void copy_changes(std::ostream& out) {
        time_ = kNever;
        for (std::string line; time_ == kNever && std::getline(file_, line);) {
            if (line.empty() || line[0] == '$') {
                continue;
            }
            if (line[0] == '#') {
                half_cycles_ = std::stoull(line.substr(1));
                time_ = static_cast<std::uint64_t>(std::llround(static_cast<double>(half_cycles_) / 2 * cycle_));
            } else {
                out << line.insert(line[0] == 'b' || line[0] == 'r' ? line.find(' ') + 1 : 1, prefix_) << '\n';
            }
        }
    }

private:
    std::ifstream file_;
    std::string prefix_;
    double cycle_;
    std::uint64_t half_cycles_ = 0;
    std::uint64_t time_ = kNever;
};

// Copies the changes up to `time`, each under its own stamp if `stamped`.
void catch_up(std::vector<Part>& parts, std::uint64_t time, bool stamped, std::ostream& out) {
    for (std::uint64_t written = kNever;;) {
        Part& next = *std::min_element(parts.begin(), parts.end(),
                                       [](const Part& a, const Part& b) { return a.time() < b.time(); });
        if (next.time() >= time) {
            return;
        }
        if (stamped && next.time() != written) {
            written = next.time();
            out << fmt::format("#{}\nb{:b} {}\n", written, next.cycle(), VcdWriter::kCycleCode);
        }
        next.copy_changes(out);
    }
}

}  // namespace

std::vector<RtlPort> merge_waveforms(const std::filesystem::path& trace, const RtlWaveforms& waveforms,
                                     double clock_mhz) {
    std::vector<RtlPort> ports;
    if (waveforms.empty()) {
        return ports;
    }
    std::filesystem::path merged = trace;
    merged += ".part";
    std::ifstream model(trace);
    std::ofstream out(merged);
    std::vector<Part> parts;
    std::string line;
    while (std::getline(model, line) && line.rfind("$enddefinitions", 0) != 0) {
        out << line << '\n';
    }
    out << "$scope module rtl $end\n";
    for (const auto& [scope, file] : waveforms) {
        out << "$scope module " << scope << " $end\n";
        parts.emplace_back(file, parts.size(), 1e6 / clock_mhz).copy_declarations(scope, out, ports);
        out << "$upscope $end\n";
    }
    out << "$upscope $end\n" << line << '\n';

    // What happened before the trace begins becomes its initial values.
    bool begun = false;
    while (std::getline(model, line)) {
        const bool is_stamp = !line.empty() && line[0] == '#';
        const std::uint64_t time = is_stamp ? std::stoull(line.substr(1)) : 0;
        if (is_stamp && begun) {
            catch_up(parts, time, true, out);
        }
        out << line << '\n';
        if (is_stamp) {
            catch_up(parts, time + 1, false, out);
            begun = true;
        }
    }

    std::error_code error;
    out.close();
    if (out && begun) {
        std::filesystem::rename(merged, trace, error);
    }
    if (!out || !begun || error) {
        std::filesystem::remove(merged, error);
        throw UsageError("cannot add the RTL's signals to " + trace.string() + "; check the free space on its disk");
    }
    for (const auto& [scope, file] : waveforms) {
        std::filesystem::remove(file, error);
    }
    return ports;
}

}  // namespace ascsim::output
