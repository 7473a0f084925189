// Logging from tiling code, to stderr. ASCEND_GLOBAL_LOG_LEVEL is the lowest level shown: 0 debug to 3 error (default).
#pragma once

#include <cstdio>
#include <cstdlib>

#define ASCSIM_LOG(level, name, format, ...)                                                                        \
    do {                                                                                                            \
        const char* ascsim_lowest = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");                                         \
        if ((level) >= (ascsim_lowest != nullptr ? std::atoi(ascsim_lowest) : 3)) {                                 \
            std::fprintf(stderr, "[" name "] %s:%d %s: " format "\n", __FILE__, __LINE__, __func__, ##__VA_ARGS__); \
        }                                                                                                           \
    } while (0)
#define ASC_CPU_LOG_DEBUG(...) ASCSIM_LOG(0, "DEBUG", __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) ASCSIM_LOG(1, "INFO", __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) ASCSIM_LOG(2, "WARNING", __VA_ARGS__)
#define ASC_CPU_LOG_ERROR(...) ASCSIM_LOG(3, "ERROR", __VA_ARGS__)
