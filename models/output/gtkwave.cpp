#include "models/output/gtkwave.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/analysis/source_text.h"
#include "models/output/output_file.h"

namespace ascsim::output {
namespace {

// GTKWave's trace flags.
constexpr const char* kOpenGroup = "@800200\n-";
constexpr const char* kOpenGroupEnd = "@1000200\n-";
constexpr const char* kClosedGroup = "@c00200\n-";
constexpr const char* kClosedGroupEnd = "@1401200\n-";
constexpr const char* kTranslated = "@2024\n";
constexpr const char* kStyles[] = {"@24\n", "@28\n", "@8024\n", "@22\n"};

// GTKWave shows only a path's last part, which does not say whose state it is.
std::string caption_of(const std::string& path) {
    const std::size_t last = path.rfind('.');
    const std::size_t begin = path.rfind('.', last - 1) + 1;  // 0 if there is no other dot
    std::string caption = path.substr(begin, path.find('[') - begin);
    caption[last - begin] = ' ';
    return caption;
}

}  // namespace

void GtkwaveLayout::add(const std::string& group, const std::string& path, unsigned bits, Style style,
                        const std::string& table) {
    std::vector<Trace>& traces = groups_[group].traces;
    if (traces.empty()) {
        order_.push_back(group);
    }
    traces.push_back({path + (bits > 1 ? "[" + std::to_string(bits - 1) + ":0]" : ""), style, table});
    if (!table.empty()) {
        tables_.try_emplace(table);
    }
}

void GtkwaveLayout::name_value(const std::string& table, std::uint64_t value, const std::string& name,
                               const std::string& colour) {
    // GTKWave reads a leading ?text? as a colour.
    const std::string prefix = !colour.empty() ? "?" + colour + "?" : name.rfind('?', 0) == 0 ? "?black?" : "";
    tables_[table] += std::to_string(value) + " " + prefix + analysis::printable(name) + "\n";
}

void GtkwaveLayout::write(const std::filesystem::path& dump, double picoseconds) const {
    const std::filesystem::path names = std::filesystem::path(dump).replace_extension(".names");
    const std::filesystem::path save = std::filesystem::path(dump).replace_extension(".gtkw");
    std::error_code reported_by_the_write;
    std::filesystem::create_directory(names, reported_by_the_write);
    for (const auto& [table, text] : tables_) {
        write_file(names / (table + ".txt"), text);
    }
    // The run began by removing a layout of ours, so this one the user has saved.
    if (std::filesystem::is_regular_file(save, reported_by_the_write)) {
        return;
    }

    // With both paths, GTKWave finds the files also after the folder has moved.
    OutputFile file(save);
    file << "[*] ascsim, trace format 1\n[dumpfile] \"" << analysis::printable(dump.string()) << "\"\n[savefile] \""
         << analysis::printable(save.string())
         << "\"\n[timestart] 0\n[size] 1600 1000\n[signals_width] 300\n[treeopen] chip.\n";
    // The zoom that fits the run into about 950 pixels.
    file << fmt::format("*{:f} {:.0f}\n", -std::log2(std::max(picoseconds, 1000.0) * 200 / 950), marker_);
    for (const std::string& name : order_) {
        const Group& group = groups_.at(name);
        if (group.hidden) {
            continue;
        }
        file << (group.open ? kOpenGroup : kClosedGroup) << name << "\n";
        for (const Trace& trace : group.traces) {
            if (trace.table.empty()) {
                file << kStyles[static_cast<unsigned>(trace.style)];
            } else {
                const auto number =
                    static_cast<std::uint64_t>(std::distance(tables_.begin(), tables_.find(trace.table)));
                file << kTranslated << "^" << number + 1 << " " << analysis::printable((names / trace.table).string())
                     << ".txt\n";
            }
            file << "+{" << caption_of(trace.name) << "} " << trace.name << "\n";
        }
        file << (group.open ? kOpenGroupEnd : kClosedGroupEnd) << name << "\n";
    }
    file.close();
}

}  // namespace ascsim::output
