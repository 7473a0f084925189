// Fills global memory with a value.
#pragma once

#include "lib/data_common/elements.h"

#pragma ascsim on_demand Fill InitGlobalMemory

namespace AscendC {

template <typename T>
void Fill(const GlobalTensor<T>& dst, std::uint64_t count, ascsim::api::ScalarOf<T> value) {
    namespace data = ascsim::vector_data;
    if (count == 0 || ascsim::port::block().kind == ascsim::CoreKind::Cube) {
        return;
    }
    constexpr std::uint32_t kPerBlock = data::kPerBlock<T>;
    constexpr std::uint32_t kEnoughBytes = 32768;  // longer copies are no faster
    const data::Scratch work("Fill", data::stack_bytes(), data::kBlock);
    const std::uint32_t most = data::smaller(work.size(), kEnoughBytes) / sizeof(T);
    const std::uint32_t step = count < most ? data::pad_to(count, kPerBlock) : most;
    const LocalTensor<T> values = data::as<T>(work.rest());
    Duplicate(values, value, step);
    const TEventID event = GetTPipePtr()->FetchEventID(HardEvent::V_MTE3);
    SetFlag<HardEvent::V_MTE3>(event);
    WaitFlag<HardEvent::V_MTE3>(event);
    const std::uint64_t whole = count / kPerBlock * kPerBlock;
    for (std::uint64_t done = 0; done < whole; done += step) {
        DataCopy(dst[done], values, whole - done < step ? static_cast<std::uint32_t>(whole - done) : step);
    }
    if (whole == count) {
        return;
    }
#if ASCSIM_ARCH >= 2201
    DataCopyPad(dst[whole], values, DataCopyExtParams(1, (count - whole) * sizeof(T), 0, 0, 0));
#else
    // Copies move whole blocks here, so the last one overlaps the one before.
    data::require(whole != 0, "Fill", "covers less than 32 bytes, which this product cannot copy", "use SetValue");
    PipeBarrier<PIPE_MTE3>();
    DataCopy(dst[count - kPerBlock], values, kPerBlock);
#endif
}

template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& dst, std::uint64_t count, ascsim::api::ScalarOf<T> value) {
    Fill(dst, count, value);
}

}  // namespace AscendC
