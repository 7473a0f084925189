// printf, DumpTensor and assertions.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <vector>

#include "kernel_operator_block_sync_intf.h"
#include "kernel_operator_dump_tensor_intf.h"
#include "kernel_operator_sys_var_intf.h"
#include "kernels/abi/function_port.h"

namespace ascsim::api {
namespace {

template <typename T>
std::string formatted(const std::string& conversion, T value) {
    std::string text(std::max(0, std::snprintf(nullptr, 0, conversion.c_str(), value)), ' ');
    std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
    return text;
}

// `start` is the % with its flags, width and precision.
std::string convert(const std::string& start, char letter, const Printed& value) {
    const bool real = value.kind == Printed::Kind::Real;
    if (std::strchr("fFeEgGaA", letter) != nullptr) {
        return formatted(start + letter, real ? value.real : static_cast<double>(value.integer));
    }
    if (real) {
        return formatted(start + 'g', value.real);
    }
    if (letter == 's' && value.kind == Printed::Kind::Pointer) {
        return formatted(start + 's', value.integer == 0 ? "(null)" : reinterpret_cast<const char*>(value.integer));
    }
    if (letter == 'c') {
        return formatted(start + 'c', static_cast<int>(value.integer));
    }
    const char shown = std::strchr("uxXo", letter) != nullptr ? letter : 'd';
    return formatted(letter == 'p' ? "0x%llx" : start + "ll" + shown, static_cast<long long>(value.integer));
}

// Unlike the C library, this survives arguments that are missing or of another type.
std::string expand(const char* format, const Printed* arguments, std::size_t count) {
    std::string text;
    for (std::size_t next = 0; *format != 0;) {
        if (*format != '%' || format[1] == '%') {
            text += *format;
            format += *format == '%' ? 2 : 1;
            continue;
        }
        const char* length = format + 1 + std::strspn(format + 1, "-+ #0123456789.*");
        const char* letter = length + std::strspn(length, "hlLjzt");
        std::string start;
        for (; format != length; ++format) {
            start += *format != '*' ? std::string(1, *format)
                     : next < count ? std::to_string(arguments[next++].integer)
                                    : "";
        }
        if (*letter == 0 || next == count) {
            text += start;
        } else {
            text += convert(start, *letter, arguments[next++]);
            format = letter + 1;
        }
    }
    return text;
}

std::vector<std::uint8_t> inspect(isa::Operand place, std::uint64_t bytes) {
    constexpr std::uint64_t kMaxBytes = 64U << 20U;
    if (bytes > kMaxBytes) {
        port::fail(isa::Rule::Parameter, "print a part of the tensor",
                   "%llu bytes are too many to print; the limit is 64 MiB", static_cast<unsigned long long>(bytes));
    }
    std::vector<std::uint8_t> data(bytes);
    // A vector function has the pipe to itself, and cannot wait for the others.
    if (isa::FunctionRun::current == nullptr) {
        AscendC::PipeBarrier<PIPE_ALL>();
    }
    if (bytes != 0) {
        place.flags = 0;
        port::scalar_access(isa::kInspect, place, data.data(), static_cast<std::uint32_t>(bytes));
    }
    if (place.space == Space::FB) {
        // The buffer keeps only the fields of a quantisation word.
        constexpr std::uint64_t kFields = 0x00007fe0ffffe0ff;
        for (std::size_t i = 0; i < data.size(); ++i) {
            data[i] &= static_cast<std::uint8_t>(kFields >> ((place.address + i) % 8 * 8));
        }
    }
    return data;
}

// Both kinds of core run a mixed kernel's code. The one that lacks the memory prints nothing.
bool is_elsewhere(Space space) {
    const CoreKind kind = port::block().kind;
    return port::block().shape.mixed() && space != Space::GM && space != Space::None &&
           kind == (space == Space::UB ? CoreKind::Cube : CoreKind::Vector);
}

void warn_if_dropped(std::uint64_t bytes) {
    if (bytes > port::print_buffer_bytes()) {
        const std::string message = "a card would not print these " + std::to_string(bytes) +
                                    " bytes: its print buffer holds " + std::to_string(port::print_buffer_bytes());
        port::warn(isa::Rule::Capacity, "dump less, or raise simd_printf_fifo_size_per_core in aclInit's file",
                   message.c_str());
    }
}

std::string element_text(const std::vector<std::uint8_t>& data, DataType type, std::size_t index) {
    const std::uint64_t bits = numerics::load_element(data.data(), type, index);
    if (is_float(type)) {
        return formatted("%f", numerics::to_double(bits, type));
    }
    const unsigned unused = 64 - bits_of(type);
    return is_signed_integer(type) ? std::to_string(static_cast<std::int64_t>(bits << unused) >> unused)
                                   : std::to_string(bits);
}

std::string dumped_name(DataType type) {
    std::string name = type == DataType::Half ? "float16" : type == DataType::Float ? "float32" : name_of(type);
    return name.size() > 2 && name.compare(name.size() - 2, 2, "_t") == 0 ? name.substr(0, name.size() - 2) : name;
}

}  // namespace

int print(const char* format, const Printed* arguments, std::size_t count) {
    std::string text = expand(format, arguments, count);
    if (text.empty() || text.back() != '\n') {
        return text.empty() ? 0 : ascsim_printf("%s", text.c_str());
    }
    text.pop_back();
    return ascsim_printf("%s\n", text.c_str());
}

void stop_at_assertion(const char* condition, const char* file, int line, const char* format, const Printed* arguments,
                       std::size_t count) {
    std::string message = expand(format, arguments, count);
    message.erase(message.find_last_not_of('\n') + 1);
    message = condition + (message.empty() ? "" : ": " + message);
    if (port::on_device()) {
        ascsim_assert_fail(message.c_str(), file, line, "");
    }
    std::fflush(stdout);
    std::fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, message.c_str());
    std::abort();
}

void dump(const isa::Operand& place, std::uint32_t label, std::uint32_t count, const AscendC::ShapeInfo* shape) {
    if (is_elsewhere(place.space)) {
        return;
    }
    const std::vector<std::uint8_t> data = inspect(place, bytes_of(place.type, count));
    warn_if_dropped(data.size());
    // How many elements each bracket holds, innermost first.
    std::vector<std::uint64_t> spans;
    for (int i = shape != nullptr ? std::min<int>(shape->shapeDim, AscendC::K_MAX_DIM) : 0; i-- > 0;) {
        spans.push_back(std::uint64_t{shape->shape[i]} * (spans.empty() ? 1 : spans.back()));
    }
    const bool shaped = !spans.empty();
    const std::uint64_t total = shaped ? std::min<std::uint64_t>(spans.back(), 1U << 26U) : count;
    spans.resize(std::max<std::size_t>(spans.size(), 1), total);
    std::string text = total == 0 ? "[]" : "";
    for (std::uint64_t i = 0; i < total; ++i) {
        const auto brackets = [&](std::uint64_t at) {
            return std::count_if(spans.begin(), spans.end(), [&](std::uint64_t span) { return at % span == 0; });
        };
        text += i == 0 ? "" : !shaped ? ", " : brackets(i) != 0 ? ",\n" : ",";
        text.append(brackets(i), '[');
        text += i < count ? element_text(data, place.type, i) : "-";
        text.append(brackets(i + 1), ']');
    }
    const char* position = place.space == Space::BT   ? "BIAS"
                           : place.space == Space::FB ? "FIXBUF"
                                                      : name_of(place.space);
    std::printf("DumpTensor: desc=%u, addr=%llx, data_type=%s, position=%s, dump_size=%u\n%s\n", label,
                static_cast<unsigned long long>(place.address), dumped_name(place.type).c_str(), position, count,
                text.c_str());
}

void print_tensor(const isa::Operand& place, std::uint32_t count) {
    if (is_elsewhere(place.space)) {
        return;
    }
    const std::vector<std::uint8_t> data = inspect(place, bytes_of(place.type, count));
    const std::uint32_t per_line = 8 * AscendC::ONE_BLK_SIZE / bits_of(place.type);
    for (std::uint32_t i = 0; i < count; ++i) {
        if (i % per_line == 0) {
            std::printf("%04u :", i);
        }
        std::printf(" %s%s", element_text(data, place.type, i).c_str(),
                    (i + 1) % per_line == 0 || i + 1 == count ? "\n" : "");
    }
}

int write_tensor(const isa::Operand& place, std::uint32_t bytes, const char* path) {
    if (is_elsewhere(place.space)) {
        return 0;
    }
    const std::vector<std::uint8_t> data = inspect(place, bytes);
    std::ofstream file(path, std::ios::binary);
    return file.write(reinterpret_cast<const char*>(data.data()), bytes).flush() ? 0 : -1;
}

}  // namespace ascsim::api
