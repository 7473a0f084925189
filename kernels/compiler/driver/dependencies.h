// What the preprocessor's output depends on: the files that it read, and those that it looked for and did not find.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

namespace ascsim::compiler {

// 32 hexadecimal digits.
std::string digest(std::string_view bytes);
// Changes whenever the file does.
std::string stamp_of(const std::filesystem::path& file);

// The prerequisites of a make rule, as clang writes it.
std::vector<std::string> prerequisites_of(const std::string& rule);
// One rule with the prerequisites of both. The first may be empty.
std::string join_rules(const std::string& first, const std::string& second);

// Describes how things stood when the preprocessor started, which was after `started` was written. `flags` are its own.
std::string record_inputs(const std::vector<std::string>& files, const std::vector<std::string>& search_folders,
                          const std::string& flags, const std::filesystem::path& started);
// True only if the preprocessor would now give the same output.
bool inputs_are_unchanged(std::istream& record);

}  // namespace ascsim::compiler
