// Cube resource groups: vector cores post messages to queues in GM, and cube cores serve them through a callback.
#pragma once

#include "kernel_operator_sync_all_intf.h"

#pragma ascsim on_demand CubeResGroupHandle CreateCubeResGroup KfcWorkspace CubeMsgState CubeGroupMsgHead IsEqual

namespace AscendC {

enum class CubeMsgState : std::uint8_t { FREE, VALID, QUIT, FAKE };

struct CubeGroupMsgHead {
    CubeMsgState msgState;
    std::uint8_t aivID;
};

// Callbacks choose between overloads with this.
template <std::int32_t kFirst, std::int32_t kSecond>
struct IsEqual {};
template <std::int32_t kBoth>
struct IsEqual<kBoth, kBoth> {
    using Type = void;
};

class KfcWorkspace {
public:
    KfcWorkspace(std::uint8_t* workspace) : next_(workspace) {}

    std::uint8_t* GetKfcWorkspace() const { return next_; }
    std::uint8_t* GetMsgStart() const { return next_; }
    void UpdateKfcWorkspace(std::uint32_t offset) { next_ += offset; }

private:
    std::uint8_t* next_;
};

}  // namespace AscendC

namespace ascsim::api {

// A group's messages, as kDepth rows with a column per queue: the message after one in memory is the next queue's.
class MessageQueues {
public:
    using State = AscendC::CubeMsgState;
    static constexpr unsigned kDepth = 4;

    MessageQueues() = default;
    MessageQueues(std::uint8_t* memory, std::uint32_t message_bytes, unsigned first_block, unsigned blocks,
                  unsigned queues);

    std::uint32_t bytes() const { return kDepth * queues_ * message_bytes_; }
    // The queues that this core serves. A vector core, or a cube core of another group, has none.
    unsigned first_served() const { return first_served_; }
    unsigned end_served() const { return end_served_; }
    std::uint8_t* message(unsigned row, unsigned queue) const;
    std::uint16_t row_of(const char* call, const void* message) const;

    static State state_of(const void* message);
    // This loop stays in the header, where the device pass sees that it polls.
    static void await(const void* message, State state, bool reached = true) {
        while ((state_of(message) == state) != reached) {
        }
    }

    // The vector core's side. A null `contents` posts only the state.
    void assign(unsigned queue);
    std::uint8_t* own_message(const char* call, unsigned row) const;
    std::uint8_t* next_message();
    std::uint16_t post(const char* call, void* message, State state, const void* contents = nullptr) const;

    // The cube core's side.
    void receive(const void* message);
    std::uint16_t release(void* message);

private:
    std::size_t number_of(const void* message) const;
    void refresh(const void* message) const;

    std::uint8_t* memory_ = nullptr;
    std::uint32_t message_bytes_ = 0;
    unsigned queues_ = 0;
    unsigned first_served_ = 0;
    unsigned end_served_ = 0;
    int own_queue_ = -1;
    unsigned next_row_ = 0;
    std::uint64_t unreleased_[kDepth * 256 / 64] = {};  // a bit per message
};

}  // namespace ascsim::api

namespace AscendC {

// Both kinds of core run the kernel's code, so on a cube core the calls of a vector core do nothing.
template <typename Message>
class CubeResGroupHandle {
    static_assert(sizeof(Message) % 64 == 0, "[alignment] a message fills whole cache lines; pad it to 64 bytes");
    static_assert(std::is_same_v<std::remove_cv_t<decltype(Message::head)>, CubeGroupMsgHead> &&
                      __builtin_offsetof(Message, head) == 0,
                  "[parameter] a message starts with its head; declare `CubeGroupMsgHead head` first");
    using Queues = ascsim::api::MessageQueues;

public:
    CubeResGroupHandle() = default;
    // The messages need no event here.
    CubeResGroupHandle(std::uint8_t* workspace, std::uint8_t first_block, std::uint8_t blocks, std::uint8_t queues,
                       std::uint8_t /*event*/)
        : queues_(workspace, sizeof(Message), first_block, blocks, queues) {}

    void AssignQueue(std::uint8_t queue) {
        if ASCEND_IS_AIV {
            queues_.assign(queue);
        }
    }
    template <PipeMode kMode = PipeMode::SCALAR_MODE>
    Message* AllocMessage() {
        if ASCEND_IS_AIC {
            return reinterpret_cast<Message*>(queues_.message(0, 0));
        }
        std::uint8_t* message = queues_.next_message();
        Queues::await(message, CubeMsgState::FREE);
        return reinterpret_cast<Message*>(message);
    }
    template <PipeMode kMode = PipeMode::SCALAR_MODE>
    std::uint16_t PostMessage(Message* message, const Message& contents) {
        if (kMode == PipeMode::MTE3_MODE && ASCEND_IS_AIV) {
            // The message follows the copies that are on their way to GM.
            PipeBarrier<PIPE_ALL>();
        }
        return queues_.post("PostMessage", message, CubeMsgState::VALID, &contents);
    }
    std::uint16_t PostFakeMsg(Message* message) { return queues_.post("PostFakeMsg", message, CubeMsgState::FAKE); }
    void SetQuit(Message* message) { queues_.post("SetQuit", message, CubeMsgState::QUIT); }
    template <bool kBlocks = true>
    bool Wait(std::uint16_t offset) {
        if ASCEND_IS_AIC {
            return true;
        }
        const std::uint8_t* message = queues_.own_message("Wait", offset);
        if constexpr (kBlocks) {
            Queues::await(message, CubeMsgState::FREE);
            return true;
        }
        return Queues::state_of(message) == CubeMsgState::FREE;
    }

    std::uint16_t FreeMessage(Message* message) { return queues_.release(message); }
    std::uint16_t FreeMessage(Message* message, CubeMsgState awaited) {
        if (awaited != CubeMsgState::VALID && awaited != CubeMsgState::FAKE) {
            ascsim::port::fail(ascsim::isa::Rule::Parameter, "wait for VALID or FAKE",
                               "FreeMessage cannot wait for FREE or QUIT");
        }
        queues_.row_of("FreeMessage", message);
        Queues::await(message, awaited);
        return queues_.release(message);
    }
    void SetSkipMsg(std::uint8_t count) { skipped_ = count; }

    // For ascsim's own headers: takes the messages row by row, until every queue of this core has quit.
    template <typename Serve>
    void serve(const Serve& call) {
        bool has_quit[256] = {};
        unsigned active = queues_.end_served() - queues_.first_served();
        for (unsigned row = 0; active != 0; row = (row + 1) % Queues::kDepth) {
            for (unsigned queue = queues_.first_served(); queue < queues_.end_served(); queue += 1 + skipped_) {
                skipped_ = 0;
                if (has_quit[queue]) {
                    continue;
                }
                std::uint8_t* message = queues_.message(row, queue);
                Queues::await(message, CubeMsgState::FREE, false);
                const CubeMsgState state = Queues::state_of(message);
                if (state == CubeMsgState::VALID) {
                    queues_.receive(message);
                    call(reinterpret_cast<Message*>(message));
                    continue;
                }
                has_quit[queue] = state == CubeMsgState::QUIT;
                active -= has_quit[queue] ? 1 : 0;
                queues_.release(message);
            }
        }
    }
    const Queues& queues() const { return queues_; }

private:
    Queues queues_;
    unsigned skipped_ = 0;
};

// A cube core of the group serves it here, and returns when all its vector cores have quit.
template <int kGroup, typename Worker, template <typename, typename> class Callback, typename Message>
CubeResGroupHandle<Message> CreateCubeResGroup(KfcWorkspace& workspace, std::uint8_t first_block, std::uint8_t blocks,
                                               std::uint8_t queues, std::uint8_t* tiling) {
    CubeResGroupHandle<Message> handle(workspace.GetKfcWorkspace(), first_block, blocks, queues, 0);
    workspace.UpdateKfcWorkspace(handle.queues().bytes());
    if (handle.queues().first_served() != handle.queues().end_served()) {
        Worker worker;
        Callback<Worker, Message> callback;
        callback.Init(callback, worker, tiling);
        handle.serve([&](Message* message) { callback.Call(worker, message, handle); });
    }
    return handle;
}

}  // namespace AscendC
