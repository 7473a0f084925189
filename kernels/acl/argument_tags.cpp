#include "kernels/acl/argument_tags.h"

#include <cstring>

#include "kernels/runtime/windows.h"
#include "platforms/device/process.h"

namespace ascsim::acl {

void tag_pointers(void* arguments, std::size_t bytes) {
    // The owner of a SystemcHost lays its buffers out itself.
    if (process::adopted() != nullptr) {
        return;
    }
    for (std::size_t at = 0; at + sizeof(std::uintptr_t) <= bytes; at += sizeof(std::uintptr_t)) {
        std::uintptr_t word = 0;
        std::memcpy(&word, static_cast<char*>(arguments) + at, sizeof word);
        const std::uint64_t address = word - runtime::windows.gm;
        const auto allocation = address < runtime::windows.gm_bytes
                                    ? process::simulation().memory().allocations().containing(address)
                                    : std::nullopt;
        if (allocation) {
            word = runtime::with_tag(word, allocation->bytes.begin);
            std::memcpy(static_cast<char*>(arguments) + at, &word, sizeof word);
        }
    }
}

}  // namespace ascsim::acl
