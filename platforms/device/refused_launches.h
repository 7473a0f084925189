// Launches that the runtime turned down. A host program need not look at the error, so report.json lists them.
#pragma once

#include <string>

namespace ascsim {

void note_refused_launch(const std::string& kernel);

}  // namespace ascsim
