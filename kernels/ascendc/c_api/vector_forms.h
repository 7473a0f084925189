// The three forms of a C API call on UB: by count, the same followed by a wait, and by repeats under the mask register.
#pragma once

#include "c_api/calls.h"

// `head` and `operands` are parenthesised lists: the template parameters, and the leading parameters. `by_count` is
// the body that has `count`, and `by_repeats` the one that has `strides`, a parenthesised list of parameters.
#define ASCSIM_C_THREE_FORMS(name, head, operands, by_count, strides, by_repeats)                                      \
    ASCSIM_C_FORMS(name, k2201, (ASCSIM_UNWRAP head, ASCSIM_C_VECTOR), (ASCSIM_UNWRAP operands, std::uint32_t count),  \
                   by_count)                                                                                           \
    ASCSIM_C_FORM(name, k2201, (ASCSIM_UNWRAP head, ASCSIM_C_VECTOR), (ASCSIM_UNWRAP operands, ASCSIM_UNWRAP strides), \
                  by_repeats)

// For calls with one vector source or two. `call` is the parenthesised fields of their VectorCall.
#define ASCSIM_C_ONE_SOURCE(name, head, operands, call)                                                           \
    ASCSIM_C_THREE_FORMS(name, head, operands, (issue_vector({ASCSIM_UNWRAP call}, count)), (ASCSIM_RAW_STRIDES), \
                         (issue_vector({ASCSIM_UNWRAP call}, ASCSIM_RAW_REPEATS(name))))
#define ASCSIM_C_TWO_SOURCES(name, head, operands, call)                                    \
    ASCSIM_C_THREE_FORMS(name, head, operands, (issue_vector({ASCSIM_UNWRAP call}, count)), \
                         (ASCSIM_RAW_BINARY_STRIDES),                                       \
                         (issue_vector({ASCSIM_UNWRAP call}, nullptr, ASCSIM_RAW_BINARY_REPEATS)))
