// Work on a stream either runs at once or, while the stream is captured, joins a model.
#pragma once

#include <functional>
#include <string>

#include "acl/acl.h"

namespace ascsim::acl {

aclError submit(aclrtStream stream, const std::string& name, std::function<aclError()> task);
// A stream that waits for a captured stream's event is captured too.
void pass_capture(const void* from, const void* to);

}  // namespace ascsim::acl
