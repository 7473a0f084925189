// Each parser that ascsim has of its own, as a function of arbitrary bytes.
#pragma once

#include <map>
#include <string>

namespace ascsim::fuzz {

// Tells whether the input was accepted. A refusal with a message is fine; any other exception is a bug.
using Parser = bool (*)(const std::string& input);

// By the name of their folder in seeds/.
const std::map<std::string, Parser>& parsers();

}  // namespace ascsim::fuzz
