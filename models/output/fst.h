// GTKWave's compressed waveform format, through its own library.
#pragma once

#include <filesystem>

namespace ascsim::output {

// These throw UsageError. The first does if ascsim was built without that library.
void require_fst();
// `vcd` is one of ours: it has a declaration or a change on each line.
void write_fst(const std::filesystem::path& vcd, const std::filesystem::path& fst);

}  // namespace ascsim::output
