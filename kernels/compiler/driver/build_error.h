// How a build fails.
#pragma once

#include <string>
#include <vector>

#include "models/spec/text.h"

namespace ascsim::compiler {

// A compile error that the translator has found. Unlike a BuildError, it has not been printed yet.
struct DialectError : UsageError {
    using UsageError::UsageError;
};

// A step failed, and clang's messages have been printed.
struct BuildError {
    struct BrokenRule {
        std::string rule;
        std::string file;
        unsigned line = 0;
        std::string message;
        std::string fix;
    };
    // Empty for an ordinary compile error. The front end reports its own, and a header one with static_assert(false,
    // "[rule] message; fix").
    std::vector<BrokenRule> broken_rules;

    int exit_status() const { return broken_rules.empty() ? 2 : 3; }
};

}  // namespace ascsim::compiler
