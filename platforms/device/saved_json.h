// JSON as people edit it, with comments and trailing commas.
#pragma once

#include <boost/json/value.hpp>
#include <string>

namespace ascsim {

// Throws UsageError, which starts with `place` and ends with `remedy`.
boost::json::value parse_saved_json(const std::string& text, const std::string& place, const std::string& remedy);

}  // namespace ascsim
