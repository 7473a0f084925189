// Where the files of this copy of ascsim lie. A build folder and an install prefix have the same layout.
#pragma once

#include <filesystem>

namespace ascsim {

// The folder that holds bin/, lib/, include/ and share/.
const std::filesystem::path& installation_root();
const char* version();

}  // namespace ascsim
