// Rule `overlap`: how an instruction's destination may coincide with its sources.
#pragma once

#include <optional>

#include "models/isa/definition.h"

namespace ascsim::check {

std::optional<isa::Finding> find_bad_overlap(const isa::Definition& definition, const isa::Instruction& instruction,
                                             const isa::Description& description);

}  // namespace ascsim::check
