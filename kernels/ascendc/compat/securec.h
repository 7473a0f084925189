// The bounds-checked memory calls that host code uses.
#pragma once

#include <errno.h>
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
