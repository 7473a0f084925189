// Tiling templates: the key of a combination, and its kernel type.
#include "tiling/template_argument.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

#include "kernel_operator_sys_var_intf.h"

namespace ascsim::tpl {
namespace {

static_assert(ASCENDC_TPL_AIV_ONLY == KERNEL_TYPE_AIV_ONLY && ASCENDC_TPL_MIX_AIC_1_2 == KERNEL_TYPE_MIX_AIC_1_2 &&
              ASCENDC_TPL_MIX_VECTOR_CORE == KERNEL_TYPE_MIX_VECTOR_CORE);

constexpr std::uint64_t kMaxRange = 1U << 16U;

bool allows(const Parameter& parameter, std::uint64_t value) {
    return std::any_of(parameter.values.begin(), parameter.values.end(),
                       [&](std::uint64_t allowed) { return allowed == value || allowed == kAnyValue; });
}

struct Match {
    std::optional<std::uint64_t> kernel_type;
};

std::optional<Match> match_of(const Parameters& combination, const Values& arguments) {
    Match match;
    std::size_t next = 0;
    for (const Parameter& parameter : combination) {
        if (parameter.name != nullptr && (next == arguments.size() || !allows(parameter, arguments[next++]))) {
            return std::nullopt;
        }
        if (parameter.is_kernel_type) {
            match.kernel_type = parameter.name != nullptr ? arguments[next - 1] : parameter.values.at(0);
        }
    }
    return next == arguments.size() ? std::optional(match) : std::nullopt;
}

std::optional<Match> find_match(const Combinations& valid, const Values& arguments) {
    for (const Parameters& combination : valid) {
        if (const std::optional<Match> match = match_of(combination, arguments)) {
            return match;
        }
    }
    return std::nullopt;
}

std::uint64_t invalid_key(const std::string& reason) {
    std::fprintf(stderr, "ascsim: warning: GET_TPL_TILING_KEY gives no valid key: %s\n", reason.c_str());
    return kInvalidKey;
}

[[noreturn]] void refuse_declaration(const char* name, const char* problem) {
    std::fprintf(stderr, "ascsim: error: the template parameter %s %s\n", name, problem);
    std::exit(2);
}

}  // namespace

Parameter listed(const char* name, unsigned bits, Values values) { return {name, bits, std::move(values)}; }

Parameter select_kernel_type(const char* name, Values types) { return {name, 0, std::move(types), false, true}; }

Parameter numbered(const char* name, unsigned bits, const Values& list) {
    if (list.size() < 2 || list[0] > ASCENDC_TPL_UI_MIX) {
        refuse_declaration(name, "needs ASCENDC_TPL_UI_RANGE, _LIST or _MIX, and then its values");
    }
    Parameter parameter{name, bits, {}, true};
    auto next = list.begin() + 1;
    for (std::uint64_t ranges = list[0] == ASCENDC_TPL_UI_LIST ? 0 : *next++; ranges != 0; --ranges, next += 2) {
        if (list.end() - next < 2 || next[1] - next[0] >= kMaxRange) {
            refuse_declaration(name, "needs a first and a last value for each range, at most 65535 apart");
        }
        for (std::uint64_t step = 0; step <= next[1] - next[0]; ++step) {
            parameter.values.push_back(next[0] + step);
        }
    }
    parameter.values.insert(parameter.values.end(), next, list.end());
    return parameter;
}

std::uint64_t encode(const Parameters& declared, const Combinations& valid, const Values& arguments) {
    if (arguments.size() != declared.size()) {
        return invalid_key("it has " + std::to_string(arguments.size()) + " arguments for the " +
                           std::to_string(declared.size()) + " parameters of ASCENDC_TPL_ARGS_DECL");
    }
    std::uint64_t key = 0;
    unsigned used = 0;
    std::string described;
    for (std::size_t i = 0; i < declared.size(); ++i) {
        const Parameter& parameter = declared[i];
        const std::string setting = std::string(parameter.name) + " = " + std::to_string(arguments[i]);
        if (!allows(parameter, arguments[i])) {
            return invalid_key(setting + " is not among its values in ASCENDC_TPL_ARGS_DECL");
        }
        const Values& values = parameter.values;
        const std::uint64_t field = parameter.by_position
                                        ? std::find(values.begin(), values.end(), arguments[i]) - values.begin()
                                        : arguments[i];
        if (parameter.bits == 0 || used + parameter.bits > 64 || field >> (parameter.bits - 1) > 1) {
            return invalid_key(setting + " does not fit its " + std::to_string(parameter.bits) + " bits, from bit " +
                               std::to_string(used) + " of 64");
        }
        key |= field << used;
        used += parameter.bits;
        described += (i == 0 ? "" : ", ") + setting;
    }
    return find_match(valid, arguments) ? key : invalid_key("no ASCENDC_TPL_ARGS_SEL has " + described);
}

port::KernelShape select_shape(const Combinations& valid, const Values& arguments, port::KernelShape otherwise) {
    const std::optional<Match> match = find_match(valid, arguments);
    if (match && match->kernel_type) {
        const auto type = static_cast<KernelMetaType>(*match->kernel_type);
        otherwise.cubes = static_cast<std::uint8_t>(api::cubes_of(type));
        otherwise.vectors = static_cast<std::uint8_t>(api::vectors_of(type));
        otherwise.standalone = api::takes_standalone(type);
    }
    return otherwise;
}

std::uint64_t code_of(DataType type) {
    static constexpr std::pair<DataType, std::uint8_t> kCodes[] = {
        {DataType::Float, C_DT_FLOAT},         {DataType::Half, C_DT_FLOAT16},
        {DataType::BFloat16, C_DT_BF16},       {DataType::Int4, C_DT_INT4},
        {DataType::Int8, C_DT_INT8},           {DataType::UInt8, C_DT_UINT8},
        {DataType::Int16, C_DT_INT16},         {DataType::UInt16, C_DT_UINT16},
        {DataType::Int32, C_DT_INT32},         {DataType::UInt32, C_DT_UINT32},
        {DataType::Int64, C_DT_INT64},         {DataType::UInt64, C_DT_UINT64},
        {DataType::Bool, C_DT_BOOL},           {DataType::Complex32, C_DT_COMPLEX32},
        {DataType::Complex64, C_DT_COMPLEX64}, {DataType::HiFloat8, C_DT_HIFLOAT8},
        {DataType::Fp8E5M2, C_DT_FLOAT8_E5M2}, {DataType::Fp8E4M3, C_DT_FLOAT8_E4M3FN},
        {DataType::Fp8E8M0, C_DT_FLOAT8_E8M0}, {DataType::Fp4E2M1, C_DT_FLOAT4_E2M1},
        {DataType::Fp4E1M2, C_DT_FLOAT4_E1M2}};
    const auto* found =
        std::find_if(std::begin(kCodes), std::end(kCodes), [&](const auto& entry) { return entry.first == type; });
    return found != std::end(kCodes) ? found->second : kAnyValue;
}

}  // namespace ascsim::tpl
