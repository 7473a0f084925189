// A set of bytes of one register, or of as much memory.
#pragma once

#include <algorithm>

#include "models/isa/micro_op.h"

namespace ascsim::isa {

struct ByteMask {
    static constexpr std::uint32_t kWords = kRegisterBytes / 64;

    std::uint64_t words[kWords] = {};

    static constexpr ByteMask all() { return {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}}; }
    static ByteMask range(std::uint32_t begin, std::uint32_t end) {
        if (end - begin == kRegisterBytes) {
            return all();
        }
        const auto below = [](std::uint32_t limit, std::uint32_t word) {
            return limit <= 64 * word ? 0 : limit >= 64 * word + 64 ? UINT64_MAX : (std::uint64_t{1} << limit % 64) - 1;
        };
        ByteMask set;
        for (std::uint32_t i = 0; i < kWords; ++i) {
            set.words[i] = below(end, i) & ~below(begin, i);
        }
        return set;
    }

    bool empty() const { return (words[0] | words[1] | words[2] | words[3]) == 0; }
    bool full() const { return (words[0] & words[1] & words[2] & words[3]) == UINT64_MAX; }
    bool has(std::uint32_t byte) const { return ((words[byte / 64] >> byte % 64) & 1U) != 0; }
    void add(std::uint32_t byte, bool wanted = true) {
        words[byte / 64] |= std::uint64_t{wanted ? 1U : 0U} << byte % 64;
    }

    ByteMask operator&(const ByteMask& o) const {
        return {{words[0] & o.words[0], words[1] & o.words[1], words[2] & o.words[2], words[3] & o.words[3]}};
    }
    ByteMask operator|(const ByteMask& o) const {
        return {{words[0] | o.words[0], words[1] | o.words[1], words[2] | o.words[2], words[3] | o.words[3]}};
    }
    ByteMask operator~() const { return {{~words[0], ~words[1], ~words[2], ~words[3]}}; }

    // The first member from `byte` on, or kRegisterBytes.
    std::uint32_t next(std::uint32_t byte) const {
        for (; byte < kRegisterBytes; byte = (byte / 64 + 1) * 64) {
            if (const std::uint64_t rest = words[byte / 64] >> byte % 64; rest != 0) {
                return byte + static_cast<std::uint32_t>(__builtin_ctzll(rest));
            }
        }
        return kRegisterBytes;
    }
    // One past the last member.
    std::uint32_t extent() const {
        for (std::uint32_t i = kWords; i-- > 0;) {
            if (words[i] != 0) {
                return 64 * i + 64 - static_cast<std::uint32_t>(__builtin_clzll(words[i]));
            }
        }
        return 0;
    }

    // visit(begin, end) for each stretch of members.
    template <typename Visit>
    void for_each_run(Visit&& visit) const {
        if (full()) {
            visit(0U, kRegisterBytes);
            return;
        }
        const ByteMask gaps = ~*this;
        for (std::uint32_t begin = next(0); begin < kRegisterBytes;) {
            const std::uint32_t end = gaps.next(begin);
            visit(begin, end);
            begin = next(end);
        }
    }
};

// visit(page, bytes) for each register-sized page of memory that [address, address + bytes) touches.
template <typename Visit>
void for_each_page(std::uint32_t address, std::uint32_t bytes, Visit&& visit) {
    while (bytes != 0) {
        const std::uint32_t begin = address % kRegisterBytes;
        const std::uint32_t length = std::min(bytes, kRegisterBytes - begin);
        visit(address / kRegisterBytes, ByteMask::range(begin, begin + length));
        address += length;
        bytes -= length;
    }
}

}  // namespace ascsim::isa
