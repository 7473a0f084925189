// Marks for the vendor's profiler and debugger.
#pragma once

#include "kernel_operator_block_sync_intf.h"

#ifdef ASCENDC_TRACE_ON
#define TRACE_START(...) ::ascsim::api::ignore_mark("TRACE_START")
#else
#define TRACE_START(...)
#endif
#define TRACE_STOP(...)

#pragma ascsim on_demand ignore_mark MarkStamp MetricsProf* asc_mark_stamp asc_prof_* CheckLocalMemoryIA*

namespace ascsim::api {

// Says once that the mark is not recorded.
void ignore_mark(const char* call);

}  // namespace ascsim::api

namespace AscendC {

template <pipe_t kPipe, std::uint16_t kIndex = 0>
void MarkStamp(std::uint16_t /*index*/ = kIndex) {
    ascsim::api::ignore_mark("MarkStamp");
}
inline void MetricsProfStart() { ascsim::api::ignore_mark("MetricsProfStart"); }
inline void MetricsProfStop() { ascsim::api::ignore_mark("MetricsProfStop"); }

struct CheckLocalMemoryIAParam {
    std::uint8_t enableBit = 0;
    std::uint32_t startAddr = 0;
    std::uint32_t endAddr = 0;
    bool isScalarRead = false;
    bool isScalarWrite = false;
    bool isVectorRead = false;
    bool isVectorWrite = false;
    bool isMteRead = false;
    bool isMteWrite = false;
    bool isEnable = false;
    std::uint32_t reserved = 0;
};

void CheckLocalMemoryIA(const CheckLocalMemoryIAParam& params);

}  // namespace AscendC

template <pipe_t kPipe = PIPE_S, std::uint16_t kIndex = 0>
void asc_mark_stamp(std::uint16_t index = kIndex) {
    AscendC::MarkStamp<kPipe>(index);
}
inline void asc_prof_start() { AscendC::MetricsProfStart(); }
inline void asc_prof_stop() { AscendC::MetricsProfStop(); }
