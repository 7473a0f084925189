// LoadImageToLocal, for its family's function to call.
#pragma once

#include "models/execute/execute.h"

namespace ascsim::execute {

void load_image(const Context& context);

}  // namespace ascsim::execute
