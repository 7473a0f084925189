// The ports of local memories: MEMORY_rd*_ and MEMORY_wr*_, one aligned word per transfer.
#include <array>

#include "models/capi/memories.h"
#include "models/cosim/port.h"
#include "models/spec/text.h"

namespace ascsim::cosim {
namespace {

constexpr unsigned kMaxSramBits = 1U << 16U;

std::uint64_t word_address(const Pin& address, const Pin& data) {
    const std::uint64_t value = address.value();
    if ((value & (data.bytes() - 1)) != 0) {
        throw Violation(Violation::Kind::Protocol, std::string("puts ") + hex(value) + " on " + address.name() +
                                                       ", which is not a multiple of the port's " +
                                                       std::to_string(data.bytes()) + " bytes");
    }
    return value;
}

class SramReadPort : public Port {
public:
    SramReadPort(Module& module, const std::string& name, Space space)
        : Port(name, space, false),
          request_(module, name + "_"),
          address_(request_.carry(module.output(name + "_addr", 1, 64))),
          valid_(module.input(name + "_rvalid")),
          data_(module.bus(name + "_rdata", false, kMaxSramBits)),
          words_(kDepth * data_.bytes()) {}

    void drive(Cycle cycle, BackPressure& pressure) override {
        request_.accept(asked_ - answered_ < kDepth && !pressure.stalls());
        const bool answers = answered_ != asked_ && due_[answered_ % kDepth] <= cycle && !pressure.stalls();
        valid_.drive(answers);
        if (answers) {
            std::memcpy(data_.data(), word(answered_++), data_.bytes());
        }
    }

    Activity sample(Cycle cycle, Memories& memories) override {
        if (!request_.sample()) {
            return answered_ != asked_ ? Activity::Waiting : Activity::None;
        }
        due_[asked_ % kDepth] =
            memories.transfer(false, {space, word_address(address_, data_), data_.bytes()}, word(asked_), cycle);
        ++asked_;
        return Activity::Transfer;
    }

    bool quiet() const override { return answered_ == asked_ && !request_.waiting(); }

private:
    static constexpr std::size_t kDepth = 16;

    std::uint8_t* word(std::size_t number) { return &words_[number % kDepth * data_.bytes()]; }

    Channel request_;
    const Pin address_, valid_, data_;
    std::vector<std::uint8_t> words_;
    std::array<Cycle, kDepth> due_{};
    std::size_t asked_ = 0;
    std::size_t answered_ = 0;
};

class SramWritePort : public Port {
public:
    SramWritePort(Module& module, const std::string& name, Space space)
        : Port(name, space, true),
          request_(module, name + "_"),
          address_(request_.carry(module.output(name + "_addr", 1, 64))),
          data_(request_.carry(module.bus(name + "_data", true, kMaxSramBits))),
          strobe_(request_.carry(module.output(name + "_strb", data_.bytes(), data_.bytes()))) {}

    void drive(Cycle cycle, BackPressure& pressure) override {
        request_.accept(free_at_ <= cycle && !pressure.stalls());
    }

    Activity sample(Cycle cycle, Memories& memories) override {
        if (!request_.sample()) {
            return free_at_ > cycle ? Activity::Waiting : Activity::None;
        }
        const std::uint64_t address = word_address(address_, data_);
        for_each_strobed(strobe_.data(), data_.bytes(), [&](unsigned first, unsigned count) {
            const capi::Extent place{space, address + first, count};
            memories.observe_write(place, data_.data() + first);
            free_at_ = std::max(free_at_, memories.transfer(true, place, data_.data() + first, cycle));
        });
        return Activity::Transfer;
    }

    bool quiet() const override { return !request_.waiting(); }

private:
    Channel request_;
    const Pin address_, data_, strobe_;
    Cycle free_at_ = 0;
};

}  // namespace

void add_sram_ports(Module& module, Ports& ports) {
    for (const std::string& name : module.prefixes_of("_valid")) {
        const auto memory_before = [&](const char* direction) {
            const std::size_t end = name.find(direction);
            return end == std::string::npos ? Space::GM
                                            : capi::memory_with_key(name.substr(0, end)).value_or(Space::GM);
        };
        if (const Space space = memory_before("_rd"); space != Space::GM) {
            ports.push_back(std::make_unique<SramReadPort>(module, name, space));
        } else if (const Space written = memory_before("_wr"); written != Space::GM) {
            ports.push_back(std::make_unique<SramWritePort>(module, name, written));
        }
    }
}

}  // namespace ascsim::cosim
