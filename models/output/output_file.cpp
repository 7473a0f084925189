#include "models/output/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <charconv>
#include <cstring>
#include <utility>

#include "models/spec/text.h"

namespace ascsim::output {
namespace {

constexpr std::size_t kBufferBytes = 256U << 10U;

}  // namespace

OutputFile::OutputFile(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) {
        error_ = errno;
        fail();
    }
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) {
        ::close(descriptor_);
    }
}

void OutputFile::fail() const {
    throw UsageError("cannot write " + path_.string() + ": " + std::strerror(error_) + "; " +
                     (error_ == ENOSPC || error_ == EDQUOT || error_ == EFBIG
                          ? "free some space, record less with --trace-cores and --trace-window, or "
                          : "") +
                     "choose another folder with -o");
}

void OutputFile::flush() {
    for (std::size_t done = 0; done < buffer_.size() && error_ == 0;) {
        const ssize_t written = write(descriptor_, buffer_.data() + done, buffer_.size() - done);
        if (written >= 0) {
            done += static_cast<std::size_t>(written);
        } else if (errno != EINTR) {
            error_ = errno;
        }
    }
    buffer_.clear();
}

OutputFile& OutputFile::operator<<(std::string_view text) {
    buffer_ += text;
    // Whole lines only, so that a process that is killed leaves a file that can still be read.
    if (buffer_.size() >= kBufferBytes && buffer_.back() == '\n') {
        flush();
    }
    return *this;
}

OutputFile& OutputFile::operator<<(std::uint64_t number) {
    char digits[20];
    buffer_.append(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
    return *this;
}

void OutputFile::close() {
    flush();
    if (::close(std::exchange(descriptor_, -1)) != 0 && error_ == 0) {
        error_ = errno;
    }
    if (error_ != 0) {
        fail();
    }
}

void write_file(const std::filesystem::path& path, std::string_view text) {
    OutputFile file(path);
    file << text;
    file.close();
}

}  // namespace ascsim::output
