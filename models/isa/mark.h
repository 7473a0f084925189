// The marks that a kernel leaves for traces and the profile. They are no instructions, and take no time.
#pragma once

#include <cstdint>

#include "models/spec/names.h"

namespace ascsim::isa {

struct Mark {
    enum class Kind : std::uint8_t { Stamp, TraceStart, TraceStop, ProfileStart, ProfileStop };
    static constexpr std::uint32_t kStamps = 4096;
    static constexpr std::uint32_t kTraces = 10;

    Kind kind = Kind::Stamp;
    Pipe pipe = Pipe::None;  // whose earlier work the mark follows; None stands for all pipes
    std::uint32_t id = 0;
};

}  // namespace ascsim::isa
