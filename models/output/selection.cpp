#include "models/output/selection.h"

#include <charconv>
#include <cmath>
#include <map>
#include <optional>

#include "models/spec/text.h"

namespace ascsim::output {
namespace {

std::optional<std::uint32_t> number_in(const std::string& text) {
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

bool names_core(std::string item, const ChipSpec& spec, std::uint32_t core) {
    std::replace(item.begin(), item.end(), '_', '.');
    item.erase(0, item.rfind("core", 0) == 0 ? 4 : 0);
    const std::size_t dash = item.find('-');
    const auto first = number_in(item.substr(0, dash));
    const auto last = dash == std::string::npos ? first : number_in(item.substr(dash + 1));
    const std::uint32_t group = core / spec.cores_per_group();
    return first && last ? group >= *first && group <= *last : "core" + item == spec.core_name(core);
}

std::optional<Cycle> cycle_in(const std::string& text, const ChipSpec& spec, Cycle otherwise) {
    if (text.empty()) {
        return otherwise;
    }
    const double mhz = spec.chip.clock_mhz;
    const std::map<std::string, double> units{{"", 1}, {"ns", mhz / 1000}, {"us", mhz}, {"ms", mhz * 1000}};
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const auto unit = units.find(end);
    if (error != std::errc() || unit == units.end() || !(value >= 0 && value * unit->second < 1e15)) {
        return std::nullopt;
    }
    return static_cast<Cycle>(std::llround(value * unit->second));
}

}  // namespace

std::vector<std::string> items_of(const std::string& list) {
    std::vector<std::string> items(list.empty() ? 0 : 1);
    for (const char letter : lower_case(list)) {
        if (letter == ',') {
            items.emplace_back();
        } else if (letter != ' ') {
            items.back() += letter;
        }
    }
    return items;
}

Selection::Selection(const ChipSpec& spec, const std::string& core_list, const std::string& window)
    : cores(spec.core_count(), core_list.empty()) {
    for (const std::string& item : items_of(core_list)) {
        bool found = false;
        for (std::uint32_t core = 0; core < cores.size(); ++core) {
            if (names_core(item, spec, core)) {
                cores[core] = found = true;
            }
        }
        if (!found) {
            throw UsageError("--trace-cores: \"" + item + "\" names no core of " + spec.name +
                             "; write numbers from 0 to " +
                             std::to_string(spec.chip.cores + spec.standalone_cores() - 1) +
                             ", ranges such as 0-3, or names such as " + spec.core_name(spec.cores_per_group() - 1));
        }
    }
    if (window.empty()) {
        return;
    }
    const std::string text = join(items_of(window), ",");
    const std::size_t colon = text.find(':');
    const auto from = cycle_in(text.substr(0, colon), spec, begin);
    const auto to = colon == std::string::npos ? std::nullopt : cycle_in(text.substr(colon + 1), spec, end);
    if (!from || !to || *from >= *to) {
        throw UsageError(
            "--trace-window " + window +
            ": write FROM:TO with FROM before TO, in cycles or with ns, us or ms, as in 1000:5000 or 2us:");
    }
    begin = *from;
    end = *to;
}

}  // namespace ascsim::output
