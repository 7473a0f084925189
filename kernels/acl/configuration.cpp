#include "kernels/acl/configuration.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <charconv>
#include <cstdio>

#include "kernels/runtime/print_buffer.h"
#include "models/spec/files.h"
#include "models/spec/text.h"

namespace ascsim::acl {
namespace {

constexpr std::int64_t kLeastPrintBytes = 1U << 10U;
constexpr std::int64_t kMostPrintBytes = 64U << 20U;
constexpr std::uintmax_t kMaxFileBytes = 1U << 20U;

boost::json::object read_settings(const char* path) {
    std::error_code unreadable;
    if (std::filesystem::file_size(path, unreadable) > kMaxFileBytes || unreadable) {
        throw UsageError("it is not a readable file of at most 1 MiB; correct the path, or pass nullptr");
    }
    std::string text = read_file(path);
    text.erase(0, bom_bytes(text));
    boost::json::error_code malformed;
    const boost::json::value settings = boost::json::parse(text, malformed);
    if (malformed || !settings.is_object()) {
        throw UsageError("it is not a JSON object nested at most 32 deep; write {} for the defaults");
    }
    return settings.get_object();
}

std::uint64_t print_bytes_in(const boost::json::object& settings) {
    const boost::json::value* size = settings.if_contains("simd_printf_fifo_size_per_core");
    if (size == nullptr) {
        return runtime::kDefaultPrintBytes;
    }
    if (!size->is_int64() || size->get_int64() < kLeastPrintBytes || size->get_int64() > kMostPrintBytes) {
        throw UsageError("simd_printf_fifo_size_per_core is " + boost::json::serialize(*size) + "; give " +
                         std::to_string(kLeastPrintBytes) + ".." + std::to_string(kMostPrintBytes) + " bytes");
    }
    return size->get_int64();
}

std::optional<std::int32_t> default_device_in(const boost::json::object& settings) {
    const boost::json::value* section = settings.if_contains("defaultDevice");
    if (section == nullptr) {
        return std::nullopt;
    }
    const boost::json::value* id = section->is_object() ? section->get_object().if_contains("default_device") : nullptr;
    const std::string_view text = id != nullptr && id->is_string() ? id->get_string().subview() : "";
    std::int32_t device = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), device);
    if (error != std::errc() || end != text.data() + text.size()) {
        throw UsageError("defaultDevice is " + boost::json::serialize(*section) + R"(; write {"default_device": "0"})");
    }
    return device;
}

}  // namespace

std::optional<std::int32_t> configure(const char* path) {
    runtime::print_buffer_bytes = runtime::kDefaultPrintBytes;
    if (path == nullptr || *path == 0) {
        return std::nullopt;
    }
    try {
        const boost::json::object settings = read_settings(path);
        const std::optional<std::int32_t> device = default_device_in(settings);
        runtime::print_buffer_bytes = print_bytes_in(settings);
        return device;
    } catch (const UsageError& error) {
        std::fprintf(stderr, "ascsim: warning: aclInit ignores %s: %s\n", path, error.what());
        return std::nullopt;
    }
}

}  // namespace ascsim::acl
