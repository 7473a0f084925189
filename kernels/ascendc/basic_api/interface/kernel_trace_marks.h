// Marks for the vendor's profiler and debugger.
#pragma once

#include "kernel_operator_block_sync_intf.h"
#include "kernels/abi/port.h"

#ifdef ASCENDC_TRACE_ON
#define TRACE_START(...) ::ascsim::api::trace_mark(true, __VA_ARGS__)
#define TRACE_STOP(...) ::ascsim::api::trace_mark(false, __VA_ARGS__)
#else
#define TRACE_START(...)
#define TRACE_STOP(...)
#endif

#pragma ascsim on_demand trace_mark TraceId MarkStamp MetricsProf* asc_mark_stamp asc_prof_* CheckLocalMemoryIA*

namespace ascsim::api {

void mark_stamp(Pipe pipe, std::int64_t id);
void mark_trace(bool starts, Pipe pipe, std::int64_t id);

template <typename Id>
void trace_mark(bool starts, pipe_t pipe, Id id) {
    mark_trace(starts, pipe_of(pipe), static_cast<std::int64_t>(id));
}
template <typename Id>
void trace_mark(bool starts, Id id) {
    trace_mark(starts, PIPE_ALL, id);
}

}  // namespace ascsim::api

namespace AscendC {

enum class TraceId : std::uint8_t {
    USER_DEFINE_0,
    USER_DEFINE_1,
    USER_DEFINE_2,
    USER_DEFINE_3,
    USER_DEFINE_4,
    USER_DEFINE_5,
    USER_DEFINE_6,
    USER_DEFINE_7,
    USER_DEFINE_8,
    USER_DEFINE_9
};

template <pipe_t kPipe, std::uint16_t kIndex = 0>
void MarkStamp(std::uint16_t index = kIndex) {
    ascsim::api::mark_stamp(ascsim::api::pipe_of(kPipe), index);
}
inline void MetricsProfStart() { ascsim::port::mark({ascsim::port::Mark::Kind::ProfileStart}); }
inline void MetricsProfStop() { ascsim::port::mark({ascsim::port::Mark::Kind::ProfileStop}); }

struct CheckLocalMemoryIAParam {
    CheckLocalMemoryIAParam() = default;
    constexpr CheckLocalMemoryIAParam(std::uint8_t index, std::uint32_t start, std::uint32_t end, bool scalar_read,
                                      bool scalar_write, bool vector_read, bool vector_write, bool mte_read,
                                      bool mte_write, bool enable)
        : enableBit(index),
          startAddr(start),
          endAddr(end),
          isScalarRead(scalar_read),
          isScalarWrite(scalar_write),
          isVectorRead(vector_read),
          isVectorWrite(vector_write),
          isMteRead(mte_read),
          isMteWrite(mte_write),
          isEnable(enable) {}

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
