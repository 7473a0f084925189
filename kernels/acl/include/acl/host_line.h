// Lets ascsim name the line of a host call in its messages. A call behaves the same without it, as it does in C,
// through a pointer, or with ASCSIM_NO_HOST_LINES defined.
#pragma once

#ifdef __cplusplus
// Programs may include acl.h within extern "C".
extern "C++" {

// While it lives, the thread's calls belong to the line that made it.
class AscsimHostLine {
public:
    explicit AscsimHostLine(const char* file = __builtin_FILE(), unsigned line = __builtin_LINE());
    ~AscsimHostLine();
    AscsimHostLine(const AscsimHostLine&) = delete;
    AscsimHostLine& operator=(const AscsimHostLine&) = delete;

    const char* const file;
    const unsigned line;

private:
    const AscsimHostLine* const outer_;
};

// The macros start with a name, so that `::aclrtFree(p)` still compiles.
inline int ascsim_status(int status) { return status; }
}
#endif

#if defined(__cplusplus) && !defined(ASCSIM_NO_HOST_LINES)
#define ASCSIM_CALL(...) ascsim_status((::AscsimHostLine(), __VA_ARGS__))
#define ASCSIM_AT(function) (::AscsimHostLine(), function)
#else
#define ASCSIM_CALL(...) __VA_ARGS__
#define ASCSIM_AT(function) function
#endif
