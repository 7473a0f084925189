// ascsim-worker: holds the simulated chip for a Python process, and runs the kernels that it is sent.
//
// Requests and replies are lines of JSON on a socket. A fault ends the process as it ends any program.
#include <poll.h>
#include <unistd.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_to.hpp>
#include <csignal>
#include <cstdio>
#include <thread>

#include "acl/acl.h"
#include "kernels/abi/launch_port.h"
#include "kernels/python/worker/arrays.h"
#include "kernels/python/worker/exports.h"
#include "kernels/python/worker/projects.h"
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

std::uint64_t number(const json::value& value) { return value.to_number<std::uint64_t>(); }

// asctile's libraries have one entry. The request names one of another library's exports by its number.
void queue_kernel(const json::object& request, const worker::Arrays& arrays) {
    std::vector<std::uint64_t> arguments;
    for (const json::value& word : request.at("arguments").as_array()) {
        arguments.push_back(word.is_object() ? reinterpret_cast<std::uintptr_t>(arrays.address(word)) : number(word));
    }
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

json::object launch(const json::object& request, worker::Arrays& arrays, worker::Projects& projects) {
    arrays.place(request.at("arrays").as_array());
    json::object report = output::start_report(process::platform().name);
    if (request.contains("library")) {
        queue_kernel(request, arrays);
        aclrtSynchronizeDevice();
        report["launches"].as_array().push_back(last_launch_report());
    } else {
        json::object call = projects.run(request, arrays);
        report["outputs"] = std::move(call.at("outputs"));
        call.erase("outputs");
        // An operator whose outputs are empty launches nothing.
        json::object entry = number(call.at("blocks")) != 0 ? last_launch_report() : json::object{};
        entry["operator"] = std::move(call);
        report["launches"].as_array().push_back(std::move(entry));
    }
    report["written"] = arrays.hand_back();
    output::add_faults(report, process::simulation().environment().faults, process::platform());
    return report;
}

json::object answer(const json::object& request, worker::Arrays& arrays, worker::Projects& projects) {
    if (request.at("format") != kProtocol) {
        throw UsageError("the Python package and ascsim-worker are of different versions; use one installation");
    }
    json::object reply = request.contains("operator") ? projects.plan(request) : launch(request, arrays, projects);
    std::fflush(stdout);
    return reply;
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
    worker::Arrays arrays(memory_file);
    worker::Projects projects;
    char* line = nullptr;
    for (std::size_t room = 0; getline(&line, &room, requests) > 0;) {
        const std::string reply = json::serialize(answer(json::parse(line).as_object(), arrays, projects));
        dprintf(socket, "%s\n", reply.c_str());
    }
    std::free(line);
    std::fclose(requests);
}

// The library would start a simulation at exit, to write its report.
[[noreturn]] void describe(const json::object& request, const std::string& file) {
    json::object reply;
    if (const json::value* library = request.if_contains("library")) {
        reply["exports"] = worker::describe(worker::exports_of(json::value_to<std::string>(*library)));
    } else {
        reply = worker::describe_project(request);
    }
    write_file(file, json::serialize(reply));
    _exit(0);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc == 4 && argv[1] == std::string("describe")) {
            describe(json::parse(argv[2]).as_object(), argv[3]);
        }
        serve(argc == 3 ? std::stoi(argv[1]) : -1, argc == 3 ? std::stoi(argv[2]) : -1);
    } catch (const std::exception& error) {
        process::exit_with_usage_error(error.what());
    }
    return 0;
}
