#include "models/numerics/bulk_conversion.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <tuple>

#include "models/numerics/formats.h"
#include "models/numerics/simd.h"

namespace ascsim::numerics {
namespace {

constexpr std::size_t kLeastCount = 16;
constexpr std::size_t kChunk = 256;

// Elements may lie at any address.
template <typename To, typename From, typename Function>
std::size_t transform(void* destination, const void* source, std::size_t count, Function function) {
    for (std::size_t i = 0; i < count; ++i) {
        From value;
        std::memcpy(&value, static_cast<const std::uint8_t*>(source) + i * sizeof value, sizeof value);
        const To result = function(value);
        std::memcpy(static_cast<std::uint8_t*>(destination) + i * sizeof result, &result, sizeof result);
    }
    return count;
}

using Table = std::array<std::uint64_t, 256>;

// What each byte of a narrow type becomes: one element, or two side by side.
const Table& table_for(DataType to, DataType from, Rounding rounding, bool saturate) {
    thread_local std::map<std::tuple<DataType, DataType, Rounding, bool>, Table> tables;
    const auto [entry, added] = tables.try_emplace({to, from, rounding, saturate});
    for (std::uint64_t byte = 0; added && byte < entry->second.size(); ++byte) {
        for (std::size_t i = 0; i < 8 / bits_of(from); ++i) {
            store_element(&entry->second[byte], to, i,
                          convert_bits(load_element(&byte, from, i), from, to, rounding, saturate));
        }
    }
    return entry->second;
}

template <typename To>
void look_up(void* destination, const void* source, std::size_t bytes, const Table& table) {
    transform<To, std::uint8_t>(destination, source, bytes,
                                [&](std::uint8_t byte) { return static_cast<To>(table[byte]); });
}

// Within 2^31 of zero.
double whole_number(double value, Rounding rounding) {
    constexpr double kRounder = 0x1.8p52;
    const double even = value + kRounder - kRounder;
    switch (rounding) {
        case Rounding::NearestEven:
            return even;
        case Rounding::NearestAway:
            return value + std::copysign(0.5, value);
        case Rounding::Floor:
            return even > value ? even - 1 : even;
        case Rounding::Ceil:
            return even < value ? even + 1 : even;
        default:
            return value;
    }
}

template <typename To>
std::size_t round_floats(void* destination, const void* source, DataType from, std::size_t count, Rounding rounding) {
    for (std::size_t done = 0; done < count; done += kChunk) {
        const std::size_t length = std::min(kChunk, count - done);
        float values[kChunk];
        convert(values, DataType::Float, static_cast<const std::uint8_t*>(source) + bytes_of(from, done), from, length);
        transform<To, float>(
            static_cast<std::uint8_t*>(destination) + done * sizeof(To), values, length, [rounding](double value) {
                using Limits = std::numeric_limits<To>;
                value = std::isnan(value) ? 0 : std::clamp<double>(value, Limits::min(), Limits::max());
                return static_cast<To>(whole_number(value, rounding));
            });
    }
    return count;
}

}  // namespace

std::size_t convert_in_bulk(void* destination, DataType to, const void* source, DataType from, std::size_t count,
                            Rounding rounding, bool saturate) {
    if (const std::size_t done = simd::convert(destination, to, source, from, count, rounding, saturate);
        done != 0 || count < kLeastCount) {
        return done;
    }
    if (to == DataType::Float && from == DataType::Int8) {
        return transform<float, std::int8_t>(destination, source, count, [](float value) { return value; });
    }
    if (to == DataType::Float && from == DataType::Int32 && rounding == Rounding::NearestEven) {
        return transform<float, std::int32_t>(destination, source, count,
                                              [](std::int32_t value) { return static_cast<float>(value); });
    }
    if ((bits_of(from) == 8 || bits_of(from) == 4) && bits_of(to) >= 8 && bits_of(to) <= 32) {
        const std::size_t together = 8 / bits_of(from);
        const std::uint64_t width = bytes_of(to, together);
        (width == 1   ? look_up<std::uint8_t>
         : width == 2 ? look_up<std::uint16_t>
         : width == 4
             ? look_up<std::uint32_t>
             : look_up<std::uint64_t>)(destination, source, count / together, table_for(to, from, rounding, saturate));
        return count / together * together;
    }
    if (rounding == Rounding::Odd ||
        (from != DataType::Float && from != DataType::Half && from != DataType::BFloat16)) {
        return 0;
    }
    switch (to) {
        case DataType::Int8:
            return round_floats<std::int8_t>(destination, source, from, count, rounding);
        case DataType::UInt8:
            return round_floats<std::uint8_t>(destination, source, from, count, rounding);
        case DataType::Int16:
            return round_floats<std::int16_t>(destination, source, from, count, rounding);
        case DataType::Int32:
            return round_floats<std::int32_t>(destination, source, from, count, rounding);
        default:
            return 0;
    }
}

}  // namespace ascsim::numerics
