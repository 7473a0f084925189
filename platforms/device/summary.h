// The launches of this process, before report.json is written.
#pragma once

#include <boost/json/object.hpp>

namespace ascsim {

// The entry of report.json for the launch that ended last; empty before the first.
boost::json::object last_launch_report();

}  // namespace ascsim
