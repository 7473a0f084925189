// The SIMT API, with printf, assert and clock.
#pragma once

#include "simt_api/simt_functions.h"
#include "utils/debug/asc_time.h"
