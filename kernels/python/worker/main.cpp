// ascsim-worker: holds the simulated chip for a Python process, and runs the kernels that it is sent.
//
// Requests and replies are lines of JSON on a socket. Arrays lie in a memory file that both processes map; here each
// is mapped over its own GM allocation, so a launch copies nothing. A fault ends the process as it ends any program.
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_to.hpp>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <thread>

#include "acl/acl.h"
#include "kernels/abi/launch_port.h"
#include "kernels/python/worker/exports.h"
#include "kernels/runtime/windows.h"
#include "models/output/report.h"
#include "models/spec/files.h"
#include "models/spec/text.h"
#include "platforms/device/process.h"
#include "platforms/device/summary.h"

namespace {

using namespace ascsim;
namespace json = boost::json;

constexpr int kProtocol = 2;

using Entry = void (*)(std::uint32_t blocks, const std::uint64_t* arguments);

// An array of the memory file as an allocation in GM. Allocations start on a page.
class SharedArray {
public:
    SharedArray(int file, std::uint64_t offset, std::uint64_t bytes) : bytes_(bytes) {
        if (aclrtMalloc(&data_, bytes, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
            throw UsageError("the arrays do not fit in the chip's memory; raise hbm.size_bytes");
        }
        if (mmap(data_, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED | MAP_POPULATE, file,
                 static_cast<off_t>(offset)) == MAP_FAILED) {
            throw UsageError(std::string("cannot map an array into the chip's memory: ") + std::strerror(errno));
        }
        process::simulation().environment().observers.publish(&isa::Observer::host_wrote, in_gm());
    }
    SharedArray(const SharedArray&) = delete;
    SharedArray& operator=(const SharedArray&) = delete;
    ~SharedArray() {
        mmap(data_, bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0);
        aclrtFree(data_);
    }

    std::uint64_t address() const { return reinterpret_cast<std::uintptr_t>(data_); }
    // Python gets all of it back, so the checker has to hear of that.
    void hand_back() const {
        process::run([&](Simulation& simulation) {
            simulation.environment().observers.publish(&isa::Observer::host_read, in_gm(),
                                                       isa::Issuer{0, 0, isa::kHost});
        });
    }

private:
    isa::Interval in_gm() const {
        const std::uint64_t begin = runtime::locate(data_).address;
        return {begin, begin + bytes_};
    }

    void* data_ = nullptr;
    std::uint64_t bytes_;
};

std::uint64_t number(const json::value& value) { return value.to_number<std::uint64_t>(); }

// asctile's libraries have one entry. The request names one of another library's exports by its number.
void queue_kernel(const json::object& request, const std::vector<std::uint64_t>& arguments) {
    const auto library = json::value_to<std::string>(request.at("library"));
    const auto blocks = static_cast<std::uint32_t>(number(request.at("blocks")));
    if (const json::value* index = request.if_contains("export")) {
        const port::Export& kernel = *worker::exports_of(library).at(number(*index));
        kernel.stage(kernel.kernel, arguments.data());
        port::launch(blocks, number(request.at("dynamic_ub_bytes")), nullptr);
    } else {
        reinterpret_cast<Entry>(worker::symbol_of(library, "asctile_launch"))(blocks, arguments.data());
    }
}

json::object launch(const json::object& request, int memory_file) {
    if (request.at("format") != kProtocol) {
        throw UsageError("the Python package and ascsim-worker are of different versions; use one installation");
    }
    std::vector<std::unique_ptr<SharedArray>> arrays;
    for (const json::value& array : request.at("arrays").as_array()) {
        arrays.push_back(
            std::make_unique<SharedArray>(memory_file, number(array.at("offset")), number(array.at("bytes"))));
    }
    std::vector<std::uint64_t> arguments;
    for (const json::value& argument : request.at("arguments").as_array()) {
        arguments.push_back(argument.is_object()
                                ? arrays.at(number(argument.at("array")))->address() + number(argument.at("offset"))
                                : number(argument));
    }
    queue_kernel(request, arguments);
    aclrtSynchronizeDevice();
    for (const auto& array : arrays) {
        array->hand_back();
    }
    std::fflush(stdout);

    json::object report = output::start_report(process::platform().name);
    report["launches"].as_array().push_back(last_launch_report());
    output::add_faults(report, process::simulation().environment().faults, process::platform());
    return report;
}

// If Python is killed during a launch, the launch stops and the outputs are written, as after Ctrl-C.
void stop_when_abandoned(int socket, const Simulation& simulation) {
    std::thread([socket, &simulation] {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        pollfd hangup{socket, 0, 0};
        while (poll(&hangup, 1, -1) < 0) {
        }
        for (; !simulation.in_launch(); std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
        }
        kill(getpid(), SIGTERM);
    }).detach();
}

void serve(int socket, int memory_file) {
    std::FILE* requests = fdopen(socket, "r");
    if (requests == nullptr) {
        throw UsageError("ascsim's Python packages start this program; run a Python program instead");
    }
    std::signal(SIGPIPE, SIG_IGN);
    stop_when_abandoned(dup(socket), process::simulation());
    char* line = nullptr;
    for (std::size_t room = 0; getline(&line, &room, requests) > 0;) {
        const std::string reply = json::serialize(launch(json::parse(line).as_object(), memory_file));
        dprintf(socket, "%s\n", reply.c_str());
    }
    std::free(line);
    std::fclose(requests);
}

// The library would start a simulation at exit, to write its report.
[[noreturn]] void describe(const std::string& library, const std::string& file) {
    write_file(file, json::serialize(worker::describe(worker::exports_of(library))));
    _exit(0);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc == 4 && argv[1] == std::string("describe")) {
            describe(argv[2], argv[3]);
        }
        serve(argc == 3 ? std::stoi(argv[1]) : -1, argc == 3 ? std::stoi(argv[2]) : -1);
    } catch (const std::exception& error) {
        process::exit_with_usage_error(error.what());
    }
    return 0;
}
