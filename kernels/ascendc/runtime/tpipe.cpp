// TPipe: its memory, its event IDs, and the flags or mutexes with which buffers change hands.
#include <algorithm>
#include <iterator>
#include <utility>

#include "kernel_operator_sys_var_intf.h"
#include "kernel_tpipe.h"

using namespace ascsim;
using api::Buffer;
using isa::Rule;

namespace {

// On a cube core the pipe keeps these M_MTE1 flags set, for the Matmul library's L0 buffers.
constexpr int kPresetEvents = 3;

struct Current {
    AscendC::TPipe* pipe;
};

bool presets_events() { return port::block().kind == CoreKind::Cube || port::arch() == 3002; }

}  // namespace

api::LocalView api::part_of(const LocalView& whole, std::uint64_t offset, std::uint64_t bytes) {
    if (whole.place.present() && offset + bytes > whole.bytes) {
        port::report(Rule::Bounds, "ask for less, or give InitBuffer a larger size",
                     "Get asks for bytes up to %llu of a TBuf that has %u",
                     static_cast<unsigned long long>(offset + bytes), whole.bytes);
    }
    LocalView part = whole;
    part.place.address += offset;
    part.bytes = static_cast<std::uint32_t>(bytes);
    return part;
}

namespace AscendC {

TPipe* GetTPipePtr() {
    TPipe* pipe = api::state<Current>().pipe;
    if (pipe == nullptr) {
        port::fail(Rule::Queue, "declare a TPipe at the start of the kernel", "GetTPipePtr finds no TPipe");
    }
    return pipe;
}

void TPipe::Init() {
    if (open_) {
        return;
    }
    open_ = true;
    api::state<Current>().pipe = this;
    InitSocState();
    for (int i = 0; i < kPresetEvents && presets_events(); ++i) {
        SetFlag<HardEvent::M_MTE1>(AllocEventID<HardEvent::M_MTE1>());
    }
}

void TPipe::drop_buffers() {
    for (int i = 0; i < buffer_count_; ++i) {
        Buffer& buffer = buffers_[i];
        settle(buffer);
        if (buffer.locked != Pipe::None) {
            release(buffer, {});
        }
        if (buffer.mutex >= 0) {
            api::return_mutex(buffer.mutex);
        }
        buffer = {};
    }
    buffer_count_ = 0;
    std::fill(std::begin(cursors_), std::end(cursors_), 0);
    api::forget_allocations();
}

void TPipe::Reset() {
    drop_buffers();
    // The next buffers reuse these bytes under other flags.
    PipeBarrier<PIPE_ALL>();
}

void TPipe::close(bool drain) {
    if (!open_) {
        return;
    }
    open_ = false;
    drop_buffers();
    for (TEventID id = 0; id < kPresetEvents && presets_events(); ++id) {
        WaitFlag<HardEvent::M_MTE1>(id);
        ReleaseEventID<HardEvent::M_MTE1>(id);
    }
    if (drain) {
        PipeBarrier<PIPE_ALL>();
    }
    TPipe*& current = api::state<Current>().pipe;
    current = current == this ? nullptr : current;
}

api::LocalView TPipe::reserve(TPosition position, std::uint32_t bytes) {
    const Space space = port::space_of(static_cast<Position>(position));
    if (space == Space::GM) {
        port::fail(Rule::Unsupported, "use a GlobalTensor, or another position",
                   "InitBuffer cannot allocate this position: on %s it is GM", port::platform_text("name"));
    }
    port::spend(port::Cost::QueueCall);
    return api::allocate_tensor(position, space, cursors_[index_of(space)], round_up(bytes, 32));
}

bool TPipe::InitBuffer(api::Queue& queue, std::uint8_t count, std::uint32_t bytes) {
    if (buffer_count_ + count > api::kMaxBuffers) {
        port::fail(Rule::Queue, "use fewer, larger buffers, or a TBuf",
                   "InitBuffer needs %d queue buffers, but a TPipe has %d", buffer_count_ + count, api::kMaxBuffers);
    }
    static const bool has_mutexes = port::platform_number("features.mutex") != 0;
    const TPosition home = queue.to_ == TPosition::GM || queue.from_ == TPosition::CO1 ? queue.from_ : queue.to_;
    queue.pipe_ = this;
    queue.handover_ = api::handover_of(queue.from_, queue.to_, queue.nd_to_nz_);
    queue.first_ = static_cast<std::uint8_t>(buffer_count_);
    queue.count_ = count;
    queue.next_ = queue.queued_ = 0;
    for (int i = 0; i < count; ++i) {
        Buffer& buffer = buffers_[buffer_count_++];
        buffer.view = reserve(home, bytes);
        buffer.view.place.buffer = static_cast<std::uint8_t>(buffer_count_);
        if (has_mutexes && buffer.view.place.space == Space::UB) {
            buffer.mutex = static_cast<std::int8_t>(api::take_mutex());
        }
    }
    return true;
}

TEventID TPipe::free_event(Handover pipes) const {
    static const int count = static_cast<int>(port::platform_number("sync.event_ids"));
    const int id = __builtin_ctzll(~std::uint64_t{events_[index_of(pipes.producer)][index_of(pipes.consumer)]});
    if (id >= count) {
        port::fail(Rule::Queue, "keep fewer buffers in one position, or call FreeAllEvent on a queue that is done",
                   "all %d event IDs from %s to %s are in use", count, name_of(pipes.producer),
                   name_of(pipes.consumer));
    }
    return static_cast<TEventID>(id);
}

TEventID TPipe::take_event(Handover pipes) {
    const TEventID id = free_event(pipes);
    events_[index_of(pipes.producer)][index_of(pipes.consumer)] |= 1U << id;
    return id;
}

void TPipe::return_event(Handover pipes, TEventID id) {
    events_[index_of(pipes.producer)][index_of(pipes.consumer)] &= ~(1U << (id & 31));
}

void TPipe::release(Buffer& buffer, Handover pipes) {
    if (buffer.mutex >= 0) {
        const Pipe holder = std::exchange(buffer.locked, Pipe::None);
        api::issue_sync(isa::kUnlock, holder, buffer.mutex);
        if (pipes.producer == Pipe::None || pipes.producer == holder) {
            return;
        }
        // The buffer was used on another pipe than the one that took it over.
        api::issue_sync(isa::kLock, pipes.producer, buffer.mutex);
        api::issue_sync(isa::kUnlock, pipes.producer, buffer.mutex);
    } else if (pipes.producer == pipes.consumer) {
        port::set_flag(pipes.producer, pipes.consumer, 0);
    } else {
        buffer.event = take_event(pipes);
        buffer.event_pipes = pipes;
        port::set_flag(pipes.producer, pipes.consumer, buffer.event);
    }
}

void TPipe::acquire(Buffer& buffer, Pipe pipe) {
    if (buffer.mutex >= 0) {
        api::issue_sync(isa::kLock, pipe, buffer.mutex);
        buffer.locked = pipe;
    }
    settle(buffer);
}

void TPipe::settle(Buffer& buffer) {
    if (buffer.event >= 0) {
        port::wait_flag(buffer.event_pipes.producer, buffer.event_pipes.consumer, buffer.event);
        return_event(buffer.event_pipes, buffer.event);
        buffer.event = -1;
    }
}

}  // namespace AscendC
