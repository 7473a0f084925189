// Logging and checks for an operator's host code. ASCEND_GLOBAL_LOG_LEVEL is the lowest level shown: 0 debug to 3
// error.
#pragma once

#include "op_framework/contexts.h"

namespace ascsim::operators {

bool logs(int level);
void log(int level, const char* file, unsigned line, const char* format, ...);

template <typename T>
std::string logged(const T& value) {
    std::ostringstream text;
    text << value;
    return text.str();
}

}  // namespace ascsim::operators

namespace Ops::Base {

inline std::string GetOpInfo(const std::string& name) { return name; }
inline const char* GetOpInfo(const char* name) { return name != nullptr ? name : "nil"; }
inline const char* GetOpInfo(std::nullptr_t) { return "nil"; }
inline std::string GetOpInfo(const gert::ExtendedKernelContext* context) {
    return context != nullptr ? context->GetNodeName() : "nil";
}

inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

}  // namespace Ops::Base

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#ifndef unlikely
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), 0)
#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#endif

// The file and the line say who is speaking. Without a format, the first argument is the message.
#define ASCSIM_OP_LOG(level, who, ...)                                                                            \
    do {                                                                                                          \
        if (::ascsim::operators::logs(level)) {                                                                   \
            sizeof #__VA_ARGS__ > 1 ? ::ascsim::operators::log(level, __FILE__, __LINE__, "" __VA_ARGS__)         \
                                    : ::ascsim::operators::log(level, __FILE__, __LINE__, "%s",                   \
                                                               std::string(::Ops::Base::GetOpInfo(who)).c_str()); \
        }                                                                                                         \
    } while (0)
#define OP_LOGD(who, ...) ASCSIM_OP_LOG(DLOG_DEBUG, who, __VA_ARGS__)
#define OP_LOGI(who, ...) ASCSIM_OP_LOG(DLOG_INFO, who, __VA_ARGS__)
#define OP_LOGW(who, ...) ASCSIM_OP_LOG(DLOG_WARN, who, __VA_ARGS__)
#define OP_LOGE(who, ...) ASCSIM_OP_LOG(DLOG_ERROR, who, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(who, ...) OP_LOGE(who, __VA_ARGS__)

#define OP_CHECK_IF(condition, log, action) \
    do {                                    \
        if (condition) {                    \
            log;                            \
            action;                         \
        }                                   \
    } while (0)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ::ge::GRAPH_FAILED)

#define ASCSIM_OP_TEXT(value) ::ascsim::operators::logged(value).c_str()
#define ASCSIM_OP_EXPECTED(property, who, parameter, given, expected)                                                \
    OP_LOGE(who, "the " property " of %s is %s, but should be %s", ASCSIM_OP_TEXT(parameter), ASCSIM_OP_TEXT(given), \
            ASCSIM_OP_TEXT(expected))
#define ASCSIM_OP_REFUSED(property, who, parameter, given, reason)                                     \
    OP_LOGE(who, "the " property " of %s is %s: %s", ASCSIM_OP_TEXT(parameter), ASCSIM_OP_TEXT(given), \
            ASCSIM_OP_TEXT(reason))
#define OP_LOGE_WITH_INVALID_INPUT(who, parameter) OP_LOGE(who, "%s is missing", ASCSIM_OP_TEXT(parameter))
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(who, parameter, reason) \
    OP_LOGE(who, "%s is not valid: %s", ASCSIM_OP_TEXT(parameter), ASCSIM_OP_TEXT(reason))
#define OP_LOGE_FOR_INVALID_SHAPE(...) ASCSIM_OP_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) ASCSIM_OP_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) ASCSIM_OP_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) ASCSIM_OP_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) ASCSIM_OP_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) ASCSIM_OP_EXPECTED("count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) ASCSIM_OP_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) ASCSIM_OP_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) ASCSIM_OP_EXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(...) ASCSIM_OP_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(...) ASCSIM_OP_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) ASCSIM_OP_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) ASCSIM_OP_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) ASCSIM_OP_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) ASCSIM_OP_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) ASCSIM_OP_REFUSED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) ASCSIM_OP_REFUSED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) ASCSIM_OP_REFUSED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) ASCSIM_OP_REFUSED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) ASCSIM_OP_REFUSED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) ASCSIM_OP_REFUSED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) ASCSIM_OP_REFUSED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) ASCSIM_OP_REFUSED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) ASCSIM_OP_REFUSED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) ASCSIM_OP_REFUSED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) ASCSIM_OP_REFUSED("count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) ASCSIM_OP_REFUSED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) ASCSIM_OP_REFUSED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) ASCSIM_OP_REFUSED("length", __VA_ARGS__)
