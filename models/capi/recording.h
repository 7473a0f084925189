// Recordings: a unit's commands, each with the bytes that it needs and the bytes that it must leave.
// The text format is described in docs/cosimulation.md. All calls throw UsageError.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>

#include "models/capi/command_format.h"
#include "models/capi/extents.h"
#include "models/spec/chip_spec.h"

namespace ascsim::capi {

struct Record {
    CommandBytes command{};
    std::string origin;  // for people: the call, its kernel line, core and cycle
    std::vector<Segment> inputs;
    std::vector<Segment> outputs;
};

bool is_recording(const std::filesystem::path& path);

class RecordingWriter {
public:
    // Replaces no file but a recording.
    RecordingWriter(std::filesystem::path path, const std::string& unit, const ChipSpec& spec);

    void add(const Record& record);
    // A recording that was not closed counts as truncated.
    void close();

    const std::filesystem::path& path() const { return path_; }
    std::uint64_t count() const { return count_; }

private:
    const std::filesystem::path path_;
    std::ofstream file_;
    std::uint64_t count_ = 0;
};

class RecordingReader {
public:
    // Checks the whole file, so that no replay starts on one that it cannot finish.
    explicit RecordingReader(std::filesystem::path path);

    const std::string& unit() const { return unit_; }
    const ChipSpec& spec() const { return spec_; }
    std::optional<Record> next();

private:
    [[noreturn]] void refuse(const std::string& problem) const;
    void advance();
    std::string take(const char* keyword);
    void read_header();
    Segment parse_segment(const std::string& text) const;
    std::vector<std::uint8_t> parse_bytes(std::string_view digits) const;

    const std::filesystem::path path_;
    std::ifstream file_;
    std::uint64_t line_number_ = 0;
    std::string keyword_;  // of the line that comes next
    std::string rest_;
    std::string unit_;
    ChipSpec spec_;
};

}  // namespace ascsim::capi
