// sscanf_s, as one sscanf for each conversion of its format.
#include <cstdio>
#include <regex>
#include <string>

#include "securec.h"

namespace {

// Reads one conversion, and returns how many characters it took, or -1.
int scan_one(const char* text, const std::smatch& conversion, va_list& arguments) {
    const std::string piece = conversion.str() + "%n";
    const char kind = conversion.str(3)[0];
    int taken = -1;
    if (conversion.length(1) != 0 || kind == '%') {
        std::sscanf(text, piece.c_str(), &taken);
        return taken;
    }
    void* target = va_arg(arguments, void*);
    if (kind != 's' && kind != '[' && kind != 'c') {
        std::sscanf(text, piece.c_str(), target, &taken);
        return taken;
    }
    const unsigned room = va_arg(arguments, unsigned);
    std::string read(strlen(text) + 1, 0);
    std::sscanf(text, piece.c_str(), read.data(), &taken);
    const std::size_t bytes = strlen(read.c_str()) + (kind == 'c' ? 0 : 1);
    return taken >= 0 && memcpy_s(target, room, read.data(), bytes) == EOK ? taken : -1;
}

}  // namespace

int sscanf_s(const char* text, const char* format, ...) {
    if (text == nullptr || format == nullptr || *text == 0) {
        return -1;
    }
    // The text before a conversion, its `*`, its width and size, and its kind.
    static const std::regex kConversion(R"([^%]*%(\*?)([0-9hljztL]*)(\[\^?\]?[^\]]*\]|.))");
    const std::string whole = format;
    va_list arguments;
    va_start(arguments, format);
    int assigned = 0;
    for (std::sregex_iterator next(whole.begin(), whole.end(), kConversion), end; next != end; ++next) {
        const int taken = scan_one(text, *next, arguments);
        if (taken < 0) {
            break;
        }
        text += taken;
        assigned += next->length(1) == 0 && next->str(3) != "%" ? 1 : 0;
    }
    va_end(arguments);
    return assigned;
}
