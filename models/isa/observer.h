// What the checker, the traces and the profile see. Observers change no cycle and no byte.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "models/isa/block.h"
#include "models/isa/mark.h"
#include "models/isa/sync_record.h"
#include "models/isa/ticket.h"

namespace ascsim::isa {

// Streams and tasks are numbered in the order in which the host makes them. Task 0 is none.
using StreamId = std::uint32_t;
using TaskId = std::uint64_t;

// Work that the host has put on a stream. A stream runs its tasks one after another.
struct Task {
    enum class Kind : std::uint8_t { Launch, Copy, Record, Wait };  // a fill is a copy

    Kind kind = Kind::Launch;
    std::string name;     // the kernel, or the host's call
    SourceId source = 0;  // the host's line
    StreamId stream = 0;
    TaskId id = 0;
    TaskId awaited = 0;  // for a Wait: the Record that it waited for, known at task_ended
    std::uint64_t bytes = 0;
    Cycle begin = 0;
    Cycle end = 0;
};

// As Issuer::core: the host's call did it. Issuer::serial is then its task, or 0 if the call blocks.
constexpr std::uint32_t kHost = UINT32_MAX;

// Bytes that a copy, a fill or a free uses.
struct HostAccess {
    Issuer issuer;
    const char* name = "";  // of the call
    bool in_gm = true;      // else the region holds addresses of the host
    bool writes = false;
    bool frees = false;
    Region region;
};

// Launches of different streams may overlap in time, each on cores of its own.
struct Launch {
    std::string kernel;
    KernelShape shape;
    std::uint32_t blocks = 0;
    Cycle begin = 0;
    Cycle end = 0;  // known at launch_ended
    std::uint64_t number = 0;
    TaskId task = 0;  // 0 if it came from no stream
    StreamId stream = 0;
};

struct GmTraffic {
    std::uint32_t core = 0;
    bool writes = false;
    std::uint32_t hits = 0;  // L2 lines
    std::uint32_t misses = 0;
    std::uint64_t bytes = 0;
    std::uint64_t hbm_read_bytes = 0;
    std::uint64_t hbm_write_bytes = 0;
    Cycle begin = 0;
    Cycle end = 0;
};

struct BankActivity {
    std::uint32_t core = 0;  // the memory's owner
    Space space = Space::None;
    bool writes = false;
    std::uint64_t bytes = 0;
    Cycle begin = 0;
    Cycle end = 0;
    Cycle conflict_cycles = 0;
};

// The bytes of the memories that an instruction touches.
class Memories {
public:
    // Brings the space's bytes up to date, and returns where its address 0 lies among host addresses; 0 if unknown.
    virtual std::uintptr_t look_at(Space space) const = 0;
    // Whether the instruction's bytes will move only when somebody could tell.
    virtual bool is_put_off() const { return false; }
    // For such a copy to GM, of one move: `idle` gets whether it changes nothing, by the time that GM has been looked
    // at.
    virtual void compare_later(bool& /*idle*/) const {}

protected:
    ~Memories() = default;
};

struct MicroOp;
struct MicroTrace;
struct WarpEvent;

// One micro-operation of a vector function.
struct MicroEvent {
    enum class Lane : std::uint8_t { Load, Store, Execute, Scalar };

    const MicroOp* operation = nullptr;
    const char* name = "";
    SourceId source = 0;
    Lane lane = Lane::Execute;
    std::uint8_t port = 0;
    Cycle started = 0;
    Cycle released = 0;  // its port is free again
    Cycle finished = 0;
    Cycle held = 0;  // for a LocalMemBar: how long it holds later accesses back
};

// Events come in the order in which the simulation does things. The scalar unit runs ahead, and flags are resolved as
// far as it has come, so their events may name a later cycle than the current one; no event names a beginning before
// it.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void gm_allocated(Interval /*bytes*/) {}
    virtual void gm_freed(Interval /*bytes*/) {}
    // The host's copies and fills, when their bytes move. A copy within GM is only host_copied.
    virtual void host_wrote(Interval /*bytes*/) {}
    virtual void host_read(Interval /*bytes*/, const Issuer& /*issuer*/) {}
    virtual void host_copied(Interval /*from*/, Interval /*to*/) {}
    // Before those, and for the host's own memory and for frees too.
    virtual void host_accessed(const HostAccess& /*access*/) {}

    virtual void task_queued(const Task& /*task*/) {}  // in the host's order
    virtual void task_began(const Task& /*task*/) {}
    virtual void task_ended(const Task& /*task*/) {}
    // Whatever the host does next comes after the end of this task, which may still have to run.
    virtual void host_awaited(StreamId /*stream*/, TaskId /*task*/) {}

    virtual void run_ended() {}  // before the findings are written
    virtual void launch_began(const Launch& /*launch*/) {}
    virtual void launch_ended(const Launch& /*launch*/) {}  // also after a fault
    virtual void block_began(std::uint32_t /*core*/, const Block& /*block*/, Cycle /*now*/) {}
    virtual void block_ended(std::uint32_t /*core*/, Cycle /*now*/) {}

    // Program order, on the kernel's own stack, and with no time yet. The ticket stays at its address until `finished`.
    virtual void issued(const Ticket& /*ticket*/) {}
    virtual void sync_issued(const SyncRecord& /*sync*/) {}
    virtual void buffer_event(const Issuer& /*issuer*/, const BufferEvent& /*event*/) {}
    // Before an access is refused because it goes beyond the end of its memory.
    virtual void overran(const Issuer& /*issuer*/, Space /*space*/, Interval /*bytes*/) {}
    // Program order again, for tickets and records: the scalar unit is ready to put it into the pipe's queue.
    virtual void requested(const Issuer& /*issuer*/, Pipe /*pipe*/, Cycle /*cycle*/) {}
    // Program order within each pipe. At `finished` the bytes have moved and the footprint is complete.
    virtual void started(const Ticket& /*ticket*/) {}
    // Just before a unit that works in the memories themselves moves the bytes. They may be read until `finished`.
    virtual void executing(const Ticket& /*ticket*/, const Memories& /*memories*/) {}
    virtual void finished(const Ticket& /*ticket*/) {}
    // Program order, between `started` and `finished` of the vector function.
    virtual void micro_operations(const Ticket& /*function*/, const MicroTrace& /*trace*/) {}
    // The same for the steps of a SIMT function's warps, each before its bytes move.
    virtual void warp_step(const Ticket& /*function*/, const WarpEvent& /*event*/) {}

    // Program order within each pipe, among the events above. A wait or a barrier is blocked if it has come to the head
    // and cannot pass yet, and has finished when it passes. A signal has finished when it releases.
    virtual void sync_blocked(const SyncRecord& /*sync*/, Cycle /*reached*/) {}
    virtual void sync_passed(const SyncRecord& /*sync*/, const Passage& /*passage*/) {}
    virtual void sync_released(const SyncRecord& /*signal*/, const Release& /*release*/) {}
    virtual void cross_core_counter(std::uint32_t /*core*/, unsigned /*counter*/, unsigned /*value*/, Cycle /*now*/) {}

    virtual void gm_traffic(const GmTraffic& /*traffic*/) {}
    virtual void bank_activity(const BankActivity& /*activity*/) {}

    // Program order, on the kernel's own stack.
    virtual void marked(const Issuer& /*issuer*/, const Mark& /*mark*/, Cycle /*now*/) {}
    virtual void nd_cache_dropped(std::uint32_t /*core*/) {}  // NdDmaDci
    virtual void atomic_mode_set(const Issuer& /*issuer*/) {}
};

}  // namespace ascsim::isa
