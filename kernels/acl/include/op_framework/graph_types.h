// The graph engine's basic types, as an operator's host code names them.
#pragma once

// Host code relies on the vendor's headers to bring these in.
#include <algorithm>
#include <array>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "graph/tensor.h"
#include "securec.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;
using Status = std::uint32_t;

constexpr graphStatus GRAPH_NOT_CHANGED = 1343242304;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr std::int64_t UNKNOWN_DIM = -1;
constexpr std::int64_t UNKNOWN_DIM_NUM = -2;
constexpr int kDataTypeSizeBitOffset = 1000;

constexpr std::int32_t GetPrimaryFormat(std::int32_t format) { return format & 0xff; }
const char* GetFormatName(Format format);
// -1 for a negative count, a type without a size, or an overflow.
std::int64_t GetSizeInBytes(std::int64_t elements, DataType type);

template <typename A, typename B, typename Result>
bool MulOverflow(A a, B b, Result& result) {
    return __builtin_mul_overflow(a, b, &result);
}
template <typename A, typename B, typename Result>
bool AddOverflow(A a, B b, Result& result) {
    return __builtin_add_overflow(a, b, &result);
}

class AscendString {
public:
    AscendString() = default;
    AscendString(const char* text) : text_(text != nullptr ? text : "") {}
    AscendString(const char* text, std::size_t length) : text_(text, length) {}

    const char* GetString() const { return text_.c_str(); }
    std::size_t GetLength() const { return text_.size(); }
    bool operator==(const AscendString& other) const { return text_ == other.text_; }
    bool operator!=(const AscendString& other) const { return text_ != other.text_; }
    bool operator<(const AscendString& other) const { return text_ < other.text_; }

private:
    std::string text_;
};

class TypeUtils {
public:
    static std::string DataTypeToSerialString(DataType type);
    static DataType SerialStringToDataType(const std::string& text);
    static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
    static Format SerialStringToFormat(const std::string& text);
    static Format DataFormatToFormat(const std::string& text) { return SerialStringToFormat(text); }
    static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
    static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
    static bool GetDataTypeLength(DataType type, std::uint32_t& length) {
        const int size = GetSizeByDataType(type);
        length = size > 0 ? static_cast<std::uint32_t>(size) : length;
        return size > 0;
    }
};

// A node of a graph. Only the graph engine calls the functions that take one, so these are declared and no more.
class Operator;

}  // namespace ge

using UINT32 = std::uint32_t;
