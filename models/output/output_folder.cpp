#include "models/output/output_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <vector>

#include "models/output/profile_folder.h"
#include "models/spec/text.h"

namespace ascsim::output {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kHeadBytes = 512;

struct Output {
    const char* name;
    const char* mark;  // near its beginning, spaces aside
};

constexpr Output kOutputs[] = {{"report.json", R"({"format":1,"platform":)"},
                               {"report.html", "<title>ascsim</title>"},
                               {"trace.json", R"({"displayTimeUnit":"ns","otherData":{"format":)"},
                               {"trace.vcd", "$versionascsim,"},
                               {"trace.fst", "ascsim,traceformat"},
                               {"trace.gtkw", "[*]ascsim,"},
                               {"layers.csv", "layer,kind,count,cycles,time_us,energy_j,bound,shape,operations,"},
                               {"layers.svg", R"(class="ascsim-layers")"}};
constexpr const char* kNameTables[] = {"states", "opcodes", "files", "kernels", "micro_operations"};

const Output* output_named(const std::string& name) {
    const auto* found =
        std::find_if(std::begin(kOutputs), std::end(kOutputs), [&](const Output& known) { return known.name == name; });
    return found != std::end(kOutputs) ? found : nullptr;
}

// A run that was killed leaves empty files.
bool is_ours(const fs::path& file) {
    const Output* output = output_named(file.filename());
    std::error_code ignored;
    if (output == nullptr || !fs::is_regular_file(file, ignored)) {
        return false;
    }
    std::string head(kHeadBytes, ' ');
    std::ifstream(file).read(head.data(), kHeadBytes);
    head.erase(std::remove(head.begin(), head.end(), ' '), head.end());
    return fs::is_empty(file, ignored) || head.find(output->mark) != std::string::npos;
}

// Returns a descriptor that holds the lock, or -1 if another process has it. Some file systems have no locks.
int lock_folder(const fs::path& folder) {
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        throw UsageError("cannot open the output folder " + folder.string() + "; choose another with -o");
    }
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

void remove_outputs(const fs::path& folder) {
    std::error_code ignored;
    if (is_ours(folder / "trace.vcd") || is_ours(folder / "trace.fst") || is_ours(folder / "trace.gtkw")) {
        for (const char* table : kNameTables) {
            fs::remove(folder / "trace.names" / (std::string(table) + ".txt"), ignored);
        }
        rmdir((folder / "trace.names").c_str());
    }
    for (const Output& output : kOutputs) {
        if (!fs::is_symlink(folder / output.name, ignored) && is_ours(folder / output.name)) {
            fs::remove(folder / output.name, ignored);
        }
    }
    ProfileFolder::clear(folder / "profile");
}

// A Python program's later simulations write into run-2, run-3 and so on.
void remove_later_runs(const fs::path& folder) {
    std::error_code ignored;
    for (int number = 2; fs::is_directory(folder / fmt::format("run-{}", number), ignored); ++number) {
        const fs::path later = folder / fmt::format("run-{}", number);
        if (const int lock = lock_folder(later); lock >= 0) {
            remove_outputs(later);
            rmdir(later.c_str());
            close(lock);
        }
    }
}

}  // namespace

OutputFolder::OutputFolder(const fs::path& path, IfBusy if_busy) : path_(path), lock_(lock_folder(path)) {
    std::error_code ignored;
    if (lock_ < 0 && if_busy == IfBusy::UseSubfolder) {
        path_ /= fmt::format("process-{}", getpid());
        fmt::print(stderr, "ascsim: note: another run is writing to {}, so this one writes to {}\n", path.string(),
                   path_.string());
        fs::create_directory(path_, ignored);
        lock_ = lock_folder(path_);
    }
    if (lock_ < 0) {
        throw UsageError("another run is writing to " + path_.string() +
                         "; wait for it, or choose another folder with -o");
    }
    claim_output(path_, "report.json");
    remove_outputs(path_);
    remove_later_runs(path_);
    for (const fs::directory_entry& entry : fs::directory_iterator(path_, ignored)) {
        const fs::path extension = entry.path().extension();
        if (entry.is_regular_file(ignored) && (extension == ".vcd" || extension == ".rec" ||
                                               entry.path().stem().extension() == ".coverage" || is_ours(entry))) {
            leftovers_[entry] = entry.last_write_time(ignored);
        }
    }
    if (const fs::path tables = path_ / "profile" / "OpBasicInfo.csv"; fs::exists(tables, ignored)) {
        leftovers_[tables] = fs::last_write_time(tables, ignored);
    }
}

OutputFolder::~OutputFolder() { close(lock_); }

void OutputFolder::name_leftovers() const {
    std::vector<std::string> names;
    for (const auto& [file, written] : leftovers_) {
        if (std::error_code gone; fs::last_write_time(file, gone) == written) {
            names.push_back(file.lexically_relative(path_).string());
        }
    }
    if (!names.empty()) {
        std::fputs(
            fmt::format("ascsim: note: in {}, these are not from this run: {}\n", path_.string(), join(names, ", "))
                .c_str(),
            stderr);
    }
}

fs::path claim_output(const fs::path& folder, const std::string& name) {
    fs::path file = folder / name;
    if (std::error_code ignored; fs::is_regular_file(file, ignored) && !is_ours(file)) {
        refuse_to_replace(file);
    }
    return file;
}

void refuse_to_replace(const fs::path& file) {
    throw UsageError("this run would replace " + file.string() +
                     ", which is not as ascsim wrote it; move it away, or choose another folder with -o");
}

}  // namespace ascsim::output
