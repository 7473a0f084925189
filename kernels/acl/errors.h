// What the host runtime's calls share.
#pragma once

#include <mutex>
#include <string>

#include "acl/acl.h"

namespace ascsim::acl {

// Host threads take turns: there is one chip.
std::unique_lock<std::recursive_mutex> lock();

// Keeps the message for aclGetRecentErrMsg, prints it since many programs ignore the code, and returns the code.
aclError fail(aclError code, const std::string& message);

aclError check_stream(const char* call, aclrtStream stream);

}  // namespace ascsim::acl
