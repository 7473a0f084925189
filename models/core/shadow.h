// A private image of the bytes that one instruction touches, for when it cannot work in the memories themselves.
#pragma once

#include <memory>

#include "models/execute/execute.h"

namespace ascsim::core {

class Shadow {
public:
    Shadow(const isa::Description& description, const ChipSpec& spec);

    const execute::Bases& bases() const { return bases_; }
    std::uint8_t* at(Space space, std::uint64_t address) const {
        return reinterpret_cast<std::uint8_t*>(bases_[index_of(space)] + address);
    }

    // Executes here. An atomic instruction leaves its plain results, for the write to combine with memory.
    void execute(const ChipSpec& spec, const isa::Instruction& instruction, isa::Description& description,
                 const execute::MicroCall* call = nullptr) const;

private:
    std::array<std::unique_ptr<std::uint8_t[]>, kSpaces> images_;
    execute::Bases bases_{};
};

}  // namespace ascsim::core
