#include "platforms/device/saved_json.h"

#include <algorithm>
#include <boost/json/parser.hpp>

#include "models/spec/text.h"

namespace ascsim {

boost::json::value parse_saved_json(const std::string& text, const std::string& place, const std::string& remedy) {
    boost::json::parse_options options;
    options.max_depth = 64;
    options.allow_comments = options.allow_trailing_commas = true;
    boost::json::parser parser({}, options);
    std::error_code error;
    const std::size_t taken = parser.write(text, error);
    if (!error) {
        return parser.release();
    }
    // After a slash that begins no comment, Boost reports a place outside the text.
    const std::string line =
        taken > text.size() ? "" : ":" + std::to_string(1 + std::count(text.data(), text.data() + taken, '\n'));
    throw UsageError(place + line + " is not JSON in UTF-8 (" + error.message() + ")" + remedy);
}

}  // namespace ascsim
