// The output folder of one run. It never holds the files of two runs, and nothing of the user's is removed or replaced.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>

namespace ascsim::output {

class OutputFolder {
public:
    enum class IfBusy : std::uint8_t { Refuse, UseSubfolder };

    // Locks the folder, which exists, and removes what earlier runs wrote there. Throws UsageError.
    OutputFolder(const std::filesystem::path& path, IfBusy if_busy);
    ~OutputFolder();
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    // Prints a note on the files that look like outputs, and that this run has neither removed nor written.
    void name_leftovers() const;

private:
    std::filesystem::path path_;
    int lock_ = -1;
    std::map<std::filesystem::path, std::filesystem::file_time_type> leftovers_;
};

// Returns the path of report.json, report.html, trace.json or trace.vcd. Throws UsageError if a file of that name is
// there that ascsim did not write.
std::filesystem::path claim_output(const std::filesystem::path& folder, const std::string& name);
[[noreturn]] void refuse_to_replace(const std::filesystem::path& file);

}  // namespace ascsim::output
