#include <cstring>
#include <sstream>

#include "models/capi/ascsim.h"
#include "models/capi/chip_settings.h"
#include "models/capi/extents.h"
#include "models/capi/library/products.h"
#include "models/capi/memories.h"
#include "models/capi/model.h"
#include "models/capi/recording.h"
#include "models/spec/text.h"

using namespace ascsim;

struct ascsim_model {
    capi::Model model;
    std::vector<capi::Extent> written;
};

struct ascsim_recording {
    explicit ascsim_recording(const char* path) : reader(path), model{capi::Model(reader.spec())} {}

    capi::RecordingReader reader;
    ascsim_model model;
    capi::Record record;
};

namespace {

thread_local std::string last_error;

// No exception may reach a C caller.
template <typename Result, typename Call>
Result guarded(Result failure, Call call) {
    try {
        return call();
    } catch (const std::exception& error) {
        last_error = error.what();
        return failure;
    }
}

template <typename T>
T* given(T* pointer) {
    if (pointer == nullptr) {
        throw UsageError("an argument is null; check what ascsim_open or ascsim_recording_open returned");
    }
    return pointer;
}

std::uint8_t* bytes_at(ascsim_model* model, int space, std::uint64_t address, std::uint64_t bytes) {
    if (static_cast<std::size_t>(space) >= kSpaces && space != static_cast<int>(capi::kRegisters)) {
        throw UsageError(std::to_string(space) + " is not a memory; use a SPACE_ value");
    }
    return given(model)->model.at(static_cast<Space>(space), address, bytes);
}

template <typename T, typename Index>
const T& element(const std::vector<T>& all, Index index) {
    if (static_cast<std::uint64_t>(index) >= all.size()) {
        throw UsageError("index " + std::to_string(index) + " is not below the count of " + std::to_string(all.size()));
    }
    return all[static_cast<std::size_t>(index)];
}

int tell(const capi::Extent& extent, int* space, std::uint64_t* address, std::uint64_t* bytes) {
    *given(space) = static_cast<int>(extent.space);
    *given(address) = extent.address;
    *given(bytes) = extent.bytes;
    return 0;
}

ChipSpec chip_named(const char* platform) {
    std::istringstream words(platform);
    std::string name;
    words >> name;
    const auto product = capi::products().find(lower_case(name));
    if (product == capi::products().end()) {
        std::vector<std::string> names;
        for (const auto& known : capi::products()) {
            names.push_back(known.first);
        }
        throw UsageError("unknown product \"" + name + "\"; choose one of " + join(names, ", "));
    }
    std::vector<std::string> settings = product->second;
    for (std::string setting; words >> setting;) {
        settings.push_back(setting);
    }
    return capi::chip_from(product->first, settings);
}

}  // namespace

const char* ascsim_error(void) { return last_error.c_str(); }

uint32_t ascsim_format_fingerprint(void) { return capi::format_fingerprint(); }

ascsim_model* ascsim_open(const char* platform) {
    return guarded<ascsim_model*>(nullptr, [&] { return new ascsim_model{capi::Model(chip_named(given(platform)))}; });
}

void ascsim_close(ascsim_model* model) { delete model; }

int ascsim_write(ascsim_model* model, int space, uint64_t address, const void* data, uint64_t bytes) {
    return guarded(-1, [&] {
        std::memcpy(bytes_at(model, space, address, bytes), given(data), bytes);
        return 0;
    });
}

int ascsim_read(ascsim_model* model, int space, uint64_t address, void* data, uint64_t bytes) {
    return guarded(-1, [&] {
        std::memcpy(given(data), bytes_at(model, space, address, bytes), bytes);
        return 0;
    });
}

int ascsim_execute(ascsim_model* model, const void* command) {
    return guarded(-1, [&] {
        capi::CommandBytes bytes;
        std::memcpy(bytes.data(), given(command), bytes.size());
        given(model)->written.clear();
        const isa::Instruction instruction = capi::decode(bytes);
        model->model.check(instruction);
        model->written = capi::written_extents(model->model.execute(instruction));
        return static_cast<int>(model->written.size());
    });
}

int ascsim_written(const ascsim_model* model, int index, int* space, uint64_t* address, uint64_t* bytes) {
    return guarded(-1, [&] { return tell(element(given(model)->written, index), space, address, bytes); });
}

ascsim_recording* ascsim_recording_open(const char* path) {
    return guarded<ascsim_recording*>(nullptr, [&] { return new ascsim_recording(given(path)); });
}

void ascsim_recording_close(ascsim_recording* recording) { delete recording; }

const char* ascsim_recording_unit(const ascsim_recording* recording) {
    return guarded<const char*>(nullptr, [&] { return given(recording)->reader.unit().c_str(); });
}

ascsim_model* ascsim_recording_model(ascsim_recording* recording) {
    return guarded<ascsim_model*>(nullptr, [&] { return &given(recording)->model; });
}

int ascsim_recording_next(ascsim_recording* recording, void* command) {
    return guarded(-1, [&] {
        std::optional<capi::Record> record = given(recording)->reader.next();
        const int found = record ? 1 : 0;
        recording->record = std::move(record).value_or(capi::Record{});
        std::memcpy(given(command), recording->record.command.data(), capi::kCommandBytes);
        return found;
    });
}

const char* ascsim_recording_origin(const ascsim_recording* recording) {
    return guarded<const char*>(nullptr, [&] { return given(recording)->record.origin.c_str(); });
}

int ascsim_recording_load(ascsim_recording* recording) {
    return guarded(-1, [&] {
        for (const capi::Segment& input : given(recording)->record.inputs) {
            std::memcpy(recording->model.model.at(input.space, input.address, input.bytes.size()), input.bytes.data(),
                        input.bytes.size());
        }
        return static_cast<int>(recording->record.outputs.size());
    });
}

int ascsim_recording_output(const ascsim_recording* recording, int index, int* space, uint64_t* address,
                            uint64_t* bytes) {
    return guarded(-1, [&] {
        const capi::Segment& output = element(given(recording)->record.outputs, index);
        return tell({output.space, output.address, output.bytes.size()}, space, address, bytes);
    });
}

int ascsim_recording_output_byte(const ascsim_recording* recording, int index, uint64_t offset) {
    return guarded(-1, [&] { return int{element(element(given(recording)->record.outputs, index).bytes, offset)}; });
}
