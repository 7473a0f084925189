// A GTKWave save file, so that a waveform opens grouped, and with names in place of numbers.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ascsim::output {

class GtkwaveLayout {
public:
    enum class Style : std::uint8_t { Number, Bits, Graph, Hex };

    // `table` names the values of the signal, if it is not empty.
    void add(const std::string& group, const std::string& path, unsigned bits, Style style, const std::string& table);
    void name_value(const std::string& table, std::uint64_t value, const std::string& name,
                    const std::string& colour = {});
    void unfold(const std::string& group) { groups_[group].open = true; }
    void hide(const std::string& group) { groups_[group].hidden = true; }
    void mark(double picoseconds) { marker_ = picoseconds; }

    // Writes NAME.gtkw beside NAME.vcd or NAME.fst, and the tables into NAME.names/. Throws UsageError.
    void write(const std::filesystem::path& dump, double picoseconds) const;

private:
    struct Trace {
        std::string name;
        Style style;
        std::string table;
    };
    struct Group {
        std::vector<Trace> traces;
        bool open = false;
        bool hidden = false;
    };

    std::vector<std::string> order_;
    std::map<std::string, Group> groups_;
    std::map<std::string, std::string> tables_;
    double marker_ = -1;
};

}  // namespace ascsim::output
