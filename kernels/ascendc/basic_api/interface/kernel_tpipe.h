// TPipe, its queues and its buffers. The logic is out of line; the templates only carry positions and types.
#pragma once

#include "kernel_operator_block_sync_intf.h"
#include "kernel_tensor.h"

namespace AscendC {
class TPipe;
struct DataCopyParams;
enum class TBufState : std::uint8_t { FREE, OCCUPIED, ENQUE, DEQUE };
constexpr TEventID INVALID_TEVENTID = -1;

struct TQueConfig {
    bool nd2nz = false;
    bool nz2nd = false;
    bool scmBlockGroup = false;
    std::uint32_t bufferLen = 0;
    std::uint32_t bufferNumber = 0;
    std::uint32_t consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false;
    bool enableLoopQueue = false;
};

}  // namespace AscendC

namespace ascsim::api {

constexpr int kMaxBuffers = 64;

class Pool;

// The pipe that fills a queue's buffers and the pipe that drains them.
struct Handover {
    Pipe producer = Pipe::None;
    Pipe consumer = Pipe::None;
};
Handover handover_of(AscendC::TPosition from, AscendC::TPosition to, bool nd_to_nz);

struct Buffer {
    enum class State : std::uint8_t { Free, Taken, Queued };

    LocalView view;
    State state = State::Free;
    bool dequeued = false;   // taken by DeQue, not by AllocTensor
    std::int8_t event = -1;  // a set that nothing has waited for yet
    Handover event_pipes;
    std::int8_t mutex = -1;  // takes the place of events where the chip has mutexes
    Pipe locked = Pipe::None;
    bool spare = false;  // its pool was reset, so another queue may take this entry
    const Pool* pool = nullptr;
};

class Queue {
public:
    constexpr Queue(AscendC::TPosition from, AscendC::TPosition to, int depth, const AscendC::TQueConfig& config)
        : from_(from),
          to_(to),
          depth_(depth),
          nd_to_nz_(config.nd2nz),
          per_vector_core_(to == AscendC::TPosition::TSCM && !config.scmBlockGroup),
          configured_count_(config.bufferNumber),
          configured_bytes_(config.bufferLen) {}

    bool HasTensorInQue() const { return queued_ != 0; }
    std::int32_t GetTensorCountInQue() const { return queued_; }
    bool VacantInQue() const { return queued_ < depth_; }
    bool HasIdleBuffer() const;
    void FreeAllEvent();
    // The same calls by a buffer's handle.
    bool EnQue(AscendC::TBufHandle handle);
    AscendC::TBufHandle DeQue();
    void FreeBuffer(AscendC::TBufHandle handle);
    AscendC::TBuffAddr GetBufferAddr(AscendC::TBufHandle handle) const;
    template <typename T>
    AscendC::TBufState GetState(const AscendC::LocalTensor<T>& tensor) const {
        return state_of(tensor.view());
    }
    void InitStartBufHandle(AscendC::TBufHandle pool, std::uint8_t count, std::uint32_t bytes);
    void InitBufHandle(const void* owner, std::uint32_t index, AscendC::TBufHandle pool, std::uint32_t address,
                       std::uint32_t bytes);

protected:
    LocalView take();
    bool enqueue(const LocalView& tensor, Handover handover);
    // The oldest, or in place the one that `tensor` lies in.
    LocalView dequeue(Handover handover, const LocalView* tensor = nullptr);
    void free(const LocalView& tensor);

    Handover handover_;

private:
    friend class AscendC::TPipe;
    friend class Pool;

    AscendC::TPosition home() const;
    AscendC::TBufState state_of(const LocalView& tensor) const;
    void require_configured(std::uint8_t count, std::uint32_t bytes) const;
    void place(std::uint32_t index, const LocalView& view);
    AscendC::TPipe& pipe(const char* call) const;
    Buffer& buffer_of(const LocalView& tensor, const char* call) const;

    AscendC::TPosition from_;
    AscendC::TPosition to_;
    int depth_;
    bool nd_to_nz_;
    bool per_vector_core_;            // each vector core of a block gets its own bytes of L1
    std::uint32_t configured_count_;  // 0 leaves it to InitBuffer
    std::uint32_t configured_bytes_;
    AscendC::TPipe* pipe_ = nullptr;
    std::uint8_t first_ = 0;
    std::uint8_t count_ = 0;
    std::uint8_t next_ = 0;
    std::uint8_t queued_ = 0;
    std::uint8_t order_[kMaxBuffers] = {};
};

constexpr AscendC::TPosition queue_source(AscendC::TPosition at) {
    using P = AscendC::TPosition;
    return at == P::A2                                                           ? P::A1
           : at == P::B2                                                         ? P::B1
           : at == P::C2 || at == P::C2PIPE2GM                                   ? P::C1
           : at == P::VECOUT || at == P::VECCALC || at == P::CO1 || at == P::CO2 ? at
                                                                                 : P::GM;
}

constexpr AscendC::TPosition queue_destination(AscendC::TPosition at) {
    using P = AscendC::TPosition;
    return at == P::VECOUT || at == P::CO2 ? P::GM : at == P::CO1 ? P::CO2 : at;
}

// A TBuf without its position.
class PlainBuffer {
public:
    void InitStartBufHandle(AscendC::TBufHandle pool, std::uint8_t count, std::uint32_t bytes);
    void InitBufHandle(const void* owner, std::uint32_t index, AscendC::TBufHandle pool, std::uint32_t address,
                       std::uint32_t bytes);

protected:
    LocalView part(std::uint64_t offset, std::uint64_t bytes) const;

    LocalView view_;

private:
    friend class AscendC::TPipe;
    friend class Pool;
};

}  // namespace ascsim::api

namespace AscendC {

template <TPosition kFrom, TPosition kTo, std::int32_t kDepth, auto kMask = 0>
class TQueBind : public ascsim::api::Queue {
public:
    constexpr TQueBind() : Queue(kFrom, kTo, kDepth, configuration()) {}

    using Queue::EnQue, Queue::DeQue;

    template <typename T>
    LocalTensor<T> AllocTensor() {
        require_form<false>("AllocTensor");
        return LocalTensor<T>(take());
    }
    template <typename T>
    void AllocTensor(LocalTensor<T>& tensor) {
        require_form<true>("AllocTensor");
        tensor = LocalTensor<T>(take());
    }

    template <typename T>
    bool EnQue(const LocalTensor<T>& tensor) {
        return enqueue(tensor.view(), handover_);
    }
    template <TPosition kUserFrom, TPosition kUserTo, typename T>
    bool EnQue(const LocalTensor<T>& tensor) {
        return enqueue(tensor.view(), ascsim::api::handover_of(kUserFrom, kUserTo, false));
    }

    template <typename T>
    LocalTensor<T> DeQue() {
        require_form<false>("DeQue");
        return LocalTensor<T>(dequeue(handover_));
    }
    template <typename T>
    void DeQue(LocalTensor<T>& tensor) {
        require_form<true>("DeQue");
        const ascsim::api::LocalView view = tensor.view();
        tensor = LocalTensor<T>(dequeue(handover_, &view));
    }
    template <TPosition kUserFrom, TPosition kUserTo, typename T>
    LocalTensor<T> DeQue() {
        return LocalTensor<T>(dequeue(ascsim::api::handover_of(kUserFrom, kUserTo, false)));
    }

    template <typename T>
    void FreeTensor(const LocalTensor<T>& tensor) {
        free(tensor.view());
    }

private:
    // A queue of depth 0 works in place, and no other does.
    template <bool kInPlace>
    static void require_form([[maybe_unused]] const char* call) {
        if constexpr (kInPlace != (kDepth == 0)) {
            ascsim::port::report(
                ascsim::isa::Rule::Queue,
                kInPlace ? "give the queue a depth of 0" : "pass the tensor, or give the queue a depth of 1",
                "%s %s its tensor on a queue of depth %d", call, kInPlace ? "is given" : "returns", kDepth);
        }
    }
    static constexpr TQueConfig configuration() {
        if constexpr (std::is_integral_v<decltype(kMask)>) {
            return {(kMask & 1) != 0, (kMask & 2) != 0, (kMask & 4) != 0};
        } else {
            return *kMask;
        }
    }
};

template <TPosition kPosition, std::int32_t kDepth, auto kMask = 0>
class TQue
    : public TQueBind<ascsim::api::queue_source(kPosition), ascsim::api::queue_destination(kPosition), kDepth, kMask> {
};

template <TPosition kFrom, std::int32_t kDepth = 1, auto kMask = 0>
using TSCM = TQueBind<kFrom, TPosition::TSCM, kDepth, kMask>;

template <TPosition kPosition = TPosition::VECCALC>
class TBuf : public ascsim::api::PlainBuffer {
public:
    template <typename T>
    LocalTensor<T> Get() const {
        return LocalTensor<T>(view_);
    }
    template <typename T>
    LocalTensor<T> Get(std::uint32_t count) const {
        return GetWithOffset<T>(count, 0);
    }
    template <typename T>
    LocalTensor<T> GetWithOffset(std::uint32_t count, std::uint32_t offset) const {
        return LocalTensor<T>(part(offset, ascsim::api::byte_count<T>(count)));
    }
    // A TBuf orders nothing, but kernels may use it through a queue's calls.
    template <typename T>
    LocalTensor<T> AllocTensor() const {
        return Get<T>();
    }
    template <typename T>
    void EnQue(const LocalTensor<T>& /*tensor*/) const {}
    template <typename T>
    LocalTensor<T> DeQue() const {
        return Get<T>();
    }
    template <typename T>
    void FreeTensor(const LocalTensor<T>& /*tensor*/) const {}
};

class TPipe {
public:
    TPipe() { Init(); }
    ~TPipe() { Destroy(); }
    // A copy allocates on from where the original stands. The original keeps its buffers and the event IDs.
    TPipe(const TPipe& other) { *this = other; }
    TPipe& operator=(const TPipe& other);

    void Init();
    void Reset();
    void Destroy() { close(true); }
    void DestroyWithoutPipeAll() { close(false); }

    bool InitBuffer(ascsim::api::Queue& queue, std::uint8_t count, std::uint32_t bytes);
    template <TPosition kPosition>
    bool InitBuffer(TBuf<kPosition>& buffer, std::uint32_t bytes) {
        count_buffer();
        buffer.view_ = reserve(kPosition, bytes);
        return true;
    }

    // Each range is a tuple of address and length.
    template <typename... Ranges, typename = std::void_t<decltype(Ranges::rest)...>>
    bool InitBuffer(ascsim::api::Queue& queue, const Ranges&... ranges) {
        attach(queue, sizeof...(ranges), nullptr);
        std::uint32_t index = 0;
        (queue.place(index++, ascsim::api::place_tensor(queue.home(), ranges.first, ranges.rest.first)), ...);
        return true;
    }
    bool InitBufPool(ascsim::api::Pool& pool, std::uint32_t bytes);
    bool InitBufPool(ascsim::api::Pool& pool, std::uint32_t bytes, ascsim::api::Pool& shared);
    std::uint8_t* GetBaseAddr(std::int8_t position) const;
    template <TPosition kPosition, typename T>
    LocalTensor<T> GetAbsAddr(std::int32_t offset, std::int32_t count) const {
        return LocalTensor<T>(GetAbsAddr<kPosition>(offset, ascsim::api::byte_count<T>(count)));
    }
    template <TPosition kPosition>
    TBuffAddr GetAbsAddr(std::int32_t offset, std::int32_t bytes) const {
        return TBuffAddr(ascsim::api::place_tensor(kPosition, offset, bytes));
    }
    static MutexID AllocMutexID() { return AscendC::AllocMutexID(); }
    static void ReleaseMutexID(MutexID id) { AscendC::ReleaseMutexID(id); }

    // Room for what does not fit in UB: a range of GM, or of L1 on the products that keep it there.
    template <typename T>
    void InitSpmBuffer(const GlobalTensor<T>& workspace, std::int32_t bytes) {
        spill_ = {workspace.operand(), static_cast<std::uint32_t>(bytes)};
    }
    void InitSpmBuffer(std::int32_t bytes) { spill_ = reserve(TPosition::SPM, bytes); }
    template <typename T>
    void WriteSpmBuffer(const LocalTensor<T>& tensor, const DataCopyParams& params, std::int32_t offset = 0) {
        spill(true, tensor.operand(), params, offset);
    }
    template <typename T>
    void WriteSpmBuffer(const LocalTensor<T>& tensor, std::int32_t count, std::int32_t offset = 0) {
        spill(true, tensor.operand(), ascsim::api::byte_count<T>(count), offset);
    }
    template <typename T>
    void ReadSpmBuffer(const LocalTensor<T>& tensor, const DataCopyParams& params, std::int32_t offset = 0) {
        spill(false, tensor.operand(), params, offset);
    }
    template <typename T>
    void ReadSpmBuffer(const LocalTensor<T>& tensor, std::int32_t count, std::int32_t offset = 0) {
        spill(false, tensor.operand(), ascsim::api::byte_count<T>(count), offset);
    }

    template <HardEvent kEvent>
    TEventID AllocEventID() {
        return take_event(pipes_of(kEvent));
    }
    template <HardEvent kEvent>
    void ReleaseEventID(TEventID id) {
        return_event(pipes_of(kEvent), id);
    }
    template <HardEvent kEvent>
    TEventID FetchEventID() const {
        return FetchEventID(kEvent);
    }
    TEventID FetchEventID(HardEvent event) const { return free_event(pipes_of(event)); }

private:
    friend class ascsim::api::Pool;
    friend class ascsim::api::Queue;
    using Handover = ascsim::api::Handover;

    static constexpr Handover pipes_of(HardEvent event) {
        return {ascsim::api::source_of(event), ascsim::api::destination_of(event)};
    }

    ascsim::api::LocalView reserve(TPosition position, std::uint32_t bytes, bool per_vector_core = false);
    void count_buffer();
    // Gives the queue its entries of the buffer table.
    void attach(ascsim::api::Queue& queue, int count, const ascsim::api::Pool* pool);
    void retire(const ascsim::api::Pool* pool);
    void spill(bool out, const ascsim::isa::Operand& tensor, const DataCopyParams& params, std::int32_t offset);
    void spill(bool out, const ascsim::isa::Operand& tensor, std::int64_t bytes, std::int32_t offset);
    std::uint32_t& events_in_use(Handover pipes) const;
    TEventID free_event(Handover pipes) const;
    TEventID take_event(Handover pipes);
    void return_event(Handover pipes, TEventID id);
    // Hands a buffer on from one pipe, and takes it over on another.
    void release(ascsim::api::Buffer& buffer, Handover pipes);
    void acquire(ascsim::api::Buffer& buffer, ascsim::Pipe pipe);
    void settle(ascsim::api::Buffer& buffer);
    void drop(ascsim::api::Buffer& buffer);
    void drop_buffers();
    void close(bool drain);

    ascsim::api::Buffer buffers_[ascsim::api::kMaxBuffers];
    int buffer_count_ = 0;
    int own_buffers_ = 0;  // of queues and TBufs, outside pools
    std::uint32_t cursors_[ascsim::kSpaces] = {};
    mutable std::uint32_t events_[8][8] = {};  // a bit per ID in use
    ascsim::api::LocalView spill_;
    bool open_ = false;
    bool copied_ = false;
};

TPipe* GetTPipePtr();

// A temporary tensor over what the TPipe has not handed out.
template <typename T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor) {
    tensor = LocalTensor<T>(ascsim::api::stack_buffer(kPosition));
    return tensor.GetLength() != 0;
}

}  // namespace AscendC

using AscendC::GetTPipePtr;
