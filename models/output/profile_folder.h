// The folder of --profile. Its tables look like a card's, so a list with checksums tells which of them are ours.
#pragma once

#include <filesystem>

#include "models/output/profile_tables.h"

namespace ascsim::output {

class ProfileFolder {
public:
    // Removes the files that are still as a run wrote them, and the folders that this empties.
    static void clear(const std::filesystem::path& folder);

    ProfileFolder(const ChipSpec& spec, std::filesystem::path folder);  // throws UsageError
    // The first launch is at the top. With more, each also has a folder KERNEL/NUMBER, as with the vendor's profiler.
    void add(const std::string& kernel, Tables tables);
    void finish() const;  // throws UsageError if a file could not be written

private:
    void write(const Tables& tables, const std::filesystem::path& subfolder);

    const std::filesystem::path folder_;
    std::map<std::string, std::uint64_t> launches_;   // by kernel
    std::pair<std::filesystem::path, Tables> first_;  // the first launch, until there is a second
    std::string problem_;
};

}  // namespace ascsim::output
