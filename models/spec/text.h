// Small text helpers for messages.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace ascsim {

// Bad input from the user: the message names place, value and remedy. Commands exit with status 2.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

std::string lower_case(std::string text);
std::string hex(std::uint64_t value);
std::string join(const std::vector<std::string>& parts, const std::string& separator);
// The candidate with the smallest edit distance, ignoring letter case.
std::string nearest(const std::string& word, const std::vector<std::string>& candidates);

}  // namespace ascsim
