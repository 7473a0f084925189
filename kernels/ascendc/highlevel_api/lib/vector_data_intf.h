// The high-level vector calls that reduce, sort, select, rearrange, quantise or generate data.
#pragma once

#include "lib/broadcast/broadcast.h"
#include "lib/filter/filter.h"
#include "lib/index/arange.h"
#include "lib/pad/fill.h"
#include "lib/pad/pad.h"
#include "lib/quantization/antiquant.h"
#include "lib/quantization/dequant.h"
#include "lib/quantization/quant.h"
#include "lib/random/philox.h"
#include "lib/reduce/reduce.h"
#include "lib/reduce/sum.h"
#include "lib/sort/sort.h"
#include "lib/sort/topk.h"
#include "lib/transpose/transdata.h"
#include "lib/transpose/transpose.h"
