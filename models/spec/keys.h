// The keys of a platform file. The loader, `ascsim platforms` and the platform queries all read this one table.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/spec/chip_spec.h"

namespace ascsim {

struct Key {
    using Field = std::variant<std::uint64_t*, double*, bool*, std::string*, Space*, Pipe*>;

    std::string name;
    Field field;
    std::string unit;
    std::string meaning;
    double min = 0;
    double max = 0;
    bool timing = false;  // a rate or a latency: the shipped files say where its value comes from
    bool present = true;  // false when it describes a memory, path or position that this chip lacks

    std::string text() const;
    std::optional<double> number() const;
};

// The keys, bound to the fields of `spec`.
std::vector<Key> keys_of(ChipSpec& spec);

struct Contradiction {
    std::string key;
    std::string reason;
};

// The first combination of values that no chip can have.
std::optional<Contradiction> find_contradiction(const ChipSpec& spec);

}  // namespace ascsim
