#include "kernels/workloads/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/json/value.hpp>

#include "models/analysis/source_text.h"

namespace ascsim::workloads {
namespace {

constexpr std::size_t kLongestName = 40;

// An apostrophe keeps a spreadsheet from taking the text for a formula.
std::string as_cell(std::string text) {
    text.insert(0, text.find_first_of("=+-@") == 0 ? "'" : "");
    return text.find_first_of(",\"") == std::string::npos ? text
                                                          : '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

std::string as_xml(std::string text) {
    boost::replace_all(text, "&", "&amp;");
    boost::replace_all(text, "<", "&lt;");
    boost::replace_all(text, ">", "&gt;");
    return text;
}

std::string short_name(const Layer& layer) { return analysis::valid_utf8(layer.name.substr(0, kLongestName)); }

}  // namespace

void Results::add(const boost::json::object& launch, const std::string& tiling) {
    const auto number = [](const boost::json::value& value) { return value.to_number<double>(); };
    // A pipe's figure is a mean over the cores that ran, and the idle ones count here too.
    const boost::json::value* cube = launch.at("pipes").as_object().if_contains("M");
    const double cores = number(launch.at("blocks")) / static_cast<double>(spec_.chip.cores);
    rows_.push_back({workload_.layers.at(rows_.size()), tiling, std::string(launch.at("bound").at("name").as_string()),
                     number(launch.at("cycles")), number(launch.at("time_us")), number(launch.at("energy_j")),
                     cube == nullptr ? 0 : number(cube->at("busy_cycles")) * cores,
                     number(launch.at("hbm").at("read_bytes")) + number(launch.at("hbm").at("write_bytes"))});
}

double Results::total(double Row::* figure) const {
    double sum = 0;
    for (const Row& row : rows_) {
        sum += static_cast<double>(row.layer.count) * row.*figure;
    }
    return sum;
}

double Results::share(const Row& row, double Row::* figure) const {
    return row.*figure == 0 ? 0 : static_cast<double>(row.layer.count) * row.*figure / total(figure);
}

double Results::hbm_utilisation(double bytes, double time_us) const {
    return bytes / (time_us * spec_.hbm.bandwidth_gb_per_s * 1e3);
}

std::string Results::heading() const { return workload_.title + ", on " + analysis::printable(spec_.name); }

std::string Results::table() const {
    std::size_t names = 5;
    std::size_t shapes = 5;
    for (const Row& row : rows_) {
        names = std::max(names, short_name(row.layer).size());
        shapes = std::max(shapes, row.layer.shape.size());
    }
    std::string text = fmt::format("{}\n{:{}}  {:{}}  count   time (us)  energy (mJ)  share  cube   HBM  bound\n",
                                   heading(), "layer", names, "shape", shapes);
    const auto line = [&](const std::string& name, const std::string& shape, const std::string& count, double part,
                          const auto& figure, const std::string& bound) {
        text += fmt::format("{:{}}  {:{}}  {:>5}  {:10.2f}  {:11.3f}  {:4.0f}%  {:3.0f}%  {:3.0f}%{}\n", name, names,
                            shape, shapes, count, figure(&Row::time_us), 1e3 * figure(&Row::energy_j), 100 * part,
                            100 * figure(&Row::cube_cycles) / figure(&Row::cycles),
                            100 * hbm_utilisation(figure(&Row::hbm_bytes), figure(&Row::time_us)), bound);
    };
    for (const Row& row : rows_) {
        line(
            short_name(row.layer), row.layer.shape, std::to_string(row.layer.count), share(row, &Row::time_us),
            [&](double Row::* figure) { return row.*figure; }, "  " + row.bound);
    }
    line("total", "", "", 1, [&](double Row::* figure) { return total(figure); }, "");
    const auto units = static_cast<double>(workload_.units);
    const double seconds = total(&Row::time_us) * 1e-6;
    const double joules = total(&Row::energy_j);
    return text + fmt::format("{1:.1f} {0}/s, {2:.4g} {0}/J, {3:.0f} W\n", workload_.unit, units / seconds,
                              units / joules, joules / seconds);
}

std::string Results::csv() const {
    std::string text =
        "layer,kind,count,cycles,time_us,energy_j,bound,shape,operations,hbm_bytes,cube_utilisation,hbm_utilisation,"
        "tiling\n";
    for (const Row& row : rows_) {
        const Layer& layer = row.layer;
        text += fmt::format("{},{},{},{:.0f},{:.6f},{:.9g},{},{},{},{:.0f},{:.4f},{:.4f},{}\n", as_cell(layer.name),
                            layer.kind, layer.count, row.cycles, row.time_us, row.energy_j, as_cell(row.bound),
                            layer.shape, layer.operations, row.hbm_bytes, row.cube_cycles / row.cycles,
                            hbm_utilisation(row.hbm_bytes, row.time_us), row.tiling);
    }
    return text;
}

// Drawn here, so that a run needs no Python.
std::string Results::svg() const {
    constexpr std::size_t kPitch = 20, kTop = 56, kBar = 220, kColumn = 350, kLetter = 7;
    std::size_t left = 0;
    for (const Row& row : rows_) {
        left = std::max(left, kLetter * (short_name(row.layer).size() + 8));
    }
    std::string text = fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"ascsim-layers\" width=\"{}\" height=\"{}\" "
        "font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
        "<text x=\"8\" y=\"20\" font-size=\"14\">{}</text>\n",
        left + 2 * kColumn, kTop + kPitch * rows_.size() + 8, as_xml(heading()));
    for (double Row::* figure : {&Row::time_us, &Row::energy_j}) {
        const bool is_time = figure == &Row::time_us;
        const std::size_t x = left + (is_time ? 0 : kColumn);
        double largest = 1e-9;
        for (const Row& row : rows_) {
            largest = std::max(largest, share(row, figure));
        }
        text += fmt::format("<text x=\"{}\" y=\"{}\" font-weight=\"bold\">Share of {:.4g} {}</text>\n", x, kTop - 10,
                            total(figure) * (is_time ? 1e-3 : 1), is_time ? "ms, and bound" : "J");
        std::size_t y = kTop;
        for (const Row& row : rows_) {
            const double part = share(row, figure);
            const double width = part / largest * kBar;
            if (is_time) {
                text += fmt::format("<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{} × {}</text>\n", x - 6, y + 12,
                                    as_xml(short_name(row.layer)), row.layer.count);
            }
            text += fmt::format(
                "<rect x=\"{}\" y=\"{}\" width=\"{:.1f}\" height=\"15\" fill=\"{}\"/>"
                "<text x=\"{:.1f}\" y=\"{}\">{:.1f}% {}</text>\n",
                x, y, width, is_time ? "#1f77b4" : "#ff7f0e", static_cast<double>(x + 5) + width, y + 12, 100 * part,
                is_time ? as_xml(row.bound) : "");
            y += kPitch;
        }
    }
    return text + "</svg>\n";
}

boost::json::object Results::summary() const {
    const double time_us = total(&Row::time_us);
    return {{"title", workload_.title},
            {"unit", workload_.unit},
            {"units", workload_.units},
            {"units_per_s", static_cast<double>(workload_.units) / time_us * 1e6},
            {"time_us", time_us},
            {"energy_j", total(&Row::energy_j)},
            {"cube_utilisation", total(&Row::cube_cycles) / total(&Row::cycles)},
            {"hbm_utilisation", hbm_utilisation(total(&Row::hbm_bytes), time_us)},
            {"resident_bytes", workload_.resident_bytes}};
}

}  // namespace ascsim::workloads
