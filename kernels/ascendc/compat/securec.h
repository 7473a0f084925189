// The bounds-checked memory and string calls that host code uses.
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int errno_t;
#define EOK 0

static inline errno_t memmove_s(void* to, size_t room, const void* from, size_t bytes) {
    if (to == NULL || from == NULL) {
        return EINVAL;
    }
    if (bytes > room) {
        memset(to, 0, room);
        return ERANGE;
    }
    memmove(to, from, bytes);
    return EOK;
}

static inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t bytes) {
    return memmove_s(to, room, from, bytes);
}

static inline errno_t memset_s(void* to, size_t room, int value, size_t bytes) {
    if (to == NULL) {
        return EINVAL;
    }
    memset(to, value, bytes < room ? bytes : room);
    return bytes > room ? ERANGE : EOK;
}

// A string that does not fit leaves an empty one.
static inline errno_t strncpy_s(char* to, size_t room, const char* from, size_t most) {
    if (to == NULL || from == NULL || room == 0) {
        return EINVAL;
    }
    const size_t length = strnlen(from, most);
    const size_t kept = length < room ? length : 0;
    memmove(to, from, kept);
    to[kept] = '\0';
    return length < room ? EOK : ERANGE;
}

static inline errno_t strcpy_s(char* to, size_t room, const char* from) { return strncpy_s(to, room, from, room); }

static inline errno_t strcat_s(char* to, size_t room, const char* from) {
    const size_t used = to != NULL ? strnlen(to, room) : room;
    const errno_t status = used < room ? strcpy_s(to + used, room - used, from) : EINVAL;
    if (status == ERANGE) {
        to[0] = '\0';
    }
    return status;
}

// Writes at most `most` characters, and returns -1 if that cut the text.
static inline int vsnprintf_s(char* to, size_t room, size_t most, const char* format, va_list values) {
    const size_t size = most < room ? most + 1 : room;
    const int length = to == NULL ? -1 : vsnprintf(to, size, format, values);
    return length >= 0 && (size_t)length < size ? length : -1;
}

__attribute__((format(printf, 4, 5))) static inline int snprintf_s(char* to, size_t room, size_t most,
                                                                   const char* format, ...) {
    va_list values;
    va_start(values, format);
    const int length = vsnprintf_s(to, room, most, format, values);
    va_end(values);
    return length;
}

__attribute__((format(printf, 3, 4))) static inline int sprintf_s(char* to, size_t room, const char* format, ...) {
    va_list values;
    va_start(values, format);
    const int length = vsnprintf_s(to, room, room, format, values);
    va_end(values);
    if (length < 0 && to != NULL && room != 0) {
        to[0] = '\0';
    }
    return length;
}

#ifdef __cplusplus
extern "C" {
#endif

// As sscanf, but the size of its buffer follows each argument of %s, %[ and %c.
int sscanf_s(const char* text, const char* format, ...);

#ifdef __cplusplus
}
#endif
