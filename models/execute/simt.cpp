#include "models/execute/simt.h"

#include <algorithm>
#include <cmath>

#include "models/numerics/formats.h"

namespace ascsim::execute {
namespace {

using isa::SimtFunction;

std::uint64_t low_bits(std::uint64_t word, unsigned bits) { return bits == 64 ? word : word & ((1ULL << bits) - 1); }

std::uint64_t combine_floats(SimtFunction function, DataType type, std::uint64_t a, std::uint64_t b) {
    const double x = numerics::to_double(a, type);
    const double y = numerics::to_double(b, type);
    if (function == SimtFunction::Max || function == SimtFunction::Min) {
        return std::isnan(x) || (function == SimtFunction::Max ? y > x : y < x) ? b : a;
    }
    return numerics::from_double(function == SimtFunction::Add ? x + y : x - y, type);
}

std::uint64_t combine_integers(SimtFunction function, DataType type, std::uint64_t a, std::uint64_t b) {
    const std::uint64_t sign = is_signed_integer(type) ? 1ULL << (bits_of(type) - 1) : 0;
    switch (function) {
        case SimtFunction::Add:
            return a + b;
        case SimtFunction::Subtract:
            return a - b;
        case SimtFunction::Max:
            return (a ^ sign) < (b ^ sign) ? b : a;
        case SimtFunction::Min:
            return (b ^ sign) < (a ^ sign) ? b : a;
        case SimtFunction::Increment:
            return a >= b ? 0 : a + 1;
        case SimtFunction::Decrement:
            return a == 0 || a > b ? b : a - 1;
        case SimtFunction::And:
            return a & b;
        case SimtFunction::Or:
            return a | b;
        default:
            return a ^ b;
    }
}

std::uint64_t combine(isa::SimtOperation operation, std::uint64_t a, std::uint64_t b) {
    const auto type = static_cast<DataType>(operation.type);
    const unsigned bits = bits_of(type);
    std::uint64_t result = 0;
    for (unsigned at = 0; at < 8U * operation.bytes; at += bits) {
        const auto function = is_float(type) ? combine_floats : combine_integers;
        result |= low_bits(function(operation.function, type, low_bits(a >> at, bits), low_bits(b >> at, bits)), bits)
                  << at;
    }
    return result;
}

}  // namespace

std::uint64_t apply_atomic(isa::SimtOperation operation, std::uint64_t old, std::uint64_t value,
                           std::uint64_t expected) {
    if (operation.function == SimtFunction::CompareAndSwap) {
        return old == expected ? value : old;
    }
    return operation.function == SimtFunction::Exchange ? value : combine(operation, old, value);
}

std::uint64_t reduce_lanes(isa::SimtOperation operation, const std::uint64_t* values, isa::LaneMask lanes) {
    std::uint64_t partial[isa::kWarpSize];
    std::copy_n(values, isa::kWarpSize, partial);
    for (std::uint32_t distance = 1; distance < isa::kWarpSize; distance *= 2) {
        for (std::uint32_t lane = 0; lane < isa::kWarpSize; lane += 2 * distance) {
            if ((lanes >> (lane + distance) & 1U) != 0) {
                const std::uint64_t other = partial[lane + distance];
                partial[lane] = (lanes >> lane & 1U) != 0 ? combine(operation, partial[lane], other) : other;
                lanes |= 1U << lane;
            }
        }
    }
    return partial[0];
}

}  // namespace ascsim::execute
