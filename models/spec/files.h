// Whole files as text.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ascsim {

// Both throw UsageError.
std::string read_file(const std::filesystem::path& file);
void write_file(const std::filesystem::path& file, const std::string& content);

// The bytes of UTF-8's byte order mark that the text starts with: 3 or 0.
std::size_t bom_bytes(std::string_view text);

}  // namespace ascsim
