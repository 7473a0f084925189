// Turns the text of a value into the field that a key names.
#pragma once

#include <string>

#include "models/spec/keys.h"

namespace ascsim {

// Returns what is wrong with `text`, or nothing once the field is set.
std::string assign(const Key& key, const std::string& text);

}  // namespace ascsim
