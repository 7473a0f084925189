// The shipped products, generated from their platform files, so that the library needs no file at run time.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace ascsim::capi {

// Each product's settings, as chip_from() takes them.
const std::map<std::string, std::vector<std::string>>& products();

}  // namespace ascsim::capi
