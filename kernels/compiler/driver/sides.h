// Decides when host code needs a compile of its own, and what a failed compile shows a source to need.
#pragma once

#include "kernels/compiler/driver/messages.h"
#include "kernels/compiler/driver/translator.h"
#include "kernels/compiler/driver/views.h"

namespace ascsim::compiler {

bool has_host_code(std::string_view preprocessed);
// Whether the source has host code, and reads differently with the host's macros outside device functions.
bool host_code_differs(const Views& preprocessed);

// Adds to `repairs` what these errors in `translated` call for. Returns false if they are the source's own.
bool find_repairs(const std::vector<Message>& messages, const Views& preprocessed, std::string_view translated,
                  Repairs& repairs);

}  // namespace ascsim::compiler
