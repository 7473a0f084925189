// TPipe, its queues and its buffers. The logic is out of line; the templates only carry positions and types.
#pragma once

#include "kernel_operator_block_sync_intf.h"
#include "kernel_tensor.h"

namespace AscendC {
class TPipe;
}

namespace ascsim::api {

constexpr int kMaxBuffers = 64;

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
    std::int8_t event = -1;  // a set that nothing has waited for yet
    Handover event_pipes;
    std::int8_t mutex = -1;  // takes the place of events where the chip has mutexes
    Pipe locked = Pipe::None;
};

class Queue {
public:
    constexpr Queue(AscendC::TPosition from, AscendC::TPosition to, int depth, bool nd_to_nz)
        : from_(from), to_(to), depth_(depth), nd_to_nz_(nd_to_nz) {}

    bool HasTensorInQue() const { return queued_ != 0; }
    std::int32_t GetTensorCountInQue() const { return queued_; }
    bool VacantInQue() const { return queued_ < depth_; }
    bool HasIdleBuffer() const;
    void FreeAllEvent();

protected:
    LocalView take();
    void enqueue(const LocalView& tensor, Handover handover);
    // The oldest, or in place the one that `tensor` lies in.
    LocalView dequeue(Handover handover, const LocalView* tensor = nullptr);
    void free(const LocalView& tensor);

    Handover handover_;

private:
    friend class AscendC::TPipe;

    AscendC::TPipe& pipe(const char* call) const;
    Buffer& buffer_of(const LocalView& tensor, const char* call) const;

    AscendC::TPosition from_;
    AscendC::TPosition to_;
    int depth_;
    bool nd_to_nz_;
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

// The part of a TBuf's view that Get asks for.
LocalView part_of(const LocalView& whole, std::uint64_t offset, std::uint64_t bytes);

}  // namespace ascsim::api

namespace AscendC {

template <TPosition kFrom, TPosition kTo, std::int32_t kDepth, auto kMask = 0>
class TQueBind : public ascsim::api::Queue {
public:
    constexpr TQueBind() : Queue(kFrom, kTo, kDepth, converts_layout()) {}

    template <typename T>
    LocalTensor<T> AllocTensor() {
        return LocalTensor<T>(take());
    }
    template <typename T>
    void AllocTensor(LocalTensor<T>& tensor) {
        tensor = AllocTensor<T>();
    }

    template <typename T>
    bool EnQue(const LocalTensor<T>& tensor) {
        enqueue(tensor.view(), handover_);
        return true;
    }
    template <TPosition kUserFrom, TPosition kUserTo, typename T>
    bool EnQue(const LocalTensor<T>& tensor) {
        enqueue(tensor.view(), ascsim::api::handover_of(kUserFrom, kUserTo, false));
        return true;
    }

    template <typename T>
    LocalTensor<T> DeQue() {
        return LocalTensor<T>(dequeue(handover_));
    }
    template <typename T>
    void DeQue(LocalTensor<T>& tensor) {
        tensor = LocalTensor<T>(dequeue(handover_, &tensor.view()));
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
    static constexpr bool converts_layout() {
        if constexpr (std::is_integral_v<decltype(kMask)>) {
            return (kMask & 1) != 0;
        } else {
            return kMask->nd2nz;
        }
    }
};

template <TPosition kPosition, std::int32_t kDepth, auto kMask = 0>
class TQue
    : public TQueBind<ascsim::api::queue_source(kPosition), ascsim::api::queue_destination(kPosition), kDepth, kMask> {
};

template <TPosition kPosition = TPosition::VECCALC>
class TBuf {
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
        return LocalTensor<T>(ascsim::api::part_of(view_, offset, ascsim::api::byte_count<T>(count)));
    }

private:
    friend class TPipe;

    ascsim::api::LocalView view_;
};

class TPipe {
public:
    TPipe() { Init(); }
    ~TPipe() { Destroy(); }
    TPipe(const TPipe&) = delete;
    TPipe& operator=(const TPipe&) = delete;

    void Init();
    void Reset();
    void Destroy() { close(true); }
    void DestroyWithoutPipeAll() { close(false); }

    bool InitBuffer(ascsim::api::Queue& queue, std::uint8_t count, std::uint32_t bytes);
    template <TPosition kPosition>
    bool InitBuffer(TBuf<kPosition>& buffer, std::uint32_t bytes) {
        buffer.view_ = reserve(kPosition, bytes);
        return true;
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
    friend class ascsim::api::Queue;
    using Handover = ascsim::api::Handover;

    static constexpr Handover pipes_of(HardEvent event) {
        return {ascsim::api::source_of(event), ascsim::api::destination_of(event)};
    }

    ascsim::api::LocalView reserve(TPosition position, std::uint32_t bytes);
    TEventID free_event(Handover pipes) const;
    TEventID take_event(Handover pipes);
    void return_event(Handover pipes, TEventID id);
    // Hands a buffer on from one pipe, and takes it over on another.
    void release(ascsim::api::Buffer& buffer, Handover pipes);
    void acquire(ascsim::api::Buffer& buffer, ascsim::Pipe pipe);
    void settle(ascsim::api::Buffer& buffer);
    void drop_buffers();
    void close(bool drain);

    ascsim::api::Buffer buffers_[ascsim::api::kMaxBuffers];
    int buffer_count_ = 0;
    std::uint32_t cursors_[ascsim::kSpaces] = {};
    std::uint32_t events_[8][8] = {};  // a bit per ID in use
    bool open_ = false;
};

TPipe* GetTPipePtr();

// A temporary tensor over what the TPipe has not handed out.
template <typename T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor) {
    tensor = LocalTensor<T>(ascsim::api::stack_buffer(kPosition));
    return tensor.GetLength() != 0;
}

}  // namespace AscendC
