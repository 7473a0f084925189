#include "models/output/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/json/parse.hpp>
#include <cmath>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "models/analysis/source_text.h"
#include "models/spec/files.h"
#include "models/spec/text.h"

namespace ascsim::output {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

constexpr double kNotable = 0.02;  // of the longer launch

struct Line {
    std::string place;
    double busy = 0;  // these two are means over the cores
    double stalled = 0;
    double critical = 0;
};

// Edits move lines, so a line is known by its pipe, its text, and how many equal ones come before it.
using LineKey = std::tuple<std::string, std::string, unsigned>;

struct Launch {
    std::string kernel;
    std::string bound;
    double cycles = 0;
    double time_us = 0;
    std::map<std::string, double> counters;
    std::map<std::string, std::map<std::string, double>> pipes;  // mean cycles by state
    std::map<LineKey, Line> lines;
    std::map<std::string, std::string> advice;  // by kind and source text
};

struct Run {
    std::string platform;
    std::vector<Launch> launches;
    std::size_t faults = 0;
};

double number(const json::value& owner, const char* key) { return owner.at(key).to_number<double>(); }
std::string text(const json::value& owner, const char* key) {
    return analysis::printable(owner.at(key).as_string().c_str());
}

const json::array& list(const json::value& owner, const char* key) {
    static const json::array none;
    return owner.as_object().contains(key) ? owner.at(key).as_array() : none;
}

std::string place(const json::value& entry) {
    return fs::path(text(entry, "file")).filename().string() + ":" +
           std::to_string(std::llround(number(entry, "line")));
}

Launch read_launch(const json::value& entry) {
    Launch launch{text(entry, "kernel"), text(entry.at("bound"), "name"), number(entry, "cycles"),
                  number(entry, "time_us")};
    launch.counters = {{"blocks", number(entry, "blocks")},
                       {"instructions", number(entry, "instructions")},
                       {"L2 hits", number(entry.at("l2"), "hits")},
                       {"L2 misses", number(entry.at("l2"), "misses")},
                       {"HBM bytes read", number(entry.at("hbm"), "read_bytes")},
                       {"HBM bytes written", number(entry.at("hbm"), "write_bytes")}};
    for (const auto& [name, pipe] : entry.at("pipes").as_object()) {
        auto& states = launch.pipes[analysis::printable(name)];
        states["busy"] = number(pipe, "busy_cycles");
        for (const auto& [state, cycles] : pipe.at("attribution").as_object()) {
            states[analysis::printable(state)] = cycles.to_number<double>() / std::max(1.0, number(pipe, "cores"));
        }
    }
    std::map<std::pair<std::string, std::string>, double> critical;
    for (const json::value& step : list(entry, "critical_path")) {
        critical[{place(step), text(step, "pipe")}] += number(step, "cycles");
    }
    for (const json::value& line : list(entry, "lines")) {
        if (number(line, "line") == 0) {
            continue;
        }
        const std::string pipe = text(line, "pipe");
        const double cores = std::max(1.0, number(entry.at("pipes").at(pipe), "cores"));
        LineKey key{pipe, text(line, "excerpt"), 0};
        while (launch.lines.count(key) != 0) {
            ++std::get<unsigned>(key);
        }
        // A full queue is the fault of the lines before it.
        const double stalled = number(line, "instructions") != 0 ? number(line, "stalled_cycles") : 0;
        launch.lines[key] = {place(line), number(line, "busy_cycles") / cores, stalled / cores,
                             critical[{place(line), pipe}]};
    }
    for (const json::value& advice : list(entry, "advice")) {
        // These are about the whole launch, and their line is only the busiest one.
        const std::string kind = text(advice, "kind");
        const bool has_own_line = kind != "idle-cores" && kind != "uneven-blocks";
        launch.advice[kind + (has_own_line ? text(advice, "excerpt") : "")] =
            place(advice) + ": " + text(advice, "message");
    }
    return launch;
}

Run read_run(const fs::path& path) {
    std::error_code ignored;
    const fs::path file = fs::is_directory(path, ignored) ? path / "report.json" : path;
    if (!fs::is_regular_file(file, ignored)) {
        throw UsageError("cannot read " + file.string() + "; give the folder that `ascsim run -o` wrote");
    }
    std::string content = read_file(file);
    content.erase(0, bom_bytes(content));
    try {
        const json::value report = json::parse(content);
        if (report.at("format") != 1) {
            throw UsageError(file.string() + " is not in format 1; run the program again with this ascsim");
        }
        Run run{text(report, "platform"), {}, report.at("faults").as_array().size()};
        for (const json::value& launch : report.at("launches").as_array()) {
            run.launches.push_back(read_launch(launch));
        }
        return run;
    } catch (const UsageError&) {
        throw;
    } catch (const std::exception&) {
        throw UsageError(file.string() + " is not a whole report of `ascsim run`; run the program again");
    }
}

std::string whole(double value) { return std::to_string(std::llround(value)); }
std::string change(double before, double after) {
    return whole(before) == whole(after) ? whole(after) : whole(before) + " -> " + whole(after);
}

std::string change_with_share(double before, double after) {
    const bool has_share = before != after && before > 0;
    return change(before, after) + (has_share ? fmt::format(" ({:+.1f}%)", 100 * (after / before - 1)) : "");
}

// The entries of both maps side by side, with empty values for those that one lacks.
template <typename Key, typename Value>
std::map<Key, std::pair<Value, Value>> joined(const std::map<Key, Value>& before, const std::map<Key, Value>& after) {
    std::map<Key, std::pair<Value, Value>> both;
    for (const auto& [key, value] : before) {
        both[key].first = value;
    }
    for (const auto& [key, value] : after) {
        both[key].second = value;
    }
    return both;
}

void compare_pipes(std::ostream& out, const Launch& a, const Launch& b) {
    const char* heading = "  pipes (cycles, mean per core):\n";
    for (const auto& [pipe, sides] : joined(a.pipes, b.pipes)) {
        auto states = joined(sides.first, sides.second);
        const auto busy = states["busy"];
        std::vector<std::string> parts{"busy " + change(busy.first, busy.second)};
        for (const auto& [state, cycles] : states) {
            if (state != "busy" && state != "work" &&
                std::abs(cycles.first - cycles.second) > kNotable * std::max(a.cycles, b.cycles)) {
                parts.push_back(state + " " + change(cycles.first, cycles.second));
            }
        }
        if (busy.first != busy.second || (parts.size() > 1 && busy.first != 0)) {
            out << std::exchange(heading, "") << fmt::format("    {:<6}{}", pipe, join(parts, ", ")) << '\n';
        }
    }
}

void compare_lines(std::ostream& out, const Launch& a, const Launch& b, std::size_t max_lines) {
    std::multimap<double, std::string, std::greater<>> rows;
    for (const auto& [key, sides] : joined(a.lines, b.lines)) {
        const auto& [before, after] = sides;
        const double moved = std::abs(before.critical - after.critical) + std::abs(before.busy - after.busy) +
                             std::abs(before.stalled - after.stalled) / 2;
        if (moved < 1) {
            continue;
        }
        const std::string where = after.place.empty()    ? before.place + " (gone)"
                                  : before.place.empty() ? after.place + " (new)"
                                                         : after.place;
        rows.emplace(moved, "    " + where + " on " + std::get<0>(key) + ": critical " +
                                change(before.critical, after.critical) + ", busy " + change(before.busy, after.busy) +
                                ", stalled " + change(before.stalled, after.stalled) + "\n      | " + std::get<1>(key));
    }
    out << (rows.empty() || max_lines == 0 ? "" : "  lines:\n");
    auto row = rows.begin();
    for (std::size_t shown = 0; shown < max_lines && row != rows.end(); ++shown, ++row) {
        out << row->second << '\n';
    }
    if (row != rows.end() && max_lines != 0) {
        out << "    and " << rows.size() - max_lines << " more; see --lines\n";
    }
}

void compare_launches(std::ostream& out, const Launch& a, const Launch& b, std::size_t max_lines) {
    std::ostringstream details;
    details << (a.bound == b.bound ? "" : "  bound by " + a.bound + " -> " + b.bound + "\n");
    for (const auto& [name, counts] : joined(a.counters, b.counters)) {
        if (counts.first != counts.second) {
            details << "  " << name << ": " << change_with_share(counts.first, counts.second) << '\n';
        }
    }
    compare_pipes(details, a, b);
    if (!a.lines.empty() && !b.lines.empty()) {
        compare_lines(details, a, b, max_lines);
        for (const auto& [key, sides] : joined(a.advice, b.advice)) {
            if (sides.first.empty() != sides.second.empty()) {
                details << (sides.first.empty() ? "  new advice: " : "  advice gone: ") << sides.first << sides.second
                        << '\n';
            }
        }
    }
    out << (a.kernel == b.kernel ? a.kernel : a.kernel + " -> " + b.kernel) << ": cycles "
        << change_with_share(a.cycles, b.cycles) << fmt::format(", {:.2f} -> {:.2f} us", a.time_us, b.time_us)
        << (a.cycles == b.cycles && details.str().empty() ? "; no change" : "") << '\n'
        << details.str();
}

// For each launch of `after`, its launch in `before`: the same kernel's in order, then the rest in order.
std::vector<const Launch*> partners_of(const Run& before, const Run& after) {
    std::multimap<std::string, const Launch*> by_kernel;
    std::set<const Launch*> rest;
    for (const Launch& launch : before.launches) {
        by_kernel.emplace(launch.kernel, &launch);
        rest.insert(&launch);
    }
    std::vector<const Launch*> partners;
    for (const Launch& launch : after.launches) {
        const auto same = by_kernel.lower_bound(launch.kernel);
        partners.push_back(same != by_kernel.end() && same->first == launch.kernel ? same->second : nullptr);
        if (rest.erase(partners.back()) != 0) {
            by_kernel.erase(same);
        }
    }
    for (const Launch*& partner : partners) {
        if (partner == nullptr && !rest.empty()) {
            partner = rest.extract(rest.begin()).value();
        }
    }
    return partners;
}

}  // namespace

std::string compare_runs(const fs::path& before, const fs::path& after, std::size_t max_lines) {
    const Run a = read_run(before);
    const Run b = read_run(after);
    std::ostringstream out;
    out << (a.platform == b.platform ? "" : "platform: " + a.platform + " -> " + b.platform + "\n");
    const std::vector<const Launch*> partners = partners_of(a, b);
    std::array<double, 2> totals{};
    for (std::size_t index = 0; index < partners.size(); ++index) {
        totals[1] += b.launches[index].cycles;
        out << "launch " << index << ", ";
        if (partners[index] != nullptr) {
            compare_launches(out, *partners[index], b.launches[index], max_lines);
        } else {
            out << b.launches[index].kernel << ": only in the second run, " << whole(b.launches[index].cycles)
                << " cycles\n";
        }
    }
    const std::set<const Launch*> paired(partners.begin(), partners.end());
    for (const Launch& launch : a.launches) {
        totals[0] += launch.cycles;
        if (paired.count(&launch) == 0) {
            out << launch.kernel << ": only in the first run, " << whole(launch.cycles) << " cycles\n";
        }
    }
    if (a.faults + b.faults != 0) {
        out << "faults: " << a.faults << " -> " << b.faults << '\n';
    }
    out << "total cycles: " << change_with_share(totals[0], totals[1]) << '\n';
    return out.str();
}

}  // namespace ascsim::output
