// An approximately timed memory that knows nothing of ascsim, and checks its initiator against the base protocol.
#pragma once

#include <gtest/gtest.h>
#include <tlm_utils/peq_with_get.h>

#include <cstring>

#include <map>
#include <optional>
#include <random>
#include <systemc>
#include <tlm>
#include <vector>

namespace ascsim::testing {

// The rules of IEEE 1666, clause 15.2, that an initiator can break. The target tells it of each phase.
class BaseProtocolChecker {
public:
    using Payload = tlm::tlm_generic_payload;

    void begin_request(const Payload& payload, const sc_core::sc_time& when) {
        EXPECT_TRUE(unaccepted_ == nullptr && when >= accepted_at_) << "BEGIN_REQ comes before the last END_REQ";
        EXPECT_TRUE(payload.has_mm() && payload.get_ref_count() > 0) << "the transaction has no owner";
        EXPECT_EQ(payload.get_response_status(), tlm::TLM_INCOMPLETE_RESPONSE);
        EXPECT_TRUE(payload.get_data_ptr() != nullptr && payload.get_data_length() > 0);
        EXPECT_GE(payload.get_streaming_width(), payload.get_data_length());
        EXPECT_TRUE(payload.get_byte_enable_ptr() == nullptr && !payload.is_dmi_allowed());
        EXPECT_TRUE(open_.emplace(&payload, Open{attributes_of(payload), {}}).second) << "it is already under way";
        unaccepted_ = &payload;
        most_open = std::max(most_open, open_.size());
    }
    void end_request(const Payload& payload, const sc_core::sc_time& when) {
        if (unaccepted_ == &payload) {
            unaccepted_ = nullptr;
            accepted_at_ = when;
        }
    }
    void begin_response(const Payload& payload, const sc_core::sc_time& when) {
        end_request(payload, when);
        EXPECT_TRUE(open_.at(&payload).attributes == attributes_of(payload)) << "the transaction has been changed";
        open_.at(&payload).answered = when;
    }
    void end_response(const Payload& payload, const sc_core::sc_time& when) {
        const auto found = open_.find(&payload);
        ASSERT_TRUE(found != open_.end() && found->second.answered && *found->second.answered <= when)
            << "END_RESP follows no BEGIN_RESP";
        EXPECT_GT(payload.get_ref_count(), 0) << "the transaction was given up before its end";
        open_.erase(found);
    }
    bool is_idle() const { return open_.empty(); }

    std::size_t most_open = 0;

private:
    using Attributes = std::tuple<sc_dt::uint64, const void*, unsigned, std::string>;
    struct Open {
        Attributes attributes;
        std::optional<sc_core::sc_time> answered;
    };

    static Attributes attributes_of(const Payload& payload) {
        const auto* data = reinterpret_cast<const char*>(payload.get_data_ptr());
        return {payload.get_address(), data, payload.get_data_length(),
                payload.is_write() ? std::string(data, payload.get_data_length()) : "read"};
    }

    std::map<const Payload*, Open> open_;
    const Payload* unaccepted_ = nullptr;
    sc_core::sc_time accepted_at_;
};

// One data bus of a fixed rate, with a latency behind it. Bytes move when a transaction is answered. Like a DRAM
// controller's, its b_transport knows no contention.
class DramModel : public sc_core::sc_module, public tlm::tlm_fw_transport_if<> {
public:
    using Payload = tlm::tlm_generic_payload;
    using sc_time = sc_core::sc_time;

    struct Config {
        double bytes_per_ns = 64;
        double latency_ns = 100;
        bool erratic = false;  // takes every legal path through the phases, and answers out of order
        bool has_debug = true;
    };

    SC_HAS_PROCESS(DramModel);
    DramModel(const sc_core::sc_module_name& name, std::size_t size, const Config& config)
        : sc_module(name), bytes(size), config_(config) {
        in.bind(*this);
        SC_THREAD(accept);
        SC_THREAD(respond);
    }

    tlm::tlm_target_socket<> in{"in"};
    std::vector<std::uint8_t> bytes;
    BaseProtocolChecker checker;
    std::uint64_t read_bytes = 0, written_bytes = 0, shortest = ~0ULL, longest = 0;  // of timed transactions
    bool refuses = false;

private:
    enum Path : std::uint8_t { Backward, AcceptsByReturn, SkipsEndRequest, AnswersByReturn, CompletesEarly, Paths };

    static const sc_time& now() { return sc_core::sc_time_stamp(); }
    static sc_time ns(double count) { return {count, sc_core::SC_NS}; }

    void move(Payload& payload) {
        std::uint8_t* own = &bytes.at(payload.get_address() + payload.get_data_length() - 1) + 1;
        own -= payload.get_data_length();
        std::uint8_t* data = payload.get_data_ptr();
        std::memcpy(payload.is_write() ? own : data, payload.is_write() ? data : own, payload.get_data_length());
    }
    void answer(Payload& payload, const sc_time& when) {
        checker.begin_response(payload, when);
        move(payload);
        payload.set_response_status(refuses ? tlm::TLM_GENERIC_ERROR_RESPONSE : tlm::TLM_OK_RESPONSE);
    }

    tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, sc_time& delay) override {
        if (phase == tlm::END_RESP) {
            EXPECT_EQ(responding_, &payload);
            checker.end_response(payload, now() + delay);
            responding_ = nullptr;
            response_ended_.notify(delay);
            return tlm::TLM_COMPLETED;
        }
        EXPECT_EQ(phase, tlm::BEGIN_REQ);
        checker.begin_request(payload, now() + delay);
        const std::uint64_t length = payload.get_data_length();
        (payload.is_write() ? written_bytes : read_bytes) += length;
        shortest = std::min(shortest, length);
        longest = std::max(longest, length);
        const sc_time passed = delay + ns(static_cast<double>(length) / config_.bytes_per_ns);
        const auto path = config_.erratic ? static_cast<Path>(random_() % Paths) : Backward;
        if (path >= AnswersByReturn && responding_ == nullptr) {
            answer(payload, now() + (delay = passed));
            phase = tlm::BEGIN_RESP;
            if (path == CompletesEarly) {
                checker.end_response(payload, now() + delay);
                return tlm::TLM_COMPLETED;
            }
            responding_ = &payload;
            return tlm::TLM_UPDATED;
        }
        const double share = path == SkipsEndRequest ? 0 : config_.erratic ? static_cast<double>(random_() % 8) : 1;
        answers_.notify(payload, passed + ns(1 + share * config_.latency_ns));
        if (path == AcceptsByReturn) {
            checker.end_request(payload, now() + (delay = passed));
            phase = tlm::END_REQ;
            return tlm::TLM_UPDATED;
        }
        if (path != SkipsEndRequest) {
            requests_.notify(payload, passed);
        }
        return tlm::TLM_ACCEPTED;
    }

    static Payload& next_of(tlm_utils::peq_with_get<Payload>& queue) {
        Payload* payload = queue.get_next_transaction();
        for (; payload == nullptr; payload = queue.get_next_transaction()) {
            sc_core::wait(queue.get_event());
        }
        return *payload;
    }
    void send_back(Payload& payload, tlm::tlm_phase phase) {
        sc_time delay;
        EXPECT_EQ(in->nb_transport_bw(payload, phase, delay), tlm::TLM_ACCEPTED);
    }
    void accept() {
        for (;;) {
            Payload& payload = next_of(requests_);
            checker.end_request(payload, now());
            send_back(payload, tlm::END_REQ);
        }
    }
    void respond() {
        for (;;) {
            Payload& payload = next_of(answers_);
            while (responding_ != nullptr) {
                wait(response_ended_);
            }
            responding_ = &payload;
            answer(payload, now());
            send_back(payload, tlm::BEGIN_RESP);
        }
    }

    void b_transport(Payload& payload, sc_time& delay) override {
        move(payload);
        delay += ns(config_.latency_ns);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }
    unsigned transport_dbg(Payload& payload) override {
        if (!config_.has_debug) {
            return 0;
        }
        move(payload);
        return payload.get_data_length();
    }
    bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }

    const Config config_;
    std::mt19937 random_{1};
    tlm_utils::peq_with_get<Payload> requests_{"requests"}, answers_{"answers"};
    const Payload* responding_ = nullptr;
    sc_core::sc_event response_ended_;
};

}  // namespace ascsim::testing
