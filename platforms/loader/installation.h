// Where the files of this copy of ascsim lie. A build folder and an install prefix have the same layout.
#pragma once

#include <filesystem>
#include <string>

namespace ascsim {

// The folder that holds bin/, lib/, include/ and share/.
const std::filesystem::path& installation_root();
const char* version();
// The interpreter of the Python parts: $ASCSIM_PYTHON, else an active virtual environment's, else that of the
// .venv beside the build folder, else python3.
std::string python_program();

}  // namespace ascsim
