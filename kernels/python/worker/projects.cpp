#include "kernels/python/worker/projects.h"

#include <sys/mman.h>
#include <unistd.h>

#include <boost/algorithm/hex.hpp>
#include <boost/json/value_from.hpp>
#include <boost/json/value_to.hpp>
#include <cstdio>

#include "kernels/acl/operators/project.h"
#include "kernels/acl/operators/variant.h"
#include "models/analysis/source_text.h"

namespace ascsim::worker {
namespace {

namespace json = boost::json;
using Words = std::vector<std::string>;

constexpr const char* kCounts[] = {"required", "optional", "dynamic"};

struct FailedBuild {
    int status;
    std::string text;
};

// While it lives, what this process and its children write to stderr is kept.
class KeptErrors {
public:
    KeptErrors() { dup2(file_, STDERR_FILENO); }
    KeptErrors(const KeptErrors&) = delete;
    KeptErrors& operator=(const KeptErrors&) = delete;
    ~KeptErrors() {
        dup2(original_, STDERR_FILENO);
        const std::string rest = take();
        std::fwrite(rest.data(), 1, rest.size(), stderr);
        close(original_);
        close(file_);
    }

    // The text is not printed then.
    std::string take() const {
        std::string text(std::max<off_t>(0, lseek(file_, 0, SEEK_CUR)), '\0');
        text.resize(std::max<ssize_t>(0, pread(file_, text.data(), text.size(), 0)));
        lseek(file_, 0, SEEK_SET);
        return text;
    }

private:
    const int original_ = dup(STDERR_FILENO);
    const int file_ = memfd_create("ascsim-errors", MFD_CLOEXEC);
};

// The compiler's text belongs in Python's exception.
void keep_build_errors() {
    operators::builder() = [build = operators::builder()](const Words& words) {
        const KeptErrors errors;
        try {
            return build(words);
        } catch (const operators::BuildFailure& failure) {
            throw FailedBuild{failure.status, errors.take()};
        }
    };
}

template <typename Work>
json::object reply_or_error(const Work& work) {
    try {
        return work();
    } catch (const FailedBuild& failure) {
        return {{"error", "build"}, {"status", failure.status}, {"text", analysis::valid_utf8(failure.text)}};
    } catch (const operators::TilingFailure& failure) {
        return {{"error", "tiling"}, {"text", analysis::valid_utf8(failure.what())}};
    } catch (const UsageError& error) {
        return {{"error", "usage"}, {"text", analysis::valid_utf8(error.what())}};
    }
}

std::string text_at(const json::object& request, const char* key) {
    return json::value_to<std::string>(request.at(key));
}

json::array describe(const std::vector<operators::Parameter>& parameters) {
    json::array entries;
    for (const operators::Parameter& parameter : parameters) {
        json::array types;
        for (const ge::DataType type : parameter.types) {
            types.emplace_back(operators::name_of(type));
        }
        entries.push_back({{"name", parameter.name},
                           {"count", kCounts[static_cast<std::size_t>(parameter.count)]},
                           {"dtypes", std::move(types)},
                           {"is_read_on_host", parameter.is_read_on_host}});
    }
    return entries;
}

json::object describe(const operators::Operator& op) {
    json::array attributes;
    for (const operators::AttributeParameter& attribute : op.attributes) {
        attributes.push_back(
            {{"name", attribute.name}, {"is_text", std::holds_alternative<std::string>(attribute.value)}});
    }
    return {{"type", op.type},
            {"inputs", describe(op.inputs)},
            {"outputs", describe(op.outputs)},
            {"attributes", std::move(attributes)},
            {"accepts", analysis::valid_utf8(op.accepts())}};
}

json::array describe(const std::vector<operators::Tensors>& groups) {
    json::array entries;
    for (const operators::Tensors& tensors : groups) {
        json::array members;
        for (const operators::Tensor& tensor : tensors) {
            members.push_back(
                {{"dtype", operators::name_of(*tensor.type)}, {"shape", json::value_from(*tensor.shape)}});
        }
        entries.push_back(std::move(members));
    }
    return entries;
}

void give_addresses(std::vector<operators::Tensors>& groups, const json::array& pointers, const Arrays& arrays) {
    for (std::size_t i = 0; i < groups.size(); ++i) {
        for (std::size_t member = 0; member < groups[i].size(); ++member) {
            groups[i][member].address = arrays.address(pointers.at(i).at(member));
        }
    }
}

}  // namespace

json::object describe_project(const json::object& request) {
    keep_build_errors();
    return reply_or_error([&]() -> json::object {
        const std::string folder = text_at(request, "folder");
        const auto options = json::value_to<Words>(request.at("options"));
        const operators::Project project(folder, options);
        // Where there is none, `find` says so.
        const Words types = project.types().empty() ? Words{""} : project.types();
        if (request.at("chooses_platform").as_bool()) {
            if (const std::string platform = operators::default_platform(folder, options, types[0]);
                platform != "atlas-a2") {
                return {{"platform", platform}};
            }
        }
        json::array described;
        for (const std::string& type : types) {
            described.push_back(describe(project.find(type)));
        }
        return {{"operators", std::move(described)}};
    });
}

Projects::Projects() { keep_build_errors(); }

operators::Arguments Projects::arguments_of(const operators::Operator& op, const json::object& request) {
    const auto tensor_of = [&](const json::object& entry) {
        operators::Tensor tensor;
        tensor.type = operators::type_named(text_at(entry, "dtype"));
        if (!tensor.type) {
            throw UsageError(op.type + " is given a tensor of " + text_at(entry, "dtype") + "\n" + op.accepts());
        }
        if (const json::value* shape = entry.if_contains("shape")) {
            tensor.shape = json::value_to<operators::Dimensions>(*shape);
        }
        if (entry.contains("values")) {
            values_.push_back(std::make_unique<std::string>(boost::algorithm::unhex(text_at(entry, "values"))));
            tensor.values = values_.back()->data();
        }
        return tensor;
    };
    operators::Arguments arguments;
    for (const auto& [key, groups] : {std::pair{"inputs", &arguments.inputs}, {"outputs", &arguments.outputs}}) {
        for (const auto& [name, entries] : request.at(key).as_object()) {
            operators::Tensors& tensors = (*groups)[name];
            for (const json::value& entry : entries.as_array()) {
                tensors.push_back(tensor_of(entry.as_object()));
            }
        }
    }
    for (const auto& [name, text] : request.at("attributes").as_object()) {
        arguments.attributes[name] = op.parse_attribute(name, json::value_to<std::string>(text));
    }
    return arguments;
}

json::object Projects::plan(const json::object& request) {
    call_.reset();
    values_.clear();
    return reply_or_error([&]() -> json::object {
        const auto project = loaded_
                                 .try_emplace(text_at(request, "load"), text_at(request, "folder"),
                                              json::value_to<Words>(request.at("options")))
                                 .first;
        const operators::Operator op = project->second.find(text_at(request, "operator"));
        call_.emplace(op, arguments_of(op, request));
        return {{"outputs", describe(call_->outputs)}};
    });
}

json::object Projects::run(const json::object& request, const Arrays& arrays) {
    if (!call_) {
        throw UsageError("an operator is run without a plan");
    }
    give_addresses(call_->inputs, request.at("inputs").as_array(), arrays);
    give_addresses(call_->outputs, request.at("outputs").as_array(), arrays);
    call_->run();
    return {{"type", call_->op().type},
            {"tiling_key", call_->tiling_key()},
            {"blocks", call_->blocks()},
            {"workspace_bytes", call_->workspace_bytes()},
            {"outputs", describe(call_->outputs)}};
}

}  // namespace ascsim::worker
