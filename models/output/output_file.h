// A buffered file for output that streams during a run.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace ascsim::output {

// Observers must not throw into the simulation, so a failed write is remembered, and reported by close().
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);  // throws UsageError
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    OutputFile& operator<<(std::string_view text);
    OutputFile& operator<<(std::uint64_t number);
    void close();  // throws UsageError

private:
    void flush();
    [[noreturn]] void fail() const;

    const std::filesystem::path path_;
    std::string buffer_;
    int descriptor_ = -1;
    int error_ = 0;
};

// Throws UsageError.
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace ascsim::output
