// One vector core in your own sc_main, with its GM socket bound to your own memory.
//   own_memory [LATENCY_NS]
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <iostream>

#include "acl/systemc_host.h"
#include "add_rows.h"
#include "models/core/monitors.h"
#include "models/memory/base_protocol_adapter.h"
#include "plain_memory.h"
#include "platforms/loader/platform.h"

using namespace ascsim;

int sc_main(int argc, char* argv[]) {
    core::Environment environment(load_platform("atlas-a2", {"hbm.size_bytes=1MiB"}).spec);
    const core::Monitors monitors({});
    core::Core core("core", environment, 1);  // core 0 is a cube core, and its two vector cores follow
    memory::BaseProtocolAdapter<64> adapter("adapter", environment.spec);
    PlainMemory ram("ram", 1 << 20, sc_core::sc_time(argc > 1 ? std::stod(argv[1]) : 50, sc_core::SC_NS));
    core::wire(core.gm(), adapter.in);
    adapter.out.bind(ram.socket);

    SystemcHost host(environment, core);
    write_inputs(ram.bytes.data());
    sc_core::sc_spawn([&] {
        add_rows(2, host.buffer(0, kMatrixBytes), host.buffer(kMatrixBytes, kMatrixBytes),
                 host.buffer(2 * std::uint64_t{kMatrixBytes}, kMatrixBytes));
    });
    sc_core::sc_start();

    const bool right = host.finish() == 0 && result_is_right(ram.bytes.data());
    std::cout << environment.clock.now() << " cycles\n" << (right ? "PASS" : "FAIL") << '\n';
    return right ? 0 : 1;
}
