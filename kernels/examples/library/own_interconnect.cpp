// The whole chip, L2 included, behind your own interconnect: a shared bus that makes its initiators wait.
//   own_interconnect [BYTES_PER_NS]
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <tlm_utils/simple_initiator_socket.h>

#include <iostream>
#include <utility>

#include "acl/systemc_host.h"
#include "add_rows.h"
#include "models/core/monitors.h"
#include "models/memory/base_protocol_adapter.h"
#include "plain_memory.h"
#include "platforms/loader/platform.h"

using namespace ascsim;
using sc_core::sc_time;

constexpr std::uint64_t kRamBase = 0x80000000;

class Bus : public sc_core::sc_module {
public:
    tlm_utils::simple_target_socket<Bus, 64> in{"in"};
    tlm_utils::simple_initiator_socket<Bus, 64> out{"out"};

    Bus(const sc_core::sc_module_name& name, double bytes_per_ns) : sc_module(name), bytes_per_ns_(bytes_per_ns) {
        in.register_b_transport(this, &Bus::b_transport);
        in.register_transport_dbg(this, &Bus::transport_dbg);
    }

private:
    void b_transport(tlm::tlm_generic_payload& access, sc_time& delay) {
        wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
        busy_.lock();
        wait(sc_time(access.get_data_length() / bytes_per_ns_, sc_core::SC_NS));
        busy_.unlock();
        access.set_address(access.get_address() - kRamBase);
        out->b_transport(access, delay);
    }

    // L2 holds tags only. With debug transport the bytes of its hits stay off the bus.
    unsigned transport_dbg(tlm::tlm_generic_payload& access) {
        sc_time ignored;
        access.set_address(access.get_address() - kRamBase);
        out->b_transport(access, ignored);
        return access.is_response_ok() ? access.get_data_length() : 0;
    }

    const double bytes_per_ns_;
    sc_core::sc_mutex busy_;
};

int sc_main(int argc, char* argv[]) {
    core::Environment environment(load_platform("atlas-a2", {"chip.cores=4", "hbm.size_bytes=1MiB"}).spec);
    const core::Monitors monitors({});
    chip::Chip chip("npu", environment);
    memory::BaseProtocolAdapter<64> adapter("adapter", environment.spec, {kRamBase, 1024});
    Bus bus("bus", argc > 1 ? std::stod(argv[1]) : 64);
    PlainMemory ram("ram", 1 << 20, sc_time(50, sc_core::SC_NS));
    core::wire(chip.gm(), adapter.in);
    adapter.out.bind(bus.in);
    bus.out.bind(ram.socket);

    SystemcHost host(environment, chip);
    write_inputs(ram.bytes.data());
    sc_core::sc_spawn([&] {
        add_rows(8, host.buffer(0, kMatrixBytes), host.buffer(kMatrixBytes, kMatrixBytes),
                 host.buffer(2 * std::uint64_t{kMatrixBytes}, kMatrixBytes));
    });
    sc_core::sc_start();

    const bool right = host.finish() == 0 && result_is_right(ram.bytes.data());
    std::cout << environment.clock.now() << " cycles\n" << (right ? "PASS" : "FAIL") << '\n';
    return right ? 0 : 1;
}
