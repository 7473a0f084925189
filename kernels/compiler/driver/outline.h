// Where the user's functions begin and end, and the side that their qualifiers give them.
#pragma once

#include "kernels/compiler/driver/tokens.h"

namespace ascsim::compiler {

enum class Side : std::uint8_t { Host, Device, Both, Kernel };

struct Function {
    std::size_t first = 0;
    std::size_t name = 0;  // the last word of it
    std::size_t body = 0;  // the brace that opens it, or the semicolon of a mere declaration
    std::size_t last = 0;
    Side side = Side::Host;
    bool body_is_interface = false;  // constexpr, or with a deduced return type
    bool is_inline = false;          // emitted only where it is used, as a template or a member in its class is
};

// Those declared at namespace or class scope, in order. Throws UsageError.
std::vector<Function> outline(const Tokens& tokens);

struct BracketQualifier {
    std::size_t tokens = 0;  // 0 if there is none
    Side side = Side::Host;
};
// Reads [aicore], [host] or [host, aicore].
BracketQualifier bracket_qualifier_at(const Tokens& tokens, std::size_t at);

}  // namespace ascsim::compiler
