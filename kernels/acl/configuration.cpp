#include "kernels/acl/configuration.h"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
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

}  // namespace

void configure(const char* path) {
    runtime::print_buffer_bytes = runtime::kDefaultPrintBytes;
    if (path == nullptr || *path == 0) {
        return;
    }
    try {
        runtime::print_buffer_bytes = print_bytes_in(read_settings(path));
    } catch (const UsageError& error) {
        std::fprintf(stderr, "ascsim: warning: aclInit ignores %s: %s\n", path, error.what());
    }
}

}  // namespace ascsim::acl
