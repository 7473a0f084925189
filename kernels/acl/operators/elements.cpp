#include "kernels/acl/operators/elements.h"

#include "models/numerics/formats.h"
#include "models/spec/text.h"
#include "op_framework/graph_types.h"

namespace ascsim::operators {
namespace {

enum class Representation : std::uint8_t { Signed, Unsigned, Boolean, Narrow, Double };

struct Type {
    ge::DataType code;
    const char* name;
    const char* in_kernel;
    Representation kind;
    unsigned bits;  // of a part
    DataType format = DataType::Float;
    unsigned parts = 1;
};

constexpr Type kTypes[] = {
    {ge::DT_FLOAT, "float32", "float", Representation::Narrow, 32},
    {ge::DT_FLOAT16, "float16", "half", Representation::Narrow, 16, DataType::Half},
    {ge::DT_BF16, "bfloat16", "bfloat16_t", Representation::Narrow, 16, DataType::BFloat16},
    {ge::DT_DOUBLE, "float64", "double", Representation::Double, 64},
    {ge::DT_BOOL, "bool", "bool", Representation::Boolean, 8},
    {ge::DT_INT4, "int4", "int4b_t", Representation::Signed, 4},
    {ge::DT_INT8, "int8", "int8_t", Representation::Signed, 8},
    {ge::DT_INT16, "int16", "int16_t", Representation::Signed, 16},
    {ge::DT_INT32, "int32", "int32_t", Representation::Signed, 32},
    {ge::DT_INT64, "int64", "int64_t", Representation::Signed, 64},
    {ge::DT_UINT1, "uint1", "uint8_t", Representation::Unsigned, 1},
    {ge::DT_UINT8, "uint8", "uint8_t", Representation::Unsigned, 8},
    {ge::DT_UINT16, "uint16", "uint16_t", Representation::Unsigned, 16},
    {ge::DT_UINT32, "uint32", "uint32_t", Representation::Unsigned, 32},
    {ge::DT_UINT64, "uint64", "uint64_t", Representation::Unsigned, 64},
    {ge::DT_COMPLEX32, "complex32", "complex32", Representation::Narrow, 16, DataType::Half, 2},
    {ge::DT_COMPLEX64, "complex64", "complex64", Representation::Narrow, 32, DataType::Float, 2},
    {ge::DT_COMPLEX128, "complex128", "unknown", Representation::Double, 64, DataType::Float, 2},
    {ge::DT_HIFLOAT8, "hifloat8", "hifloat8_t", Representation::Narrow, 8, DataType::HiFloat8},
    {ge::DT_FLOAT8_E5M2, "float8_e5m2", "fp8_e5m2_t", Representation::Narrow, 8, DataType::Fp8E5M2},
    {ge::DT_FLOAT8_E4M3FN, "float8_e4m3fn", "fp8_e4m3fn_t", Representation::Narrow, 8, DataType::Fp8E4M3},
    {ge::DT_FLOAT8_E8M0, "float8_e8m0fnu", "fp8_e8m0_t", Representation::Narrow, 8, DataType::Fp8E8M0},
    {ge::DT_FLOAT4_E2M1, "float4_e2m1fn", "fp4x2_e2m1_t", Representation::Narrow, 4, DataType::Fp4E2M1},
    {ge::DT_FLOAT4_E1M2, "float4_e1m2", "fp4x2_e1m2_t", Representation::Narrow, 4, DataType::Fp4E1M2}};
constexpr std::uint64_t kMaxElements = std::uint64_t{1} << 40U;

const Type* find(ge::DataType code) {
    const Type* found =
        std::find_if(std::begin(kTypes), std::end(kTypes), [&](const Type& type) { return type.code == code; });
    return found != std::end(kTypes) ? found : nullptr;
}

const Type& describe(ge::DataType code) {
    const Type* type = find(code);
    if (type == nullptr) {
        throw UsageError("a tensor cannot have the type " + name_of(code) + " in ascsim; use one of " +
                         join(type_names(), ", "));
    }
    return *type;
}

// Elements under a byte fill it from the low bits.
std::uint64_t load_bits(const void* array, unsigned width, std::uint64_t index) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const char*>(array) + index * width / 8, (width + 7) / 8);
    return width < 8 ? bits >> (index * width % 8) & ((1U << width) - 1) : bits;
}

void store_bits(void* array, unsigned width, std::uint64_t index, std::uint64_t bits) {
    auto* at = static_cast<std::uint8_t*>(array) + index * width / 8;
    if (width < 8) {
        const unsigned mask = ((1U << width) - 1) << (index * width % 8);
        bits = (*at & ~mask) | (bits << (index * width % 8) & mask);
    }
    std::memcpy(at, &bits, (width + 7) / 8);
}

}  // namespace

std::string name_of(ge::DataType type) {
    return find(type) != nullptr ? find(type)->name : ge::TypeUtils::DataTypeToSerialString(type);
}

std::optional<ge::DataType> type_named(const std::string& name) {
    for (const Type& type : kTypes) {
        if (name == type.name || (name == type.in_kernel && type.bits * type.parts >= 8 && name != "unknown")) {
            return type.code;
        }
    }
    return std::nullopt;
}

std::string kernel_name_of(ge::DataType type) { return find(type) != nullptr ? find(type)->in_kernel : "unknown"; }

std::vector<std::string> type_names() {
    std::vector<std::string> names;
    for (const Type& type : kTypes) {
        names.emplace_back(type.name);
    }
    return names;
}

bool is_integer(ge::DataType type) {
    return find(type) != nullptr &&
           (find(type)->kind == Representation::Signed || find(type)->kind == Representation::Unsigned);
}

std::uint64_t parts_of(ge::DataType type) { return describe(type).parts; }

std::uint64_t elements_of(const Dimensions& shape) {
    std::uint64_t count = 1;
    for (const std::int64_t size : shape) {
        if (size < 0 || __builtin_mul_overflow(count, size, &count) || count > kMaxElements) {
            throw UsageError("the shape " + text_of(shape) + " has a negative size, or more than 2^40 elements");
        }
    }
    return count;
}

std::uint64_t bytes_of(ge::DataType type, const Dimensions& shape) {
    return (elements_of(shape) * describe(type).parts * describe(type).bits + 7) / 8;
}

std::string text_of(const Dimensions& shape) {
    std::vector<std::string> sizes;
    for (const std::int64_t size : shape) {
        sizes.push_back(std::to_string(size));
    }
    return shape.empty() ? "()" : join(sizes, "x");
}

Number load(const void* array, ge::DataType type, std::uint64_t index) {
    const Type& known = describe(type);
    const std::uint64_t bits = load_bits(array, known.bits, index);
    if (known.kind == Representation::Double) {
        return __builtin_bit_cast(double, bits);
    }
    if (known.kind == Representation::Signed) {
        return static_cast<std::int64_t>(bits << (64 - known.bits)) >> (64 - known.bits);
    }
    return known.kind == Representation::Narrow ? Number{numerics::to_double(bits, known.format)}
                                                : static_cast<Number>(bits);
}

bool store(void* array, ge::DataType type, std::uint64_t index, Number value) {
    const Type& known = describe(type);
    std::uint64_t bits = 0;
    if (known.kind == Representation::Narrow) {
        bits = numerics::from_double(static_cast<double>(value), known.format);
    } else if (known.kind == Representation::Double) {
        bits = __builtin_bit_cast(std::uint64_t, static_cast<double>(value));
    } else {
        const bool is_signed = known.kind == Representation::Signed;
        const Number end =
            known.kind == Representation::Boolean ? 2 : std::ldexp(Number{1}, known.bits - (is_signed ? 1 : 0));
        if (value != std::trunc(value) || value >= end || value < (is_signed ? -end : 0)) {
            return false;
        }
        bits = is_signed ? static_cast<std::int64_t>(value) : static_cast<std::uint64_t>(value);
    }
    store_bits(array, known.bits, index, bits);
    return true;
}

Bytes convert(const void* array, ge::DataType from, ge::DataType to, const Dimensions& shape,
              const std::string& place) {
    Bytes bytes(bytes_of(to, shape));
    if (from == to) {
        std::copy_n(static_cast<const std::uint8_t*>(array), bytes.size(), bytes.begin());
        return bytes;
    }
    if (parts_of(from) > parts_of(to)) {
        throw UsageError(place + ": " + name_of(to) + " cannot hold complex values");
    }
    const std::uint64_t step = parts_of(to) / parts_of(from);
    for (std::uint64_t i = 0, count = elements_of(shape) * parts_of(from); i < count; ++i) {
        if (const Number value = load(array, from, i); !store(bytes.data(), to, i * step, value)) {
            std::ostringstream text;
            text << place << ": " << name_of(to) << " cannot hold " << value << ", which is element " << i;
            throw UsageError(text.str());
        }
    }
    return bytes;
}

}  // namespace ascsim::operators

namespace ge {
namespace {

#define ASCSIM_NAMED(name, number) {#name, number},
constexpr std::pair<const char*, int> kTypeNames[] = {ASCSIM_GRAPH_TYPES(ASCSIM_NAMED)};
constexpr std::pair<const char*, int> kFormatNames[] = {ASCSIM_GRAPH_FORMATS(ASCSIM_NAMED)};

template <typename Names>
const char* name_in(const Names& names, int wanted, const char* otherwise) {
    for (const auto& [name, number] : names) {
        otherwise = number == wanted ? name : otherwise;
    }
    return otherwise;
}

template <typename Names, typename Code>
Code number_in(const Names& names, const std::string& wanted, Code otherwise) {
    for (const auto& [name, number] : names) {
        otherwise = name == wanted ? static_cast<Code>(number) : otherwise;
    }
    return otherwise;
}

}  // namespace

const char* GetFormatName(Format format) { return name_in(kFormatNames, format, "RESERVED"); }

std::string TypeUtils::DataTypeToSerialString(DataType type) {
    return std::string("DT_") + (type == DT_BF16 ? "BFLOAT16" : name_in(kTypeNames, type, "UNDEFINED"));
}

DataType TypeUtils::SerialStringToDataType(const std::string& text) {
    return text == "DT_BFLOAT16"       ? DT_BF16
           : text.rfind("DT_", 0) == 0 ? number_in(kTypeNames, text.substr(3), DT_UNDEFINED)
                                       : DT_UNDEFINED;
}

Format TypeUtils::SerialStringToFormat(const std::string& text) {
    return number_in(kFormatNames, text, FORMAT_RESERVED);
}

std::int64_t GetSizeInBytes(std::int64_t elements, DataType type) {
    const int size = type == DT_UINT1 ? kDataTypeSizeBitOffset + 1 : GetSizeByDataType(type);
    std::int64_t bits = 0;
    return elements < 0 || size < 0 ||
                   MulOverflow(elements, size > kDataTypeSizeBitOffset ? size - kDataTypeSizeBitOffset : size * 8, bits)
               ? -1
               : bits / 8 + (bits % 8 != 0 ? 1 : 0);
}

}  // namespace ge
