// A platform as text, for people and for files. All of it comes from the table of keys.
#pragma once

#include "models/spec/keys.h"
#include "platforms/loader/platform.h"

namespace ascsim {

// "published", "fitted", "assumed", or "edited" for a value of the user's that has no mark.
std::string provenance_of(const Platform& platform, const Key& key);

std::string listing_of(Platform platform);
// Loading this gives the same chip.
std::string toml_of(Platform platform);
// docs/platform-reference.md
std::string reference_page();

}  // namespace ascsim
