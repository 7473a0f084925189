// The types, routes and modes that an instruction can run, but that its call's page lists for some products only.
// They are held against the user's own calls. A library may issue whatever the definitions allow.
#pragma once

#include <vector>

#include "models/isa/capabilities/capability.h"

namespace ascsim::isa {

// Errors come first, since an instruction gets one report.
const std::vector<Capability>& listed_forms();

}  // namespace ascsim::isa
