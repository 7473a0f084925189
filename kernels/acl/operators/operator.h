// An operator as its callers see it: the command line, aclnn and Python. Whatever can fail throws UsageError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/spec/text.h"

namespace ge {
enum DataType : std::uint8_t;
enum Format : std::uint8_t;
}  // namespace ge

namespace ascsim::operators {

using Dimensions = std::vector<std::int64_t>;

// numpy's names, and for the rest those of ml_dtypes.
std::string name_of(ge::DataType type);
std::optional<ge::DataType> type_named(const std::string& name);
std::uint64_t bytes_of(ge::DataType type, const Dimensions& shape);

// What is left out is inferred. An input needs its shape, and if it has no type it takes the first that fits.
struct Tensor {
    std::optional<ge::DataType> type;
    std::optional<Dimensions> shape;
    std::optional<ge::Format> format;
    std::optional<Dimensions> storage_shape;  // in a blocked format such as FRACTAL_NZ
    const void* values = nullptr;             // on the host, for an input that tiling reads
    void* address = nullptr;                  // in GM, by the time of the launch
};
using Tensors = std::vector<Tensor>;  // none for an absent optional one, and any number for a dynamic one

using Attribute = std::variant<bool, std::int64_t, float, std::string, std::vector<bool>, Dimensions,
                               std::vector<float>, std::vector<Dimensions>>;

struct Arguments {
    std::map<std::string, Tensors> inputs;
    std::map<std::string, Tensors> outputs;
    std::map<std::string, Attribute> attributes;
};

struct Parameter {
    enum class Count : std::uint8_t { Required, Optional, Dynamic };

    std::string name;
    Count count = Count::Required;
    std::vector<ge::DataType> types;  // as the OpDef lists them
    std::vector<ge::Format> formats;
    bool is_read_on_host = false;
};

struct AttributeParameter {
    std::string name;
    bool is_required = true;
    Attribute value;  // the default, which also gives the type
};

struct Registered;
struct Registry;

// An OpDef, as it holds for one SoC.
struct Operator {
    std::string type;
    std::vector<Parameter> inputs;
    std::vector<Parameter> outputs;  // one that has an input's name is that input, changed in place
    std::vector<AttributeParameter> attributes;
    std::shared_ptr<const Registered> registered;
    std::string family;  // of SoCs, whose config this is

    // Lines for a message: the arguments, and the combinations of types.
    std::string accepts() const;
    // `text` is JSON, though a string needs no quotes and a list no brackets.
    Attribute parse_attribute(const std::string& name, const std::string& text) const;
};

// A folder with op_host/ and op_kernel/.
class Project {
public:
    static bool is_one(const std::filesystem::path& folder);
    // Builds op_host/ for the platform of ASCSIM_OPTIONS, and loads it. `options` are those of `ascsim build`.
    Project(const std::filesystem::path& folder, const std::vector<std::string>& options);

    std::vector<std::string> types() const;
    // Without a name, the only operator.
    Operator find(const std::string& type = {}) const;

private:
    std::filesystem::path folder_;
    std::shared_ptr<const Registry> registry_;
};

// `ascsim build` failed, and has printed why. Its status is 3 if the kernel breaks a rule.
struct BuildFailure {
    int status;
};

// The project's own inference or tiling turned the arguments down.
class TilingFailure : public UsageError {
public:
    using UsageError::UsageError;
};

// One use of an operator: the arguments are checked, the outputs inferred, the tiling run and the kernel built.
class Call {
public:
    Call(Operator op, const Arguments& arguments);  // may also throw BuildFailure

    // In the OpDef's order, and complete but for their addresses.
    std::vector<Tensors> inputs;
    std::vector<Tensors> outputs;

    const Operator& op() const { return op_; }
    std::uint64_t tiling_key() const;
    std::uint32_t blocks() const;
    std::uint64_t workspace_bytes() const;

    // Queues the kernel. If an output's shape depends on the computation, it also waits, and updates `outputs`.
    void launch(void* workspace, void* stream);
    // The same with a workspace of its own, and it waits.
    void run();

private:
    struct Plan;

    Operator op_;
    std::shared_ptr<Plan> plan_;
};

}  // namespace ascsim::operators
