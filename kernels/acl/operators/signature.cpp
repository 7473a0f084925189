#include "kernels/acl/operators/signature.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iomanip>

#include "kernels/acl/operators/registry.h"
#include "models/spec/text.h"

namespace ascsim::operators {
namespace {

constexpr std::size_t kMaxCombinations = 4096;
constexpr std::size_t kMaxListed = 24;
constexpr const char* kAttributeKinds[] = {
    "true or false",           "an integer",         "a number",          "text",
    "a list of true or false", "a list of integers", "a list of numbers", "a list of lists of integers"};

std::vector<const ops::OpParamDef*> definitions_of(const Operator& op) {
    std::vector<const ops::OpParamDef*> all;
    for (const auto* list : {&op.registered->definition.defined_inputs, &op.registered->definition.defined_outputs}) {
        for (const ops::OpParamDef& definition : *list) {
            all.push_back(&definition);
        }
    }
    return all;
}

std::size_t count_columns(const std::vector<const ops::OpParamDef*>& definitions) {
    std::size_t columns = 1;
    for (const ops::OpParamDef* definition : definitions) {
        columns = std::max(columns, definition->types_combine_freely ? 1 : definition->types.size());
        columns = std::max(columns, definition->formats_combine_freely ? 1 : definition->formats.size());
    }
    return columns;
}

template <typename T>
std::vector<T> choices(const std::vector<T>& list, bool combine_freely, std::size_t column) {
    return combine_freely || list.empty() ? list : std::vector{list[std::min(column, list.size() - 1)]};
}

bool is_plain(ge::Format format) {
    return format == ge::FORMAT_ND || format == ge::FORMAT_NCHW || format == ge::FORMAT_NHWC ||
           format == ge::FORMAT_DHWCN || format == ge::FORMAT_NCDHW || format == ge::FORMAT_NCL;
}

class Matcher {
public:
    Matcher(const Operator& op, std::vector<Tensors> given)
        : op_(op), definitions_(definitions_of(op)), given_(std::move(given)) {}

    std::vector<Combination> run() {
        for (std::size_t column = 0, columns = count_columns(definitions_); column < columns; ++column) {
            extend({column}, 0);
        }
        std::stable_sort(found_.begin(), found_.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
        std::vector<Combination> combinations;
        for (const auto& [distance, combination] : found_) {
            combinations.push_back(combination);
        }
        return combinations;
    }

    // The parameter at which the longest match ended.
    std::size_t misfit() const { return misfit_; }

private:
    // `distance` counts the formats that are not exactly those asked for, or ND where none was.
    void extend(const Combination& start, unsigned distance) {
        const std::size_t at = start.types.size();
        if (at == definitions_.size()) {
            found_.emplace_back(distance, start);
            return;
        }
        misfit_ = std::max(misfit_, at);
        const ops::OpParamDef& definition = *definitions_[at];
        const Tensor tensor = given_[at].empty() ? Tensor{} : given_[at][0];
        const std::optional<ge::Format> format = format_for(definition, tensor, start);
        const std::optional<std::size_t> source = input_named(op_, definition.type_source);
        for (const ge::DataType type : source
                                           ? std::vector{start.types[*source]}
                                           : choices(definition.types, definition.types_combine_freely, start.column)) {
            if (format && tensor.type.value_or(type) == type && found_.size() < kMaxCombinations) {
                Combination longer = start;
                longer.types.push_back(type);
                longer.formats.push_back(*format);
                const std::size_t before = found_.size();
                extend(longer, distance + (*format == tensor.format.value_or(ge::FORMAT_ND) ? 0 : 1));
                // Nothing depends on the type of an absent tensor, unless another follows it.
                if (given_[at].empty() && (found_.size() != before || !is_followed(definition))) {
                    break;
                }
            }
        }
    }

    bool is_followed(const ops::OpParamDef& input) const {
        return std::any_of(definitions_.begin(), definitions_.end(),
                           [&](const ops::OpParamDef* other) { return other->type_source == input.name; });
    }

    std::optional<ge::Format> format_for(const ops::OpParamDef& definition, const Tensor& tensor,
                                         const Combination& start) const {
        const std::optional<std::size_t> source = input_named(op_, definition.format_source);
        std::vector<ge::Format> formats =
            source ? std::vector{start.formats[*source]}
                   : choices(definition.formats, definition.formats_combine_freely, start.column);
        formats.resize(std::max<std::size_t>(formats.size(), 1), ge::FORMAT_ND);
        const ge::Format wanted = tensor.format.value_or(ge::FORMAT_ND);
        const bool is_strict = op_.registered->definition.defined_format_match == ops::FormatCheckOption::STRICT;
        auto found = std::find(formats.begin(), formats.end(), wanted);
        if (found == formats.end() && (!tensor.format || (!is_strict && is_plain(wanted)))) {
            found = tensor.format ? std::find_if(formats.begin(), formats.end(), is_plain) : formats.begin();
        }
        return found != formats.end() ? std::optional(*found) : std::nullopt;
    }

    const Operator& op_;
    const std::vector<const ops::OpParamDef*> definitions_;
    const std::vector<Tensors> given_;
    std::vector<std::pair<unsigned, Combination>> found_;
    std::size_t misfit_ = 0;
};

std::vector<Tensors> in_order(const Operator& op, const std::vector<Parameter>& parameters,
                              const std::map<std::string, Tensors>& given, const char* kind) {
    std::vector<Tensors> all;
    std::set<std::string> names;
    for (const Parameter& parameter : parameters) {
        names.insert(parameter.name);
        const Tensors& tensors =
            all.emplace_back(given.count(parameter.name) != 0 ? given.at(parameter.name) : Tensors{});
        if (tensors.size() > 1 && parameter.count != Parameter::Count::Dynamic) {
            refuse(op, fmt::format("{} takes one tensor as {}, but has been given {}", op.type, parameter.name,
                                   tensors.size()));
        }
        for (const Tensor& tensor : tensors) {
            if (tensor.type != tensors[0].type) {
                refuse(op, fmt::format("the tensors of {} differ in type; give them all the same", parameter.name));
            }
            if (tensor.shape && tensor.shape->size() > gert::Shape::kMaxDimNum) {
                refuse(op,
                       fmt::format("{} has {} dimensions, and the limit is 25", parameter.name, tensor.shape->size()));
            }
        }
    }
    for (const auto& [name, tensors] : given) {
        if (names.count(name) == 0) {
            refuse(op, fmt::format("{} has no {} {}", op.type, kind, name));
        }
    }
    return all;
}

std::string describe_column(const std::vector<const ops::OpParamDef*>& definitions, std::size_t column) {
    std::vector<std::string> parts;
    for (const ops::OpParamDef* definition : definitions) {
        std::vector<std::string> types;
        for (const ge::DataType type : choices(definition->types, definition->types_combine_freely, column)) {
            types.push_back(name_of(type));
        }
        std::vector<std::string> formats;
        for (const ge::Format format : choices(definition->formats, definition->formats_combine_freely, column)) {
            formats.emplace_back(ge::GetFormatName(format));
        }
        const std::string format = join(formats, "|");
        parts.push_back(definition->name + "=" +
                        (definition->type_source.empty() ? join(types, "|") : "(as " + definition->type_source + ")") +
                        (format.empty() || format == "ND" ? "" : "@" + format));
    }
    return join(parts, " ");
}

std::string describe_parameters(const std::vector<Parameter>& parameters) {
    std::vector<std::string> names;
    for (const Parameter& parameter : parameters) {
        names.push_back(parameter.name +
                        (parameter.count == Parameter::Count::Optional  ? " (optional)"
                         : parameter.count == Parameter::Count::Dynamic ? " (a list)"
                                                                        : "") +
                        (parameter.is_read_on_host ? " (its values are read on the host)" : ""));
    }
    return join(names, ", ");
}

template <typename T>
bool fill(T& into, const Literal& literal, std::size_t index = 0) {
    const ge::DataType type = std::is_same_v<T, bool>    ? ge::DT_BOOL
                              : std::is_same_v<T, float> ? ge::DT_FLOAT
                                                         : ge::DT_INT64;
    return store(&into, type, 0, literal.values[index]);
}

template <typename T>
bool fill_list(std::vector<T>& into, const Literal& literal, std::size_t first, std::size_t count) {
    into.clear();
    for (T value{}; into.size() < count && fill(value, literal, first + into.size());) {
        into.push_back(value);
    }
    return into.size() == count;
}

template <typename T>
bool assign(T& into, const Literal& literal) {
    return literal.shape == Dimensions{} && fill(into, literal);
}

template <typename T>
bool assign(std::vector<T>& into, const Literal& literal) {
    return literal.row_lengths.empty() && fill_list(into, literal, 0, literal.values.size());
}

bool assign(std::vector<Dimensions>& into, const Literal& literal) {
    into.clear();
    std::size_t first = 0;
    for (const std::size_t length : literal.row_lengths) {
        if (!fill_list(into.emplace_back(), literal, first, length)) {
            return false;
        }
        first += length;
    }
    return first == literal.values.size();
}

bool assign(std::string& /*into*/, const Literal& /*literal*/) { return false; }

}  // namespace

void refuse(const Operator& op, const std::string& problem) { throw UsageError(problem + "\n" + op.accepts()); }

std::optional<std::size_t> input_named(const Operator& op, const std::string& name) {
    const auto found =
        std::find_if(op.inputs.begin(), op.inputs.end(), [&](const Parameter& input) { return input.name == name; });
    return found != op.inputs.end() ? std::optional<std::size_t>(found - op.inputs.begin()) : std::nullopt;
}

std::vector<Tensors> inputs_of(const Operator& op, const Arguments& arguments) {
    std::vector<Tensors> inputs = in_order(op, op.inputs, arguments.inputs, "input");
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const bool is_empty_list =
            op.inputs[i].count == Parameter::Count::Dynamic && arguments.inputs.count(op.inputs[i].name) != 0;
        if (inputs[i].empty() && op.inputs[i].count != Parameter::Count::Optional && !is_empty_list) {
            refuse(op, op.type + " needs the input " + op.inputs[i].name);
        }
        if (std::any_of(inputs[i].begin(), inputs[i].end(), [](const Tensor& tensor) { return !tensor.shape; })) {
            refuse(op, "the input " + op.inputs[i].name + " needs a shape");
        }
    }
    return inputs;
}

std::vector<Tensors> outputs_of(const Operator& op, const Arguments& arguments) {
    return in_order(op, op.outputs, arguments.outputs, "output");
}

std::vector<Combination> combinations_for(const Operator& op, const std::vector<Tensors>& inputs,
                                          const std::vector<Tensors>& outputs) {
    std::vector<Tensors> given = inputs;
    given.insert(given.end(), outputs.begin(), outputs.end());
    Matcher matcher(op, given);
    std::vector<Combination> found = matcher.run();
    if (found.empty()) {
        std::vector<std::string> stated;
        for (std::size_t i = 0; i <= matcher.misfit(); ++i) {
            if (const Tensor tensor = given[i].empty() ? Tensor{} : given[i][0]; tensor.type || i == matcher.misfit()) {
                stated.push_back(definitions_of(op)[i]->name + "=" + (tensor.type ? name_of(*tensor.type) : "") +
                                 (tensor.format.value_or(ge::FORMAT_ND) == ge::FORMAT_ND
                                      ? ""
                                      : std::string("@") + ge::GetFormatName(*tensor.format)));
            }
        }
        const std::string last = stated.back();
        stated.pop_back();
        refuse(op, op.type + " does not take " + last + (stated.empty() ? "" : " with " + join(stated, " ")));
    }
    return found;
}

void settle_input_types(const Operator& op, Arguments& arguments) {
    const Combination best = combinations_for(op, inputs_of(op, arguments), outputs_of(op, arguments))[0];
    for (auto& [name, tensors] : arguments.inputs) {
        for (Tensor& tensor : tensors) {
            tensor.type = best.types[*input_named(op, name)];
        }
    }
}

std::string Operator::accepts() const {
    std::string text = type + " accepts:";
    text += inputs.empty() ? "" : "\n  inputs: " + describe_parameters(inputs);
    for (const AttributeParameter& attribute : attributes) {
        const std::string initial =
            std::visit([](const auto& value) { return fmt::format("{}", value); }, attribute.value);
        text += fmt::format("\n  attribute {}: {}{}", attribute.name, kAttributeKinds[attribute.value.index()],
                            attribute.is_required ? "" : " (default: " + initial + ")");
    }
    text += "\n  outputs: " + describe_parameters(outputs) + "\n  types:";
    const std::vector<const ops::OpParamDef*> definitions = definitions_of(*this);
    std::set<std::string> seen;
    for (std::size_t column = 0, columns = count_columns(definitions); column < columns; ++column) {
        const std::string line = describe_column(definitions, column);
        text += seen.insert(line).second && seen.size() <= kMaxListed ? "\n    " + line : "";
    }
    return seen.size() <= kMaxListed ? text : fmt::format("{}\n    and {} more", text, seen.size() - kMaxListed);
}

Attribute Operator::parse_attribute(const std::string& name, const std::string& text) const {
    const auto found = std::find_if(attributes.begin(), attributes.end(),
                                    [&](const AttributeParameter& attribute) { return attribute.name == name; });
    if (found == attributes.end()) {
        refuse(*this, type + " has no attribute " + name);
    }
    Attribute value = found->value;
    if (std::holds_alternative<std::string>(value)) {
        std::string plain = text;
        if (text.size() > 1 && text.front() == '"' && text.back() == '"') {
            std::istringstream(text) >> std::quoted(plain);
        }
        return plain;
    }
    const std::optional<Literal> literal = read_literal(text);
    if (!literal || !std::visit([&](auto& held) { return assign(held, *literal); }, value)) {
        refuse(*this, fmt::format("{}={}: write {}", name, text, kAttributeKinds[value.index()]));
    }
    return value;
}

}  // namespace ascsim::operators
