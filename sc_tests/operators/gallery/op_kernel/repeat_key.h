#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

struct RepeatTiling {
    int64_t count;
    int64_t step;
};

ASCENDC_TPL_ARGS_DECL(Repeat, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_INT32, C_DT_BF16),
                      ASCENDC_TPL_UINT_DECL(kTimes, 4, ASCENDC_TPL_UI_MIX, 1, 2, 4, 9, 7),
                      ASCENDC_TPL_BOOL_DECL(kReversed, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT32, C_DT_BF16),
                                     ASCENDC_TPL_UINT_SEL(kTimes, ASCENDC_TPL_UI_LIST, 3, 7),
                                     ASCENDC_TPL_BOOL_SEL(kReversed, 0, 1)));
