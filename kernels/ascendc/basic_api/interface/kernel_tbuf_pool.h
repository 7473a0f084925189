// TBufPool, and pools of the kernel's own.
#pragma once

#include "kernel_tpipe.h"

#define EXTERN_IMPL_BUFPOOL(Class, position, buffers)                                                    \
public:                                                                                                  \
    __aicore__ void Init() { ascsim_pool = ::ascsim::api::Pool(position, buffers); }                     \
    __aicore__ void Reset() { ascsim_pool.Reset(); }                                                     \
    __aicore__ AscendC::TBufHandle GetBufHandle(std::uint8_t /*index*/) { return ascsim_pool.handle(); } \
    __aicore__ std::uint32_t GetCurAddr() const { return ascsim_pool.cursor; }                           \
    __aicore__ void SetCurAddr(std::uint32_t address) { ascsim_pool.cursor = address; }                  \
    __aicore__ std::uint8_t GetCurBufSize() const { return ascsim_pool.used; }                           \
    __aicore__ void SetCurBufSize(std::uint8_t count) { ascsim_pool.used = count; }                      \
    __aicore__ operator ::ascsim::api::Pool&() { return ascsim_pool; }                                   \
    ::ascsim::api::Pool ascsim_pool { position, buffers }

#pragma ascsim on_demand TBufPool Pool

namespace ascsim::api {

// A range of UB or L1 that hands out buffers again after each Reset.
class Pool {
public:
    constexpr Pool(AscendC::TPosition position, std::uint32_t capacity, bool custom = true)
        : position_(position), capacity_(capacity), custom_(custom) {}

    bool InitBuffer(Queue& queue, std::uint8_t count, std::uint32_t bytes);
    template <AscendC::TPosition kPosition>
    bool InitBuffer(AscendC::TBuf<kPosition>& buffer, std::uint32_t bytes) {
        return init_plain(buffer, kPosition, bytes);
    }
    bool InitBufPool(Pool& pool, std::uint32_t bytes);
    bool InitBufPool(Pool& pool, std::uint32_t bytes, Pool& shared);
    void Reset();

    // For ascsim's own headers.
    AscendC::TBufHandle handle() { return reinterpret_cast<AscendC::TBufHandle>(this); }
    static Pool& of(AscendC::TBufHandle handle) { return *reinterpret_cast<Pool*>(handle); }
    LocalView view_at(std::uint32_t address, std::uint32_t bytes) const;

    std::uint32_t cursor = 0;
    std::uint8_t used = 0;

private:
    friend class AscendC::TPipe;
    friend class Queue;

    bool init_plain(PlainBuffer& buffer, AscendC::TPosition position, std::uint32_t bytes);
    void require_memory(const char* call, AscendC::TPosition position) const;
    void require_capacity(const Pool* parent = nullptr, bool shares = false) const;
    void open(AscendC::TPipe* pipe, const LocalView& range);
    void share(std::uint32_t bytes, const Pool& shared);
    LocalView take(std::uint32_t bytes);
    void count_buffers(std::uint8_t count);
    AscendC::TPipe& pipe() const;

    AscendC::TPosition position_;
    std::uint32_t capacity_;
    bool custom_;  // the kernel's own class, for which the limits on buffers are only advice
    AscendC::TPipe* pipe_ = nullptr;
    LocalView range_;
};

}  // namespace ascsim::api

namespace AscendC {

template <TPosition kPosition, std::uint32_t kBuffers = 4>
class TBufPool : public ascsim::api::Pool {
public:
    constexpr TBufPool() : Pool(kPosition, kBuffers, false) {}
};

}  // namespace AscendC
