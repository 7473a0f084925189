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
    AscendC::TPipe* allocator;  // the pipe that has handed out memory
};

bool presets_events() { return port::block().kind == CoreKind::Cube || port::instruction_set().presets_events; }

}  // namespace

api::LocalView api::PlainBuffer::part(std::uint64_t offset, std::uint64_t bytes) const {
    if (view_.place.present() && offset + bytes > view_.bytes) {
        port::report(Rule::Bounds, "ask for less, or give InitBuffer a larger size",
                     "Get asks for bytes up to %llu of a TBuf that has %u",
                     static_cast<unsigned long long>(offset + bytes), view_.bytes);
    }
    // Any offset will do here: a kernel may only want the address. An instruction checks its own operands' alignment.
    LocalView part = view_;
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
    copied_ = false;
    api::state<Current>().pipe = this;
    InitSocState();
    for (int i = 0; i < kPresetEvents && presets_events(); ++i) {
        SetFlag<HardEvent::M_MTE1>(AllocEventID<HardEvent::M_MTE1>());
    }
}

TPipe& TPipe::operator=(const TPipe& other) {
    if (this == &other) {
        return *this;
    }
    // A member that is assigned to was a pipe of its own until now.
    if (Current& current = api::state<Current>(); current.pipe == this) {
        close(false);
        current.pipe = const_cast<TPipe*>(&other);
    }
    if (TPipe*& allocator = api::state<Current>().allocator; allocator == &other) {
        allocator = nullptr;
    }
    buffer_count_ = other.buffer_count_;
    own_buffers_ = other.own_buffers_;
    std::copy(std::begin(other.cursors_), std::end(other.cursors_), cursors_);
    spill_ = other.spill_;
    open_ = other.open_;
    copied_ = true;
    return *this;
}

void TPipe::drop(Buffer& buffer) {
    settle(buffer);
    if (buffer.locked != Pipe::None) {
        release(buffer, {});
    }
    if (buffer.mutex >= 0) {
        api::return_mutex(buffer.mutex);
    }
    buffer = {};
}

void TPipe::drop_buffers() {
    for (int i = 0; i < buffer_count_; ++i) {
        drop(buffers_[i]);
    }
    buffer_count_ = own_buffers_ = 0;
    TPipe*& allocator = api::state<Current>().allocator;
    allocator = allocator == this ? nullptr : allocator;
    std::fill(std::begin(cursors_), std::end(cursors_), 0);
}

void TPipe::Reset() {
    drop_buffers();
    api::forget_allocations();
    for (auto& row : events_) {
        std::fill(std::begin(row), std::end(row), 0);
    }
    events_[index_of(Pipe::M)][index_of(Pipe::MTE1)] = open_ && presets_events() ? (1U << kPresetEvents) - 1 : 0;
    InitSocState();
    // The next buffers reuse these bytes under other flags.
    PipeBarrier<PIPE_ALL>();
}

void TPipe::close(bool drain) {
    if (!open_) {
        return;
    }
    open_ = false;
    drop_buffers();
    if (copied_) {
        return;
    }
    api::forget_allocations();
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

api::LocalView TPipe::reserve(TPosition position, std::uint32_t bytes, bool per_vector_core) {
    const Space space = port::space_of(static_cast<Position>(position));
    if (space == Space::GM) {
        port::fail(Rule::Unsupported, "use a GlobalTensor, or another position",
                   "InitBuffer cannot allocate this position: on %s it is GM", port::platform_text("name"));
    }
    if (const TPipe* other = std::exchange(api::state<Current>().allocator, this); other != nullptr && other != this) {
        port::report(Rule::Queue, "share one TPipe, or call Destroy on the other first",
                     "InitBuffer allocates from a second TPipe, which hands out the same bytes as the first");
    }
    port::spend(port::Cost::QueueCall);
    if (const port::Block& block = port::block();
        per_vector_core && block.shape.mixed() && block.kind != CoreKind::Coupled) {
        // Every core of the block skips the parts of all its vector cores, so that later buffers agree.
        std::uint32_t& cursor = cursors_[index_of(space)];
        std::uint32_t own = cursor + block.sub_index * round_up(bytes, 32);
        cursor += block.shape.vectors * round_up(bytes, 32);
        return api::allocate_tensor(position, space, own, round_up(bytes, 32));
    }
    return api::allocate_tensor(position, space, cursors_[index_of(space)], round_up(bytes, 32));
}

void TPipe::count_buffer() {
    if (++own_buffers_ == api::kMaxBuffers + 1) {
        port::report(Rule::Queue, "use fewer, larger buffers, and take parts of them with GetWithOffset",
                     "InitBuffer makes buffer %d of a TPipe that has %d", own_buffers_, api::kMaxBuffers);
    }
}

void TPipe::attach(api::Queue& queue, int count, const api::Pool* pool) {
    // A pool that was reset takes its own entries again. Other pools' go last, since their queues may come back.
    const auto spare_run = [&](bool own) {
        return static_cast<int>(std::search_n(buffers_, buffers_ + buffer_count_, count, pool,
                                              [&](const Buffer& buffer, const api::Pool* owner) {
                                                  return buffer.spare && (!own || buffer.pool == owner);
                                              }) -
                                buffers_);
    };
    int first = spare_run(true);
    first = first + count > api::kMaxBuffers ? spare_run(false) : first;
    if (first + count > api::kMaxBuffers) {
        port::fail(Rule::Queue, "use fewer, larger buffers", "InitBuffer needs %d queue buffers, but a TPipe has %d",
                   buffer_count_ + count, api::kMaxBuffers);
    }
    buffer_count_ = std::max(buffer_count_, first + count);
    queue.pipe_ = this;
    queue.handover_ = api::handover_of(queue.from_, queue.to_, queue.nd_to_nz_);
    queue.first_ = static_cast<std::uint8_t>(first);
    queue.count_ = static_cast<std::uint8_t>(count);
    queue.next_ = queue.queued_ = 0;
    static const bool has_mutexes = port::platform_number("features.mutex") != 0;
    const bool locks = has_mutexes && port::space_of(static_cast<Position>(queue.home())) == Space::UB;
    for (Buffer* buffer = buffers_ + first; buffer != buffers_ + first + count; ++buffer) {
        drop(*buffer);
        buffer->pool = pool;
        buffer->mutex = static_cast<std::int8_t>(locks ? api::take_mutex() : -1);
    }
}

void TPipe::retire(const api::Pool* pool) {
    for (Buffer* buffer = buffers_; buffer != buffers_ + buffer_count_; ++buffer) {
        if (buffer->pool == pool) {
            const api::LocalView view = buffer->view;
            drop(*buffer);
            buffer->view = view;
            buffer->spare = true;
            buffer->pool = pool;
        }
    }
    // The next pool reuses these bytes under other flags.
    PipeBarrier<PIPE_ALL>();
}

bool TPipe::InitBuffer(api::Queue& queue, std::uint8_t count, std::uint32_t bytes) {
    queue.require_configured(count, bytes);
    attach(queue, count, nullptr);
    for (std::uint32_t i = 0; i < count; ++i) {
        count_buffer();
        queue.place(i, reserve(queue.home(), bytes, queue.per_vector_core_));
    }
    return true;
}

std::uint8_t* TPipe::GetBaseAddr(std::int8_t position) const {
    return reinterpret_cast<std::uint8_t*>(port::window_of(port::space_of(static_cast<Position>(position))));
}

std::uint32_t& TPipe::events_in_use(Handover pipes) const {
    const TPipe* original = copied_ ? api::state<Current>().pipe : nullptr;
    return (original != nullptr ? original : this)->events_[index_of(pipes.producer)][index_of(pipes.consumer)];
}

TEventID TPipe::free_event(Handover pipes) const {
    static const int count = static_cast<int>(port::platform_number("sync.event_ids"));
    const int id = __builtin_ctzll(~std::uint64_t{events_in_use(pipes)});
    if (id >= count) {
        port::fail(Rule::Queue, "keep fewer buffers in one position, or call FreeAllEvent on a queue that is done",
                   "all %d event IDs from %s to %s are in use", count, name_of(pipes.producer),
                   name_of(pipes.consumer));
    }
    return static_cast<TEventID>(id);
}

TEventID TPipe::take_event(Handover pipes) {
    const TEventID id = free_event(pipes);
    events_in_use(pipes) |= 1U << id;
    return id;
}

void TPipe::return_event(Handover pipes, TEventID id) { events_in_use(pipes) &= ~(1U << (id & 31)); }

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
