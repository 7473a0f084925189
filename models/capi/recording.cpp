#include "models/capi/recording.h"

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <cerrno>
#include <charconv>
#include <cstring>

#include "models/capi/chip_settings.h"
#include "models/capi/memories.h"
#include "models/spec/files.h"
#include "models/spec/text.h"

namespace ascsim::capi {
namespace {

constexpr std::string_view kMagic = "ascsim-recording";
constexpr const char* kVersion = "2";
constexpr const char* kRecordAgain = "; record it again with --record";

std::string format_line() { return std::to_string(kFormatVersion) + " " + hex(format_fingerprint()); }

// The format of each release is a part of today's: fields and values are only added, and a new field's zero is neutral.
bool is_readable(const std::string& format) { return format == format_line() || format == "1 0x459c656b"; }

std::string one_line(std::string text) {
    std::replace_if(text.begin(), text.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
    return text;
}

template <typename Bytes>
std::string digits_of(const Bytes& bytes) {
    std::string digits(2 * bytes.size(), '0');
    boost::algorithm::hex_lower(bytes.begin(), bytes.end(), digits.begin());
    return digits;
}

}  // namespace

// A foreign file may be huge and have no lines, so only its start is judged.
bool is_recording(const std::filesystem::path& path) {
    std::string start(2 * kMagic.size(), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    return start.compare(bom_bytes(start), kMagic.size(), kMagic) == 0;
}

RecordingWriter::RecordingWriter(std::filesystem::path path, const std::string& unit, const ChipSpec& spec)
    : path_(std::move(path)) {
    if (std::error_code ignored; is_regular_file(path_, ignored) && !is_empty(path_, ignored) && !is_recording(path_)) {
        throw UsageError(path_.string() + " is no recording, and would be replaced; move it away, or change -o");
    }
    file_.open(path_, std::ios::binary);
    if (!file_) {
        throw UsageError("cannot write " + path_.string() + ": " + std::strerror(errno));
    }
    file_ << kMagic << ' ' << kVersion << "\nformat " << format_line() << "\nunit " << unit << "\nplatform "
          << one_line(spec.name) << '\n';
    for (const std::string& setting : settings_of(spec)) {
        file_ << "set " << one_line(setting) << '\n';
    }
}

void RecordingWriter::add(const Record& record) {
    file_ << "command " << digits_of(record.command) << "\norigin " << one_line(record.origin) << '\n';
    for (const auto& [keyword, segments] : {std::pair{"input ", &record.inputs}, {"output ", &record.outputs}}) {
        for (const Segment& segment : *segments) {
            file_ << keyword << memory_key(segment.space) << ' ' << hex(segment.address) << ' '
                  << digits_of(segment.bytes) << '\n';
        }
    }
    ++count_;
}

void RecordingWriter::close() {
    file_ << "end " << std::to_string(count_) << '\n';
    file_.close();
    if (!file_) {
        throw UsageError("cannot complete " + path_.string() + "; check the free space on its disk");
    }
}

RecordingReader::RecordingReader(std::filesystem::path path) : path_(std::move(path)), file_(path_, std::ios::binary) {
    if (!file_) {
        throw UsageError("cannot read " + path_.string() + ": " + std::strerror(errno));
    }
    read_header();
    std::uint64_t count = 0;
    while (next()) {
        ++count;
    }
    if (rest_ != std::to_string(count)) {
        refuse("the recording should hold " + rest_.substr(0, 20) + " commands, but holds " + std::to_string(count) +
               kRecordAgain);
    }
    if (!(file_ >> std::ws).eof()) {
        refuse("text follows the end of the recording; keep each recording in its own file");
    }
    read_header();
}

void RecordingReader::refuse(const std::string& problem) const {
    throw UsageError(path_.string() + ":" + std::to_string(line_number_) + ": " + problem);
}

void RecordingReader::advance() {
    ++line_number_;
    // Every line ends with a line feed, so one without it was cut.
    if (!std::getline(file_, rest_) || file_.eof()) {
        refuse(std::string("the recording is truncated") + kRecordAgain);
    }
    if (!rest_.empty() && rest_.back() == '\r') {
        rest_.pop_back();
    }
    keyword_ = rest_.substr(0, rest_.find(' '));
    rest_.erase(0, keyword_.size() + 1);
}

std::string RecordingReader::take(const char* keyword) {
    if (keyword_ != keyword) {
        refuse(std::string("a line that starts with \"") + keyword + "\" belongs here" + kRecordAgain);
    }
    std::string text = std::move(rest_);
    advance();
    return text;
}

void RecordingReader::read_header() {
    if (!is_recording(path_)) {
        throw UsageError(path_.string() + " is not an ascsim recording; make one with `ascsim run --record UNIT`");
    }
    file_.clear();
    file_.seekg(0);
    line_number_ = 0;
    advance();
    if (rest_ != kVersion) {
        refuse("the recording has version " + rest_.substr(0, 20) + ", but this ascsim reads version " + kVersion +
               kRecordAgain);
    }
    advance();
    if (keyword_ == "format" && !is_readable(rest_)) {
        refuse("the recording has command format " + rest_.substr(0, 20) + ", but this ascsim has " + format_line() +
               kRecordAgain);
    }
    take("format");
    unit_ = take("unit");
    const std::string platform = take("platform");
    std::vector<std::string> settings;
    while (keyword_ == "set") {
        settings.push_back(take("set"));
    }
    try {
        spec_ = chip_from(platform, settings);
    } catch (const UsageError& error) {
        throw UsageError(path_.string() + ": " + error.what());
    }
}

std::vector<std::uint8_t> RecordingReader::parse_bytes(std::string_view digits) const {
    std::vector<std::uint8_t> bytes(digits.size() / 2);
    try {
        boost::algorithm::unhex(digits.begin(), digits.end(), bytes.data());
    } catch (const boost::algorithm::hex_decode_error&) {
        refuse(std::string("the bytes are not pairs of hexadecimal digits") + kRecordAgain);
    }
    return bytes;
}

Segment RecordingReader::parse_segment(const std::string& text) const {
    Segment segment;
    const std::size_t gap = text.find(" 0x");
    segment.space = memory_with_key(std::string_view(text).substr(0, gap)).value_or(Space::None);
    const char* end = text.data() + text.size();
    const auto address = std::from_chars(gap == std::string::npos ? end : &text[gap + 3], end, segment.address, 16);
    if (segment.space == Space::None || address.ec != std::errc() || *address.ptr != ' ') {
        refuse(std::string("a memory, an address and bytes belong here") + kRecordAgain);
    }
    segment.bytes = parse_bytes(address.ptr + 1);
    const std::uint64_t size = memory_size(spec_, segment.space);
    if (segment.bytes.empty() || segment.address >= size || segment.bytes.size() > size - segment.address) {
        refuse(std::string("the bytes do not lie in ") + memory_name(segment.space) + kRecordAgain);
    }
    return segment;
}

std::optional<Record> RecordingReader::next() {
    if (keyword_ == "end") {
        return std::nullopt;
    }
    Record record;
    if (keyword_ == "command") {
        const std::vector<std::uint8_t> bytes = parse_bytes(rest_);
        if (bytes.size() != kCommandBytes) {
            refuse("a command has " + std::to_string(kCommandBytes) + " bytes, not " + std::to_string(bytes.size()) +
                   kRecordAgain);
        }
        std::copy(bytes.begin(), bytes.end(), record.command.begin());
        try {
            decode(record.command);
        } catch (const UsageError& error) {
            refuse(error.what());
        }
    }
    take("command");
    record.origin = take("origin");
    for (; keyword_ == "input" || keyword_ == "output"; advance()) {
        (keyword_ == "input" ? record.inputs : record.outputs).push_back(parse_segment(rest_));
    }
    return record;
}

}  // namespace ascsim::capi
