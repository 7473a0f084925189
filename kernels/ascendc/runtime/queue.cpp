// TQue and TQueBind.
#include <algorithm>
#include <string>

#include "kernel_tpipe.h"

namespace ascsim::api {

using AscendC::TPosition;
using isa::Rule;

Handover handover_of(TPosition from, TPosition to, bool nd_to_nz) {
    const TPosition home = to == TPosition::GM || from == TPosition::CO1 ? from : to;
    switch (port::space_of(static_cast<Position>(home))) {
        case Space::L1:
            return {(from != TPosition::GM) || (nd_to_nz && port::instruction_set().converts_nz_in_ub) ? Pipe::MTE3
                                                                                                       : Pipe::MTE2,
                    Pipe::MTE1};
        case Space::L0A:
        case Space::L0B:
        case Space::BT:
            return {Pipe::MTE1, Pipe::M};
        case Space::FB:
            return {Pipe::MTE1, Pipe::FIX};
        case Space::L0C:
            return home != TPosition::CO1
                       ? Handover{Pipe::V, Pipe::M}
                       : Handover{Pipe::M, port::pipe_of(Space::L0C, Space::UB) == Pipe::V ? Pipe::V : Pipe::FIX};
        default: {
            const bool through = from == TPosition::VECIN && to == TPosition::VECOUT;
            return {through || from == TPosition::GM ? Pipe::MTE2 : Pipe::V,
                    through || to == TPosition::GM ? Pipe::MTE3 : Pipe::V};
        }
    }
}

TPosition Queue::home() const { return to_ == TPosition::GM || from_ == TPosition::CO1 ? from_ : to_; }

void Queue::require_configured(std::uint8_t count, std::uint32_t bytes) const {
    if ((configured_count_ != 0 && configured_count_ != count) ||
        (configured_bytes_ != 0 && round_up(configured_bytes_, 32) != round_up(bytes, 32))) {
        port::report(Rule::Queue, "pass the same figures to both, or leave them 0 in the TQueConfig",
                     "InitBuffer asks for %d buffers of %u bytes, but the queue's TQueConfig has bufferNumber = %u and "
                     "bufferLen = %u",
                     count, bytes, configured_count_, configured_bytes_);
    }
}

void Queue::place(std::uint32_t index, const LocalView& view) {
    if (index >= count_) {
        port::fail(Rule::Queue, "give InitStartBufHandle the number of buffers first",
                   "InitBufHandle is given buffer %u of a queue that has %d", index, count_);
    }
    Buffer& buffer = pipe_->buffers_[first_ + index];
    buffer.view = view;
    buffer.view.place.buffer = static_cast<std::uint8_t>(first_ + index + 1);
}

AscendC::TPipe& Queue::pipe(const char* call) const {
    if (pipe_ == nullptr) {
        port::fail(Rule::Queue, "give the queue its buffers with TPipe::InitBuffer first",
                   "%s is called on a queue that has no buffers", call);
    }
    port::spend(port::Cost::QueueCall);
    return *pipe_;
}

Buffer& Queue::buffer_of(const LocalView& tensor, const char* call) const {
    Buffer* buffers = pipe(call).buffers_;
    const int index = tensor.place.buffer - 1;
    if (index < first_ || index >= first_ + count_) {
        port::fail(Rule::Queue, "pass a tensor from this queue's AllocTensor or DeQue",
                   "%s is given a tensor that is not from this queue", call);
    }
    return buffers[index];
}

bool Queue::HasIdleBuffer() const {
    const Buffer* buffers = pipe("HasIdleBuffer").buffers_ + first_;
    return std::any_of(buffers, buffers + count_,
                       [](const Buffer& buffer) { return buffer.state == Buffer::State::Free; });
}

void Queue::FreeAllEvent() {
    AscendC::TPipe& owner = pipe("FreeAllEvent");
    for (int i = first_; i < first_ + count_; ++i) {
        if (owner.buffers_[i].state == Buffer::State::Free) {
            owner.settle(owner.buffers_[i]);
        }
    }
}

// A handle is the buffer's number in its pipe.
AscendC::TBuffAddr Queue::GetBufferAddr(AscendC::TBufHandle handle) const {
    LocalView named;
    named.place.buffer = static_cast<std::uint8_t>(reinterpret_cast<std::uintptr_t>(handle));
    return AscendC::TBuffAddr(buffer_of(named, "GetBufferAddr").view);
}

bool Queue::EnQue(AscendC::TBufHandle handle) {
    enqueue(GetBufferAddr(handle).view(), handover_);
    return true;
}

AscendC::TBufHandle Queue::DeQue() { return AscendC::TBuffAddr(dequeue(handover_)).bufferHandle; }

void Queue::FreeBuffer(AscendC::TBufHandle handle) { free(GetBufferAddr(handle).view()); }

AscendC::TBufState Queue::state_of(const LocalView& tensor) const {
    using AscendC::TBufState;
    const Buffer& buffer = buffer_of(tensor, "GetState");
    if (buffer.state == Buffer::State::Taken) {
        return buffer.dequeued ? TBufState::DEQUE : TBufState::OCCUPIED;
    }
    return buffer.state == Buffer::State::Free ? TBufState::FREE : TBufState::ENQUE;
}

LocalView Queue::take() {
    AscendC::TPipe& owner = pipe("AllocTensor");
    for (int tried = 0; tried < count_; ++tried) {
        Buffer& buffer = owner.buffers_[first_ + next_];
        next_ = next_ + 1 == count_ ? 0 : next_ + 1;
        if (buffer.state == Buffer::State::Free) {
            buffer.state = Buffer::State::Taken;
            buffer.dequeued = false;
            owner.acquire(buffer, handover_.producer);
            port::buffer_event({port::BufferEvent::Kind::Take, buffer.view.place.space, buffer.view.place.buffer,
                                buffer.view.place.address, buffer.view.bytes});
            return buffer.view;
        }
    }
    port::fail(Rule::Queue, "call FreeTensor on an earlier tensor first, or give InitBuffer more buffers",
               "AllocTensor finds all %d buffers of the queue in use", count_);
}

bool Queue::enqueue(const LocalView& tensor, Handover handover) {
    Buffer& buffer = buffer_of(tensor, "EnQue");
    if (depth_ != 0 && queued_ >= depth_) {
        const std::string message =
            "EnQue returns false, since the queue is full at its depth of " + std::to_string(depth_);
        port::warn(Rule::Queue, "enqueue each tensor once and call DeQue first, or raise the queue's depth",
                   message.c_str());
        return false;
    }
    if (buffer.state != Buffer::State::Taken) {
        port::report(Rule::Queue, "enqueue each tensor once, between its AllocTensor and its FreeTensor",
                     "EnQue is given a tensor that is already %s",
                     buffer.state == Buffer::State::Free ? "freed" : "queued");
        if (buffer.state == Buffer::State::Queued) {
            return true;
        }
        pipe_->acquire(buffer, handover.producer);
    }
    buffer.state = Buffer::State::Queued;
    order_[queued_++] = tensor.place.buffer;
    pipe_->release(buffer, handover);
    return true;
}

LocalView Queue::dequeue(Handover handover, const LocalView* tensor) {
    AscendC::TPipe& owner = pipe("DeQue");
    std::uint8_t* end = order_ + queued_;
    std::uint8_t* entry = tensor != nullptr && depth_ == 0 ? std::find(order_, end, tensor->place.buffer) : order_;
    if (entry == end) {
        port::report(Rule::Queue, "call EnQue before each DeQue", "DeQue finds the queue empty");
        return {};
    }
    Buffer& buffer = owner.buffers_[*entry - 1];
    std::copy(entry + 1, end, entry);
    --queued_;
    buffer.state = Buffer::State::Taken;
    buffer.dequeued = true;
    owner.acquire(buffer, handover.consumer);
    return buffer.view;
}

void Queue::free(const LocalView& tensor) {
    Buffer& buffer = buffer_of(tensor, "FreeTensor");
    if (buffer.state == Buffer::State::Free) {
        port::report(Rule::Queue, "free each tensor once", "FreeTensor is given a tensor that is already freed");
        return;
    }
    if (buffer.state == Buffer::State::Queued) {
        port::report(Rule::Queue, "call DeQue before FreeTensor", "FreeTensor is given a tensor that is still queued");
        queued_ = static_cast<std::uint8_t>(std::remove(order_, order_ + queued_, tensor.place.buffer) - order_);
        pipe_->acquire(buffer, handover_.consumer);
    }
    buffer.state = Buffer::State::Free;
    port::buffer_event({port::BufferEvent::Kind::Free, buffer.view.place.space, buffer.view.place.buffer,
                        buffer.view.place.address, buffer.view.bytes});
    pipe_->release(buffer, {handover_.consumer, handover_.producer});
}

}  // namespace ascsim::api
