// The AXI4 adapter, driven pin by pin: the burst types and IDs that the sample units do not use.
#include <gtest/gtest.h>

#include <array>
#include <numeric>

#include "models/cosim/port.h"
#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

constexpr std::uint64_t kFixed = 0, kIncrementing = 1, kWrapping = 2;
constexpr Cycle kLatency = 5;

// A manager with a 32-bit bus, whose pins the test sets itself.
class Axi : public testing::Test, public Memories {
protected:
    Axi() {
        std::iota(memory_.begin(), memory_.end(), 0);
        for (const std::string channel : {"aw", "ar"}) {
            declare(true, {{channel + "valid", 1},
                           {channel + "id", 4},
                           {channel + "addr", 32},
                           {channel + "len", 8},
                           {channel + "size", 3},
                           {channel + "burst", 2}});
            declare(false, {{channel + "ready", 1}});
        }
        declare(true, {{"wvalid", 1}, {"wdata", 32}, {"wstrb", 4}, {"wlast", 1}, {"bready", 1}, {"rready", 1}});
        declare(false,
                {{"wready", 1}, {"bvalid", 1}, {"bid", 4}, {"rvalid", 1}, {"rdata", 32}, {"rlast", 1}, {"rid", 4}});
        current = this;
    }

    void declare(bool is_output, const std::vector<std::pair<std::string, std::uint32_t>>& pins) {
        for (const auto& [name, bits] : pins) {
            const auto entry = pin_.emplace(name, 0).first;
            table_.push_back({entry->first.c_str(), &entry->second, bits, is_output});
        }
    }
    void connect() {
        module_ = std::make_unique<Module>(plugin_, std::vector<std::string>{}, "");
        add_axi_ports(*module_, ports_);
    }
    void tick() {
        for (const auto& port : ports_) {
            port->drive(cycle_, pressure_);
            port->sample(cycle_, *this);
        }
        ++cycle_;
    }
    // One transfer on a channel.
    void send(const std::string& channel, const std::map<std::string, std::uint64_t>& payload) {
        for (const auto& [name, value] : payload) {
            pin_.at(channel + name) = value;
        }
        pin_.at(channel + "valid") = 1;
        tick();
        pin_.at(channel + "valid") = 0;
    }
    std::vector<std::uint64_t> read(std::uint64_t address, std::uint64_t beats, std::uint64_t size,
                                    std::uint64_t type) {
        send("ar", {{"id", 9}, {"addr", address}, {"len", beats - 1}, {"size", size}, {"burst", type}});
        pin_["rready"] = 1;
        std::vector<std::uint64_t> words;
        while (!ports_[1]->quiet()) {
            tick();
            if (pin_["rvalid"] != 0) {
                words.push_back(pin_["rdata"]);
                EXPECT_EQ(pin_["rid"], 9);
                EXPECT_EQ(pin_["rlast"] != 0, words.size() == beats);
            }
        }
        return words;
    }

    void observe_write(const capi::Extent& /*place*/, const std::uint8_t* /*data*/) override {}
    Cycle transfer(bool writes, const capi::Extent& place, std::uint8_t* data, Cycle cycle) override {
        std::uint8_t* bytes = &memory_.at(place.address);
        std::memcpy(writes ? bytes : data, writes ? data : bytes, place.bytes);
        return cycle + kLatency;
    }

    static inline Axi* current = nullptr;
    const PluginInterface calls_{kPluginVersion,
                                 0,
                                 "manager",
                                 [](int, const char**, const char*) -> void* { return current; },
                                 [](void*) {},
                                 [](void*, std::size_t* count) -> const PluginPin* {
                                     *count = current->table_.size();
                                     return current->table_.data();
                                 }};
    const Plugin plugin_{"manager.so", calls_};
    std::map<std::string, std::uint64_t> pin_;
    std::vector<PluginPin> table_;
    std::unique_ptr<Module> module_;
    Ports ports_;
    std::seed_seq seed_;
    BackPressure pressure_{0, seed_};
    std::array<std::uint8_t, 256> memory_{};
    Cycle cycle_ = 0;
};

using Words = std::vector<std::uint64_t>;

TEST_F(Axi, ReadsFollowTheAddressesOfEachBurstType) {
    connect();
    EXPECT_EQ(read(0x19, 2, 2, kIncrementing), (Words{0x1b1a1900, 0x1f1e1d1c}));
    EXPECT_EQ(read(0x12, 2, 1, kIncrementing), (Words{0x13120000, 0x00001514}));
    EXPECT_EQ(read(0x18, 4, 2, kWrapping), (Words{0x1b1a1918, 0x1f1e1d1c, 0x13121110, 0x17161514}));
    EXPECT_EQ(read(0x20, 2, 2, kFixed), (Words{0x23222120, 0x23222120}));
}

TEST_F(Axi, DataMayPrecedeItsAddressAndTheResponseWaitsForMemory) {
    connect();
    send("w", {{"data", 0xa3a2a1a0}, {"strb", 0b1001}, {"last", 0}});
    send("w", {{"data", 0xb3b2b1b0}, {"strb", 0b1111}, {"last", 1}});
    send("aw", {{"id", 6}, {"addr", 0x44}, {"len", 1}, {"size", 2}, {"burst", kWrapping}});
    for (Cycle waited = 1; waited <= kLatency + 1; ++waited) {
        tick();
        EXPECT_EQ(pin_["bvalid"] != 0, waited >= kLatency);
    }
    EXPECT_EQ(pin_["bid"], 6);
    EXPECT_FALSE(ports_[0]->quiet());
    EXPECT_EQ(read(0x40, 2, 2, kIncrementing), (Words{0xb3b2b1b0, 0xa34645a0}));
}

TEST_F(Axi, IllegalBurstsAreViolations) {
    connect();
    EXPECT_THROW(read(0xffc, 2, 2, kIncrementing), Violation);
    EXPECT_THROW(read(0, 3, 2, kWrapping), Violation);
    EXPECT_THROW(read(2, 4, 2, kWrapping), Violation);
    EXPECT_THROW(read(0, 17, 2, kFixed), Violation);
}

TEST_F(Axi, APinOfTheWrongWidthIsNamed) {
    for (PluginPin& pin : table_) {
        pin.bits = std::string(pin.name) == "wstrb" ? 8 : pin.bits;
    }
    try {
        connect();
        FAIL();
    } catch (const UsageError& error) {
        EXPECT_NE(std::string(error.what()).find("needs an output wstrb of 4 bits, but it is an output of 8"),
                  std::string::npos);
    }
}

}  // namespace
}  // namespace ascsim::cosim
