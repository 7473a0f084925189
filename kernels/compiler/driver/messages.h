// Reads what clang prints.
#pragma once

#include <string>
#include <vector>

#include "kernels/compiler/driver/build_error.h"

namespace ascsim::compiler {

struct Message {
    std::string file;
    unsigned line = 0;
    bool is_error = false;  // or else a note on the last one
    std::string text;
};

// The errors and their notes.
std::vector<Message> read_messages(const std::string& output);

// An error that says "[rule] message; fix" is a broken rule, at the first line outside `own_folder` that it names.
std::vector<BuildError::BrokenRule> find_broken_rules(const std::vector<Message>& messages,
                                                      const std::string& own_folder);
void print(const std::vector<BuildError::BrokenRule>& rules);

// Removes what -v has printed of the search for headers, and returns the folders, with those that do not exist.
std::vector<std::string> take_search_folders(std::string& output);

}  // namespace ascsim::compiler
