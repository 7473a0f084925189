// `ascsim run PROJECT -- NAME=VALUE...`: makes the tensors that the words describe, and keeps them all as files.
#include <fmt/format.h>

#include <charconv>
#include <random>

#include "acl/acl.h"
#include "kernels/abi/port.h"
#include "kernels/acl/operators/npy.h"
#include "kernels/acl/operators/plan.h"
#include "kernels/acl/operators/project.h"
#include "models/spec/text.h"
#include "op_framework/graph_types.h"

namespace ascsim::operators {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr std::int64_t kMostListElements = 4096;

// A tensor as a word describes it.
struct Stated {
    std::string word;
    Tensor tensor;
    std::optional<Bytes> bytes;
    std::optional<Literal> literal;
};

std::optional<Dimensions> read_shape(const std::string& text) {
    Dimensions shape;
    const char* end = text.data() + text.size();
    for (const char* at = text.data(); text != "()" && at != end;) {
        at += shape.empty() ? 0 : 1;
        const auto [next, error] = std::from_chars(at, end, shape.emplace_back());
        if (error != std::errc() || shape.back() < 0 || (next != end && *next != 'x')) {
            return std::nullopt;
        }
        at = next;
    }
    return shape;
}

// [TYPE:]FILE.npy, TYPE:SHAPE, [TYPE:]NUMBERS or TYPE, each with an optional @FORMAT.
Stated read_tensor(const std::string& word, std::string text) {
    Stated stated{word};
    Tensor& tensor = stated.tensor;
    const auto is_file = [&] { return fs::path(text).extension() == ".npy"; };
    if (const std::size_t at = text.rfind('@'); at != std::string::npos && !is_file()) {
        tensor.format = ge::TypeUtils::SerialStringToFormat(text.substr(at + 1));
        if (tensor.format == ge::FORMAT_RESERVED) {
            throw UsageError(word + ": " + text.substr(at + 1) + " is not a format; write one such as ND or NCHW");
        }
        text.resize(at);
    }
    const std::size_t colon = text.find(':');
    const std::string head = text.substr(0, colon);
    tensor.type = type_named(head);
    if (text.empty() || (tensor.type && colon == std::string::npos)) {
        return stated;
    }
    text.erase(0, tensor.type ? colon + 1 : 0);
    if (is_file()) {
        Array array = read_npy(text, tensor.type);
        tensor.type = array.type;
        tensor.shape = array.shape;
        stated.bytes = std::move(array.bytes);
    } else if (tensor.type && read_shape(text)) {
        tensor.shape = read_shape(text);
    } else if (stated.literal = read_literal(text); stated.literal && stated.literal->shape) {
        tensor.shape = stated.literal->shape;
    } else if (colon != std::string::npos && !tensor.type) {
        throw UsageError(word + ": " + head + " is not a type; did you mean " + nearest(head, type_names()) + "?");
    } else {
        throw UsageError(word + ": write a .npy file, a type and a shape as in float16:33x100, or values as in [1,2]");
    }
    return stated;
}

// The same for a name on every host. The integers are small and above 0, so that they serve as indices and divisors.
Bytes seeded(const std::string& name, const Tensor& tensor) {
    std::seed_seq seed(name.begin(), name.end());
    std::mt19937_64 random(seed);
    const ge::DataType type = *tensor.type;
    const bool is_bit = type == ge::DT_BOOL || type == ge::DT_UINT1;
    const bool is_whole = is_integer(type);
    Bytes bytes(bytes_of(tensor));
    for (std::uint64_t i = 0, count = elements_of(*tensor.shape) * parts_of(type); i < count; ++i) {
        const std::uint64_t bits = random() >> 40U;
        const double fraction = static_cast<double>(bits) / (1U << 23U) - 1;
        store(bytes.data(), type, i,
              is_bit                       ? bits % 2
              : is_whole                   ? 1 + bits % 7
              : type == ge::DT_FLOAT8_E8M0 ? 1.5 + fraction
                                           : fraction);
    }
    return bytes;
}

Bytes values_of(const Stated& stated, const std::string& name, const Tensor& tensor) {
    if (static_cast<double>(bytes_of(tensor)) > port::platform_number("hbm.size_bytes")) {
        throw UsageError(fmt::format("{}: {} bytes do not fit in hbm.size_bytes", stated.word, bytes_of(tensor)));
    }
    if (!stated.literal) {
        return seeded(name, tensor);
    }
    Bytes bytes(bytes_of(tensor));
    for (std::size_t i = 0; i < stated.literal->values.size(); ++i) {
        if (!store(bytes.data(), *tensor.type, i * parts_of(*tensor.type), stated.literal->values[i])) {
            throw UsageError(fmt::format("{}: {} cannot hold {}; state another type, as in float32:[{}]", stated.word,
                                         name_of(*tensor.type), stated.literal->values[i], stated.literal->values[i]));
        }
    }
    return bytes;
}

class Run {
public:
    Run(Operator op, const Words& words) : op_(std::move(op)) {
        for (const std::string& word : words) {
            read(word);
        }
        settle_input_types(op_, arguments_);
        for (auto& [name, tensors] : arguments_.inputs) {
            for (std::size_t i = 0; i < tensors.size(); ++i) {
                Stated& stated = stated_[name][i];
                if (!stated.bytes) {
                    stated.bytes = values_of(stated, label(op_.inputs[*input_named(op_, name)], i), tensors[i]);
                }
                static const std::uint64_t kNoValues = 0;
                tensors[i].values = stated.bytes->empty() ? static_cast<const void*>(&kNoValues) : stated.bytes->data();
            }
        }
    }

    void run(bool has_results) {
        Call call(op_, arguments_);
        const std::vector<Slot> slots = slots_of(call);
        const fs::path folder = claim_folder(slots);
        for (const Slot& slot : slots) {
            place(slot);
            if (!slot.is_output) {
                write_npy(folder / slot.file, {*slot.tensor->type, *slot.tensor->shape, *slot.stated->bytes});
            }
        }
        std::string outputs;
        for (const Slot& slot : slots) {
            outputs += slot.is_output ? fmt::format(" {}={}:{}", fs::path(slot.file).stem().string(),
                                                    name_of(*slot.tensor->type), text_of(*slot.tensor->shape))
                                      : "";
        }
        fmt::print(stderr, "ascsim: {} gives{}: {}\n", op_.type, outputs,
                   call.blocks() == 0
                       ? "every output is empty, so nothing is launched"
                       : fmt::format("tiling key {}, {} block{}, {} bytes of workspace", call.tiling_key(),
                                     call.blocks(), call.blocks() == 1 ? "" : "s", call.workspace_bytes()));
        call.run();
        for (const Slot& slot : slots) {
            if (slot.is_output && has_results) {
                Bytes bytes(bytes_of(*slot.tensor));
                require(bytes.empty() ? ACL_SUCCESS
                                      : aclrtMemcpy(bytes.data(), bytes.size(), slot.tensor->address, bytes.size(),
                                                    ACL_MEMCPY_DEVICE_TO_HOST));
                write_npy(folder / slot.file, {*slot.tensor->type, *slot.tensor->shape, std::move(bytes)});
            }
        }
    }

private:
    struct Slot {
        Tensor* tensor;
        const Stated* stated;  // null if no word describes it
        std::string file;
        bool is_output;
        bool is_in_place;
    };

    static std::string label(const Parameter& parameter, std::size_t member) {
        return parameter.count == Parameter::Count::Dynamic ? fmt::format("{}.{}", parameter.name, member)
                                                            : parameter.name;
    }

    template <typename List>
    static const typename List::value_type* named(const List& list, const std::string& name) {
        const auto found =
            std::find_if(list.begin(), list.end(), [&](const auto& entry) { return entry.name == name; });
        return found != list.end() ? &*found : nullptr;
    }

    // A later word replaces an earlier one, as a sweep's does, but adds to a list.
    void read(const std::string& word) {
        const std::size_t equals = word.find('=');
        const std::string name = word.substr(0, equals);
        if (equals == std::string::npos) {
            refuse(op_, "\"" + word + "\" is not an argument; write NAME=VALUE");
        }
        std::string text = word.substr(equals + 1);
        const Parameter* input = named(op_.inputs, name);
        const Parameter* parameter = input != nullptr ? input : named(op_.outputs, name);
        if (parameter == nullptr) {
            if (named(op_.attributes, name) != nullptr) {
                arguments_.attributes.insert_or_assign(name, op_.parse_attribute(name, text));
            } else if (name != "op") {
                refuse(op_, op_.type + " has no input, attribute or output " + name);
            }
            return;
        }
        std::int64_t count = 1;
        if (const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count); *end == '*') {
            if (error != std::errc() || count < 0 || count > kMostListElements) {
                throw UsageError(word + ": write a count of 0 to 4096 before the *");
            }
            text.erase(0, end + 1 - text.data());
        } else {
            count = 1;
        }
        Tensors& tensors = (input != nullptr ? arguments_.inputs : arguments_.outputs)[name];
        if (parameter->count != Parameter::Count::Dynamic) {
            tensors.clear();
            stated_[name].clear();
        }
        const Stated stated = read_tensor(word, text);
        if (input == nullptr && stated.literal) {
            throw UsageError(word + ": write an output as a type, a type and a shape, or a .npy file of first values");
        }
        tensors.insert(tensors.end(), count, stated.tensor);
        stated_[name].insert(stated_[name].end(), count, stated);
    }

    std::vector<Slot> slots_of(Call& call) {
        std::vector<Slot> slots;
        for (const bool is_output : {false, true}) {
            for (std::size_t i = 0; i < (is_output ? op_.outputs : op_.inputs).size(); ++i) {
                const Parameter& parameter = (is_output ? op_.outputs : op_.inputs)[i];
                const bool in_place = input_named(op_, parameter.name) && named(op_.outputs, parameter.name) != nullptr;
                Tensors& tensors = (is_output ? call.outputs : call.inputs)[i];
                const std::vector<Stated>& stated = stated_[parameter.name];
                for (std::size_t member = 0; member < tensors.size(); ++member) {
                    slots.push_back({&tensors[member], member < stated.size() ? &stated[member] : nullptr,
                                     label(parameter, member) + (in_place && !is_output ? ".before.npy" : ".npy"),
                                     is_output, in_place});
                }
            }
        }
        return slots;
    }

    // Afterwards it holds no tensor of an earlier run.
    static fs::path claim_folder(const std::vector<Slot>& slots) {
        const fs::path folder = output_folder() / "tensors";
        std::error_code error;
        for (const Slot& slot : slots) {
            if (fs::exists(fs::symlink_status(folder / slot.file, error)) && !is_our_npy(folder / slot.file)) {
                throw UsageError("this run would replace " + (folder / slot.file).string() +
                                 ", which is not as ascsim wrote it; move it away, or choose another folder with -o");
            }
        }
        if (fs::create_directory(folder, error); error) {
            throw UsageError("cannot make " + folder.string() + ": " + error.message() +
                             "; choose another folder with -o");
        }
        for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
            if (file.extension() == ".npy" && is_our_npy(file)) {
                fs::remove(file, error);
            }
        }
        return folder;
    }

    static void place(const Slot& slot) {
        const std::uint64_t bytes = bytes_of(*slot.tensor);
        if (bytes == 0 || (slot.is_output && slot.is_in_place)) {
            return;
        }
        require(aclrtMalloc(&slot.tensor->address, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
        if (slot.stated != nullptr && slot.stated->bytes) {
            require(
                aclrtMemcpy(slot.tensor->address, bytes, slot.stated->bytes->data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
        }
    }

    const Operator op_;
    Arguments arguments_;
    std::map<std::string, std::vector<Stated>> stated_;
};

}  // namespace

std::string chosen_type(const Words& words) {
    std::string type;
    for (const std::string& word : words) {
        type = word.rfind("op=", 0) == 0 ? word.substr(3) : type;
    }
    return type;
}

void run_from_words(const Project& project, const Words& words, bool has_results) {
    // The only operator may have an argument of its own that is called op.
    const std::optional<Operator> only = project.types().size() == 1 ? std::optional(project.find()) : std::nullopt;
    const bool owns_the_name =
        only && std::any_of(only->attributes.begin(), only->attributes.end(),
                            [](const AttributeParameter& attribute) { return attribute.name == "op"; });
    Run(owns_the_name ? *only : project.find(chosen_type(words)), words).run(has_results);
}

}  // namespace ascsim::operators
