// The layers of a SCALE-Sim topology: a table of GEMMs or of convolutions.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/tokenizer.hpp>

#include "kernels/workloads/workload.h"
#include "models/analysis/source_text.h"
#include "models/spec/names.h"
#include "models/spec/text.h"

namespace ascsim::workloads {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t kMostLayers = 1000;
constexpr std::uint32_t kLargestFilter = 255, kLargestStride = 63;
constexpr std::uint64_t kLargestTensor = 1ULL << 40U;
constexpr const char* kForms =
    "a row is \"name, M, N, K\" or \"name, height, width, filter height, filter width, channels, filters, stride\"";

Cells cells_of(const std::string& line, char separator) {
    const boost::escaped_list_separator<char> rule("", std::string(1, separator), "\"");
    Cells cells;
    for (const std::string& cell : boost::tokenizer(line, rule)) {
        cells.push_back(boost::trim_copy(cell));
    }
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    return cells;
}

bool is_comment(const std::string& line) { return line.rfind('#', 0) == 0 || line.rfind("sep=", 0) == 0; }

// The one that the first row has most of. Names in later rows may hold the others.
char separator_of(const std::vector<std::string>& lines) {
    const auto first = std::find_if(lines.begin(), lines.end(), [](const std::string& line) {
        return !is_comment(line) && line.find_first_not_of(",; \t") != std::string::npos;
    });
    const auto count = [&](char mark) {
        return first == lines.end() ? 0 : std::count(first->begin(), first->end(), mark);
    };
    return std::max({',', ';', '\t'}, [&](char a, char b) { return count(a) < count(b); });
}

bool is_header(const Cells& cells) {
    return cells.size() > 1 && std::all_of(cells.begin() + 1, cells.end(), [](const std::string& cell) {
               return cell.empty() || std::isalpha(static_cast<unsigned char>(cell[0])) != 0 || (cell[0] & 0x80) != 0;
           });
}

bool is_one_of(const std::string& cell, std::initializer_list<const char*> names) {
    return std::find(names.begin(), names.end(), lower_case(cell)) != names.end();
}

struct Row {
    std::string place;
    Cells cells;
    Type type;
    std::uint32_t batch;

    std::uint32_t number(std::size_t column, const char* name, std::uint64_t most = kLargestSize) const {
        return whole_number(cells.at(column), place + ": " + name, most);
    }

    Tensor tensor(std::uint64_t rows, std::uint64_t columns) const {
        if (rows > kMostRows || rows * columns > kLargestTensor) {
            throw UsageError(
                fmt::format("{}: with batch={}, a tensor has {} rows of {}; the most is {} rows, and 2^40 "
                            "elements",
                            place, batch, rows, columns, kMostRows));
        }
        return {"", type, rows, columns};
    }
};

Layer gemm(const Row& row) {
    const std::uint64_t m = std::uint64_t{row.batch} * row.number(1, "M", kMostRows);
    const Tensor out = row.tensor(m, row.number(2, "N"));
    return gemm_layer(row.cells[0], 1, row.tensor(m, row.number(3, "K")), out);
}

Layer convolution(const Row& row) {
    ProductShape s{1, row.batch, row.number(1, "the height"), row.number(2, "the width")};
    s.filter_height = row.number(3, "the filter's height", std::min(s.height, kLargestFilter));
    s.filter_width = row.number(4, "the filter's width", std::min(s.width, kLargestFilter));
    s.channels = row.number(5, "the number of channels");
    const bool depthwise = row.cells[0].find("DP") != std::string::npos;
    s.filters = row.number(6, "the number of filters", depthwise ? kLargestSize / s.channels : kLargestSize);
    s.stride = row.number(7, "the stride", kLargestStride);
    const std::string shape = fmt::format("{}x{}x{}x{} by {} of {}x{} stride {}", s.images, s.height, s.width,
                                          s.channels, s.filters, s.filter_height, s.filter_width, s.stride);
    const std::uint64_t pixels = row.tensor(std::uint64_t{s.images} * s.height * s.width, s.channels).rows;
    const std::uint64_t outputs = std::uint64_t{s.images} * s.out_height() * s.out_width();
    const std::uint64_t operations = 2 * outputs * s.taps() * s.channels * s.filters;
    const std::uint32_t per_channel = depthwise ? s.filters : 0;
    if (depthwise) {
        // The cube takes a fractal's width of channels at a time.
        const std::uint32_t c0 = kBlockBytes / size_of(row.type);
        s.groups = static_cast<std::uint32_t>(ceil_div(s.channels, c0));
        s.in_group = s.channels = c0;
        s.out_group = s.filters = c0 * per_channel;
    } else if (s.taps() > 1) {
        s.channels = std::max(s.channels, kFewChannels);
    }
    if (s.taps() == 1 && s.stride == 1) {
        s.width = static_cast<std::uint32_t>(pixels);
        s.images = s.height = 1;
    }
    s.in_pitch = s.groups * s.channels;
    s.out_pitch = s.groups * s.filters;
    return {row.cells[0], depthwise ? "depthwise" : "conv",
            shape,        1,
            operations,   Product{row.tensor(pixels, s.in_pitch), row.tensor(outputs, s.out_pitch), s, per_channel}};
}

// Columns are taken by their place, so a header must not say otherwise. Returns how many come before a column of notes.
std::size_t check_header(const Row& row) {
    const Cells& cells = row.cells;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const std::string name = lower_case(cells[i]);
        const std::size_t side = name.size() == 1 ? std::string_view("mnk").find(name) : std::string::npos;
        if (side != std::string::npos && cells.size() < 8 && i != side + 1) {
            throw UsageError(row.place + ": the columns are in another order than name, M, N, K; reorder them");
        }
        if ((name.rfind("channel", 0) == 0 && i != 5) || (name.rfind("stride", 0) == 0 && i < 7)) {
            throw UsageError(fmt::format("{}: \"{:.40}\" is column {}; reorder the columns, so that {}", row.place,
                                         analysis::printable(cells[i]), i + 1, kForms));
        }
    }
    const auto is_notes = [](const std::string& name) {
        return is_one_of(name, {"note", "notes", "remark", "remarks", "comment", "comments", "description", "备注"});
    };
    return is_notes(cells.back()) ? cells.size() - 1 : SIZE_MAX;
}

Layer layer_of(Row row) {
    // Some tables keep notes to the right of an empty column.
    const auto gap = std::find(row.cells.begin() + 1, row.cells.end(), "");
    const auto used = gap - row.cells.begin();
    if (used == 8 || used == 9 || (used == 4 && row.cells.size() > 5 && row.cells[5].empty())) {
        row.cells.erase(gap, row.cells.end());
    }
    const std::size_t size = row.cells.size();
    if ((size == 5 || size == 9) && row.cells.back().find(':') != std::string::npos) {
        if (row.cells.back() != "1:1") {
            throw UsageError(fmt::format("{}: the sparsity {:.20} is not modelled; write 1:1", row.place,
                                         analysis::printable(row.cells.back())));
        }
        row.cells.pop_back();
    }
    // A second stride, along the lines.
    if (row.cells.size() == 9 && row.cells[8] == row.cells[7]) {
        row.cells.pop_back();
    }
    if (size == 1) {
        throw UsageError(fmt::format("{} has only one column; start a title with #. Otherwise, {}", row.place, kForms));
    }
    if (is_one_of(row.cells[0].substr(0, row.cells[0].find(':')),
                  {"total", "totals", "subtotal", "grand total", "sum", "合计", "总计", "小计"})) {
        throw UsageError(row.place + " is a row of totals, and no layer; delete it, or give the layer another name");
    }
    if (row.cells.size() != 4 && row.cells.size() != 8) {
        throw UsageError(fmt::format("{} has {} columns; {}", row.place, size, kForms));
    }
    row.cells[0] = analysis::printable(row.cells[0]);
    return row.cells.size() == 4 ? gemm(row) : convolution(row);
}

}  // namespace

Workload read_topology(const std::string& file, const std::string& text, const std::vector<std::string>& words) {
    const Arguments arguments(words, {"batch", "dtype"});
    Row row{"", {}, arguments.type(Type::Half), arguments.number("batch", 1)};
    if (text.rfind("\xff\xfe", 0) == 0 || text.rfind("\xfe\xff", 0) == 0) {
        throw UsageError(file + " is not UTF-8 text; save it as \"CSV UTF-8\"");
    }
    Workload workload{fmt::format("{} in {}, batch {}", analysis::printable(std::filesystem::path(file).stem()),
                                  name_of(row.type), row.batch),
                      "passes", row.batch};
    std::map<std::string, std::size_t> known;
    std::vector<std::string> lines;
    boost::split(lines, boost::replace_all_copy(text, "\r\n", "\n"), [](char c) { return c == '\n' || c == '\r'; });
    const char separator = separator_of(lines);
    bool first = true;
    std::size_t columns = SIZE_MAX;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        row.place = fmt::format("{}:{}", file, i + 1);
        row.cells = cells_of(lines[i], separator);
        if (row.cells.empty() || is_comment(row.cells[0])) {
            continue;
        }
        if (std::exchange(first, false) && is_header(row.cells)) {
            columns = check_header(row);
            continue;
        }
        row.cells.resize(std::min(row.cells.size(), columns));
        Layer layer = layer_of(row);
        auto& product = std::get<Product>(layer.work);
        const ProductShape& s = product.shape;
        workload.resident_bytes += std::uint64_t{s.groups} * s.filters * s.channels * s.taps() * size_of(row.type);
        workload.unit = row.cells.size() >= 8 ? "images" : workload.unit;
        const auto [entry, is_new] = known.emplace(layer.kind + layer.shape, workload.layers.size());
        if (!is_new) {
            ++workload.layers[entry->second].count;
            continue;
        }
        if (known.size() > kMostLayers) {
            throw UsageError(fmt::format("{} is beyond {} distinct layers; split the table", row.place, kMostLayers));
        }
        // Each layer reads where the one before has written.
        product.in.buffer = known.size() % 2 == 0 ? "even" : "odd";
        product.out.buffer = known.size() % 2 == 0 ? "odd" : "even";
        workload.layers.push_back(std::move(layer));
    }
    if (workload.layers.empty()) {
        throw UsageError(fmt::format("{} has no layers; {}", file, kForms));
    }
    return workload;
}

}  // namespace ascsim::workloads
