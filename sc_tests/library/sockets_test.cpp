// The protocol monitors and the base-protocol adapter, through their sockets.
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <gtest/gtest.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstring>
#include <numeric>
#include <random>

#include "models/chip/chip.h"
#include "models/core/monitors.h"
#include "models/isa/families/copy.h"
#include "models/memory/base_protocol_adapter.h"
#include "models/memory/hbm.h"
#include "platforms/loader/platform.h"

namespace ascsim {
namespace {

using sc_core::SC_NS;
using sc_core::sc_time;
using Payload = tlm::tlm_generic_payload;

struct Driver : sc_core::sc_module, memory::Initiator {
    explicit Driver(const sc_core::sc_module_name& name) : sc_module(name) { out.bind(*this); }

    memory::InitiatorSocket out{"out"};
};

// Checks what the base protocol promises a target.
struct ForeignMemory : sc_core::sc_module {
    static constexpr std::uint64_t kBase = 0x10000;
    static constexpr std::uint64_t kSize = 1 << 20;

    explicit ForeignMemory(const sc_core::sc_module_name& name) : sc_module(name) {
        in.register_b_transport(this, &ForeignMemory::b_transport);
        in.register_get_direct_mem_ptr(this, &ForeignMemory::grant);
    }
    void b_transport(Payload& payload, sc_time& delay) {
        const std::uint64_t at = payload.get_address() - kBase;
        const unsigned length = payload.get_data_length();
        ASSERT_TRUE(length != 0 && at % 256 + length <= 256 && payload.get_data_ptr() != nullptr);
        EXPECT_EQ(payload.get_streaming_width(), length);
        EXPECT_EQ(payload.get_byte_enable_ptr(), nullptr);
        EXPECT_EQ(payload.get_extension<memory::Burst>(), nullptr);
        EXPECT_EQ(payload.get_response_status(), tlm::TLM_INCOMPLETE_RESPONSE);
        EXPECT_FALSE(payload.is_dmi_allowed());
        delay += sc_time(10, SC_NS);
        if (waits) {
            wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
        }
        std::uint8_t* data = payload.get_data_ptr();
        std::memcpy(payload.is_write() ? &bytes[at] : data, payload.is_write() ? data : &bytes[at], length);
        payload.set_address(0);
        payload.set_dmi_allowed(true);
        payload.set_response_status(at == kSize - 256 ? tlm::TLM_GENERIC_ERROR_RESPONSE : tlm::TLM_OK_RESPONSE);
    }
    bool grant(Payload& /*payload*/, tlm::tlm_dmi& dmi) {
        dmi.set_dmi_ptr(bytes.data());
        dmi.set_start_address(kBase);
        dmi.set_end_address(kBase + granted - 1);
        dmi.allow_read_write();
        return true;
    }

    tlm_utils::simple_target_socket<ForeignMemory> in{"in"};
    std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(kSize);
    bool waits = false;
    std::uint64_t granted = kSize;
};

class Adapter : public testing::Test {
protected:
    Adapter() {
        core::wire(driver_.out, adapter_.in);
        adapter_.out.bind(foreign_.in);
        sc_core::sc_start(sc_core::SC_ZERO_TIME);
    }
    sc_time send(memory::Transaction& transaction) {
        sc_time delay(5, SC_NS);
        driver_.out->b_transport(transaction.payload, delay);
        return delay;
    }

    core::Monitors monitors_{{}};
    Driver driver_{"driver"};
    memory::BaseProtocolAdapter<> adapter_{
        "adapter", load_platform("atlas-a2", {"hbm.size_bytes=1MiB"}).spec, {ForeignMemory::kBase, 256}};
    ForeignMemory foreign_{"foreign"};
};

TEST_F(Adapter, StridedBurstsMoveExactlyTheirBytes) {
    std::mt19937 random(1);
    std::vector<std::uint8_t> expected = foreign_.bytes;
    memory::Transaction transaction;
    for (int round = 0; round < 300; ++round) {
        const std::uint64_t base = random() % 4000, run = 1 + random() % 600, rows = 1 + random() % 4;
        const std::uint64_t stride = run + random() % 300;
        const bool writes = random() % 2 == 0, carries_bytes = random() % 4 != 0;
        std::vector<std::uint8_t> image(rows * stride);
        std::iota(image.begin(), image.end(), static_cast<std::uint8_t>(random()));
        std::vector<std::uint8_t> expected_image = image;
        for (std::uint64_t i = 0; i < image.size() && carries_bytes; ++i) {
            if (i % stride < run) {
                (writes ? expected[base + i] : expected_image[i]) = writes ? image[i] : expected[base + i];
            }
        }
        const bool untimed = random() % 2 == 0;
        transaction.prepare(writes, Space::GM, {base, run, {{rows, stride}}}, carries_bytes ? image.data() : nullptr, 0,
                            untimed ? memory::Message(memory::Untimed{}) : memory::Transfer{});
        ASSERT_EQ(send(transaction), sc_time(untimed ? 5 : 15, SC_NS));
        ASSERT_TRUE(transaction.payload.is_response_ok() && image == expected_image && foreign_.bytes == expected);
    }
}

TEST_F(Adapter, AtomicWritesStayWholeWhenTheTargetWaits) {
    foreign_.waits = true;
    for (std::int32_t addend = 1; addend <= 4; ++addend) {
        sc_core::sc_spawn([this, addend]() mutable {
            memory::Transaction transaction;
            transaction.prepare(true, Space::GM, {8, 4}, reinterpret_cast<std::uint8_t*>(&addend), 0).mode = {
                isa::AtomicOp::Add, DataType::Int32};
            send(transaction);
        });
    }
    sc_core::sc_start();
    EXPECT_EQ(foreign_.bytes[8], 1 + 2 + 3 + 4);
}

TEST_F(Adapter, ErrorsComeBack) {
    memory::Transaction transaction;
    transaction.prepare(false, Space::GM, {ForeignMemory::kSize - 512, 512}, nullptr, 0);
    send(transaction);
    EXPECT_EQ(transaction.payload.get_response_status(), tlm::TLM_GENERIC_ERROR_RESPONSE);
    transaction.prepare(false, Space::GM, {ForeignMemory::kSize - 1, 2}, nullptr, 0);
    send(transaction);
    EXPECT_EQ(transaction.payload.get_response_status(), tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

TEST_F(Adapter, DmiMovesUntimedBytesWhileItCoversTheWholeOfGm) {
    // b_transport refuses this address, so only DMI can reach it.
    const auto write = [&](std::uint8_t value) {
        memory::Transaction transaction;
        transaction.prepare(true, Space::GM, {ForeignMemory::kSize - 256, 1}, &value, 0, memory::Untimed{});
        send(transaction);
        return transaction.payload.is_response_ok() && foreign_.bytes[ForeignMemory::kSize - 256] == value;
    };
    EXPECT_TRUE(write(1));
    --foreign_.granted;
    foreign_.in->invalidate_direct_mem_ptr(0, ForeignMemory::kBase - 1);
    EXPECT_TRUE(write(2));
    foreign_.in->invalidate_direct_mem_ptr(0, ForeignMemory::kBase);
    EXPECT_FALSE(write(3));
}

class Monitor : public testing::Test {
protected:
    // Whether the last calls broke exactly one rule, and this one.
    bool broke(const std::string& rule) {
        const std::vector<std::string> seen = std::exchange(violations_, {});
        return seen.size() == 1 && seen[0].find(rule) != std::string::npos;
    }

    std::vector<std::string> violations_;
    core::Monitors monitors_{{[this](const std::string& message) { violations_.push_back(message); }}};
};

template <typename Socket>
std::size_t count_watched(const sc_core::sc_object& parent) {
    std::size_t watched = 0;
    for (sc_core::sc_object* child : parent.get_child_objects()) {
        auto* socket = dynamic_cast<Socket*>(child);
        if (socket != nullptr && socket->size() != 0) {
            const std::string target = dynamic_cast<sc_core::sc_object&>(*(*socket)[0]).basename();
            EXPECT_EQ(target.rfind("monitor", 0), 0U) << socket->name() << " is bound to " << target;
            ++watched;
        } else if (std::string(child->basename()).rfind("monitor", 0) != 0) {
            watched += count_watched<Socket>(*child);
        }
    }
    return watched;
}

TEST_F(Monitor, SitsOnEverySocketOfAChip) {
    core::Environment environment(load_platform("atlas-350", {"chip.cores=2"}).spec);
    chip::Chip chip("chip", environment);
    memory::Hbm hbm("hbm", environment.spec, environment.clock);
    core::wire(chip.gm(), hbm.in);
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
    EXPECT_GT(monitors_.sockets(), 100U);
    EXPECT_EQ(count_watched<memory::InitiatorSocket>(chip) + count_watched<core::CommandInitiatorSocket>(chip),
              monitors_.sockets());
}

struct ScriptedMemory : sc_core::sc_module, memory::Target {
    explicit ScriptedMemory(const sc_core::sc_module_name& name) : sc_module(name) { in.bind(*this); }
    void b_transport(Payload& payload, sc_time& delay) override {
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
        script(payload, delay);
    }
    bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return true; }

    memory::TargetSocket in{"in"};
    std::function<void(Payload&, sc_time&)> script;
};

TEST_F(Monitor, NamesEachBrokenRuleOfTheMemoryProtocol) {
    Driver driver("driver");
    ScriptedMemory target("target");
    core::wire(driver.out, target.in);
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
    memory::Transaction transaction;
    using Script = std::function<void(Payload&, sc_time&)>;
    const Script nothing = [](Payload&, sc_time&) {};
    const auto send = [&](const Script& initiator, const Script& answer) {
        transaction.prepare(false, Space::UB, {64, 32}, nullptr, 0);
        sc_time delay(1, SC_NS);
        initiator(transaction.payload, delay);
        target.script = answer;
        driver.out->b_transport(transaction.payload, delay);
    };
    send(nothing, nothing);
    EXPECT_TRUE(violations_.empty());
    const Script move = [](Payload& p, sc_time&) { p.set_address(0); };
    send(move, nothing);
    EXPECT_TRUE(broke("driver.out: the address"));
    send(nothing, move);
    EXPECT_TRUE(broke("the target changed"));
    send([](Payload& p, sc_time&) { p.set_data_length(1); }, nothing);
    EXPECT_TRUE(broke("data length"));
    send([](Payload& p, sc_time&) { p.set_response_status(tlm::TLM_OK_RESPONSE); }, nothing);
    EXPECT_TRUE(broke("must start with"));
    send(nothing, [](Payload& p, sc_time&) { p.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE); });
    EXPECT_TRUE(broke("no response"));
    send(nothing, [](Payload&, sc_time& delay) { delay = sc_core::SC_ZERO_TIME; });
    EXPECT_TRUE(broke("ends before"));
    send([](Payload& p, sc_time&) { memory::burst_of(p).request.message = memory::Untimed{}; },
         [](Payload&, sc_time& delay) { delay *= 2; });
    EXPECT_TRUE(broke("untimed"));
    tlm::tlm_dmi dmi;
    EXPECT_FALSE(driver.out->get_direct_mem_ptr(transaction.payload, dmi));
    EXPECT_TRUE(broke("DMI is granted without"));
    send([](Payload& p, sc_time&) { p.clear_extension<memory::Burst>(); }, nothing);
    EXPECT_TRUE(broke("extension is missing"));
}

struct CommandEnds : sc_core::sc_module, core::CommandInitiator, core::CommandTarget {
    explicit CommandEnds(const sc_core::sc_module_name& name) : sc_module(name) {
        out.bind(*this);
        in.bind(*this);
    }
    tlm::tlm_sync_enum nb_transport_fw(Payload& /*payload*/, tlm::tlm_phase& /*phase*/, sc_time& /*delay*/) override {
        return answer;
    }
    tlm::tlm_sync_enum nb_transport_bw(Payload& /*payload*/, tlm::tlm_phase& phase, sc_time& /*delay*/) override {
        return phase == tlm::END_REQ ? tlm::TLM_ACCEPTED : tlm::TLM_COMPLETED;
    }

    core::CommandInitiatorSocket out{"out"};
    core::CommandTargetSocket in{"in"};
    tlm::tlm_sync_enum answer = tlm::TLM_ACCEPTED;
};

TEST_F(Monitor, NamesEachBrokenRuleOfTheCommandProtocol) {
    CommandEnds ends("ends");
    core::wire(ends.out, ends.in);
    sc_core::sc_start(sc_core::SC_ZERO_TIME);
    core::Command first, second;
    const auto request = [&](core::Command& command, tlm::tlm_phase phase = tlm::BEGIN_REQ) {
        command.ticket.definition = isa::find_definition(isa::kCopyCount);
        sc_time delay;
        ends.out->nb_transport_fw(command.payload, phase, delay);
    };
    request(first);
    core::respond(ends.in, first, tlm::END_REQ);
    request(second);
    EXPECT_TRUE(violations_.empty());
    core::respond(ends.in, first, tlm::END_REQ);
    EXPECT_TRUE(broke("no open request"));
    core::respond(ends.in, second, tlm::BEGIN_RESP);
    EXPECT_TRUE(broke("before an earlier one"));
    core::respond(ends.in, second, tlm::BEGIN_RESP);
    EXPECT_TRUE(broke("no unfinished"));
    request(first);
    EXPECT_TRUE(broke("used again"));
    request(second);
    EXPECT_TRUE(broke("before the END_REQ"));
    core::respond(ends.in, first, tlm::BEGIN_RESP, sc_time(1, SC_NS));
    EXPECT_TRUE(broke("without a delay"));
    request(first, tlm::END_RESP);
    EXPECT_TRUE(broke("only BEGIN_REQ"));
    core::respond(ends.in, second, tlm::END_REQ);
    ends.answer = tlm::TLM_COMPLETED;
    core::Command third;
    request(third);
    EXPECT_TRUE(broke("the answer to BEGIN_REQ"));
}

}  // namespace
}  // namespace ascsim
