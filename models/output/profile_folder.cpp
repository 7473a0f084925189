#include "models/output/profile_folder.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <fstream>

#include "models/output/output_file.h"
#include "models/output/output_folder.h"
#include "models/spec/text.h"

namespace ascsim::output {
namespace {

namespace fs = std::filesystem;

constexpr const char* kList = ".written";  // a line per file: its checksum and its path
constexpr std::size_t kMaxFolderName = 100;

std::string folder_name(std::string kernel) {
    kernel.resize(std::clamp<std::size_t>(kernel.size(), 1, kMaxFolderName));
    std::replace_if(kernel.begin(), kernel.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    return kernel;
}

std::string checksum_of(const std::string& text) {
    boost::crc_32_type crc;
    crc.process_bytes(text.data(), text.size());
    return fmt::format("{:08x}-{}", crc.checksum(), text.size());
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool has_checksum(const fs::path& file, const std::string& checksum) {
    std::ifstream in(file, std::ios::binary);
    return checksum_of({std::istreambuf_iterator<char>(in), {}}) == checksum;
}

}  // namespace

void ProfileFolder::clear(const fs::path& folder) {
    std::ifstream list(folder / kList);
    if (!list) {
        return;
    }
    std::error_code ignored;
    for (std::string checksum, name; list >> checksum >> name;) {
        const fs::path path = fs::path(name).lexically_normal();
        if (path.is_absolute() || *path.begin() == ".." || !is_file(folder / path) ||
            !has_checksum(folder / path, checksum)) {
            continue;
        }
        fs::remove(folder / path, ignored);
        for (fs::path parent = path.parent_path(); !parent.empty(); parent = parent.parent_path()) {
            rmdir((folder / parent).c_str());
        }
    }
    fs::remove(folder / kList, ignored);
    rmdir(folder.c_str());
}

ProfileFolder::ProfileFolder(const ChipSpec& spec, fs::path folder) : folder_(std::move(folder)) {
    for (const auto& table : profile_tables(spec, {}, {})) {
        if (is_file(folder_ / table.first)) {
            refuse_to_replace(folder_ / table.first);
        }
    }
    write({{"format.txt", "ascsim profile, format 1\n"}}, "");
    finish();
}

void ProfileFolder::finish() const {
    if (!problem_.empty()) {
        throw UsageError(problem_);
    }
}

void ProfileFolder::write(const Tables& tables, const fs::path& subfolder) {
    try {
        std::ofstream list;
        for (const auto& [name, text] : tables) {
            const fs::path file = folder_ / subfolder / name;
            const std::string checksum = checksum_of(text);
            if (is_file(file) && !has_checksum(file, checksum)) {
                refuse_to_replace(file);
            }
            std::error_code reported_by_the_write;
            fs::create_directories(file.parent_path(), reported_by_the_write);
            if (!list.is_open()) {
                list.open(folder_ / kList, std::ios::app);
            }
            list << checksum << ' ' << (subfolder / name).string() << '\n' << std::flush;
            write_file(file, text);
        }
    } catch (const UsageError& error) {
        problem_ = error.what();
    }
}

void ProfileFolder::add(const std::string& kernel, Tables tables) {
    const bool first = launches_.empty();
    const std::string name = folder_name(kernel);
    const fs::path own = fs::path(name) / std::to_string(launches_[name]++);
    write(tables, first ? "" : own);
    write(first_.second, first_.first);
    first_ = {own, first ? std::move(tables) : Tables{}};
}

}  // namespace ascsim::output
