// The message queues of a cube resource group. A message's body goes through the data cache; its state goes around it.
#include <algorithm>
#include <cstring>

#include "kernel_operator_cache_intf.h"
#include "kernel_operator_cube_group_intf.h"

namespace ascsim::api {
namespace {

using isa::Rule;

constexpr std::uint32_t kLineBytes = 64;

isa::Operand byte_at(const void* message, std::uint32_t offset = 0) {
    return port::operand_at(static_cast<const std::uint8_t*>(message) + offset, DataType::UInt8);
}

void write_state(void* message, MessageQueues::State state) {
    port::scalar_access(isa::kUncachedStore, byte_at(message), &state, sizeof state);
}

}  // namespace

MessageQueues::MessageQueues(std::uint8_t* memory, std::uint32_t message_bytes, unsigned first_block, unsigned blocks,
                             unsigned queues)
    : memory_(memory), message_bytes_(message_bytes), queues_(queues) {
    port::require("CreateCubeResGroup");
    const port::Block& block = port::block();
    if (!block.shape.mixed()) {
        port::fail(Rule::Unsupported, "declare the kernel __mix__(1, 2)",
                   "a cube resource group needs both cube and vector cores");
    }
    if (first_block % 2 != 0 || blocks % 2 != 0 || blocks == 0 || first_block + blocks > 2 * block.count) {
        port::fail(Rule::Parameter, "count two for each cube core, and stay within the launch's blocks",
                   "a cube resource group has blockStart %u and blockSize %u in a launch of %u cube cores", first_block,
                   blocks, block.count);
    }
    const unsigned cubes = blocks / 2;
    const auto each = static_cast<unsigned>(ceil_div(queues, cubes));
    if (each * (cubes - 1) >= queues) {
        port::fail(Rule::Parameter, "raise msgQueueSize, or lower blockSize",
                   "%u queues, at %u for each cube core, leave the last of %u cube cores without one", queues, each,
                   cubes);
    }
    if (byte_at(memory).address % kLineBytes != 0) {
        port::fail(Rule::Alignment, "round its offset up to a multiple of 64 bytes",
                   "a cube resource group is given a workspace that does not start a cache line");
    }
    if (const unsigned rank = block.index - first_block / 2; block.kind == CoreKind::Cube && rank < cubes) {
        first_served_ = rank * each;
        end_served_ = std::min(queues, first_served_ + each);
    }
}

std::uint8_t* MessageQueues::message(unsigned row, unsigned queue) const {
    return memory_ + std::size_t{row * queues_ + queue} * message_bytes_;
}

std::size_t MessageQueues::number_of(const void* message) const {
    return static_cast<std::size_t>(static_cast<const std::uint8_t*>(message) - memory_) / message_bytes_;
}

std::uint16_t MessageQueues::row_of(const char* call, const void* message) const {
    const auto offset = static_cast<std::size_t>(static_cast<const std::uint8_t*>(message) - memory_);
    if (offset >= bytes() || offset % message_bytes_ != 0) {
        port::fail(Rule::Queue, "pass a message from this handle's AllocMessage, or the one that the callback got",
                   "%s is given a message that is not of this group", call);
    }
    return static_cast<std::uint16_t>(number_of(message) / queues_);
}

MessageQueues::State MessageQueues::state_of(const void* message) {
    State state = State::FREE;
    port::scalar_access(isa::kUncachedLoad, byte_at(message), &state, sizeof state);
    if (state > State::FAKE) {
        port::fail(Rule::Queue, "fill the workspace with zeros before the launch", "a message has the unknown state %d",
                   static_cast<int>(state));
    }
    return state;
}

void MessageQueues::refresh(const void* message) const {
    for (std::uint32_t line = 0; line < message_bytes_; line += kLineBytes) {
        control_cache(isa::kCacheFlushLine, byte_at(message, line));
    }
}

void MessageQueues::assign(unsigned queue) {
    if (queue >= queues_) {
        port::fail(Rule::Parameter, "number the queues from 0 to msgQueueSize - 1",
                   "AssignQueue is given queue %u of a group that has %u", queue, queues_);
    }
    own_queue_ = static_cast<int>(queue);
}

std::uint8_t* MessageQueues::own_message(const char* call, unsigned row) const {
    if (own_queue_ < 0) {
        port::fail(Rule::Queue, "call AssignQueue first", "%s is called by a core that has no queue", call);
    }
    if (row >= kDepth) {
        port::fail(Rule::Parameter, "pass what PostMessage or PostFakeMsg returned",
                   "%s is given offset %u in a queue of %u messages", call, row, kDepth);
    }
    return message(row, own_queue_);
}

std::uint8_t* MessageQueues::next_message() { return own_message("AllocMessage", next_row_++ % kDepth); }

std::uint16_t MessageQueues::post(const char* call, void* message, State state, const void* contents) const {
    const std::uint16_t row = row_of(call, message);
    if (port::block().kind == CoreKind::Cube) {
        return row;
    }
    // Everything but the state, in the words that the scalar unit stores.
    for (std::uint32_t at = sizeof state; contents != nullptr && at < message_bytes_; at += 8 - at % 8) {
        std::uint64_t word = 0;
        std::memcpy(&word, static_cast<const std::uint8_t*>(contents) + at, 8 - at % 8);
        port::scalar_access(isa::kScalarStore, byte_at(message, at), &word, 8 - at % 8);
    }
    refresh(message);
    write_state(message, state);
    return row;
}

void MessageQueues::receive(const void* message) {
    const std::size_t index = number_of(message);
    const std::uint64_t bit = std::uint64_t{1} << index % 64;
    if ((unreleased_[index / 64] & bit) != 0) {
        port::fail(Rule::Queue, "call FreeMessage in the callback",
                   "the cube core comes round to a message that it has served and not freed");
    }
    unreleased_[index / 64] |= bit;
    refresh(message);
}

std::uint16_t MessageQueues::release(void* message) {
    const std::uint16_t row = row_of("FreeMessage", message);
    const std::size_t index = number_of(message);
    unreleased_[index / 64] &= ~(std::uint64_t{1} << index % 64);
    // The sender takes a free message to mean that its results are there.
    AscendC::PipeBarrier<PIPE_ALL>();
    refresh(message);
    write_state(message, State::FREE);
    return row;
}

}  // namespace ascsim::api
