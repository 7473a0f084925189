#include "kernels/python/worker/exports.h"

#include <dlfcn.h>

#include <algorithm>
#include <boost/json/value.hpp>

#include "models/spec/text.h"

namespace ascsim::worker {
namespace {

namespace json = boost::json;

constexpr const char* kKinds[] = {"number", "pointer", "array", "struct", "opaque"};

std::string spelling_in(const std::string& text) {
    const std::string start = "[T = ";
    const std::size_t at = text.find(start);
    return at == std::string::npos ? text : text.substr(at + start.size(), text.size() - at - start.size() - 1);
}

// With its last "::". A name needs no anonymous namespace.
std::string namespace_of(const port::Export& entry) {
    const std::string anonymous = "(anonymous namespace)::";
    std::string scope = spelling_in(entry.scope);
    for (std::size_t at = scope.find(anonymous); at != std::string::npos; at = scope.find(anonymous)) {
        scope.erase(at, anonymous.size());
    }
    return scope.substr(0, scope.rfind(':') + 1);
}

class Tree final : public port::ValueVisitor {
public:
    void open(const port::ExportedValue& value) override {
        json::object& node = open_.emplace_back();
        node["kind"] = kKinds[static_cast<std::size_t>(value.kind)];
        node["name"] = value.name;
        node["type"] = value.number != DataType::None ? name_of(value.number) : spelling_in(value.type);
        node["offset"] = value.offset;
        node["bytes"] = value.bytes;
        node["const"] = value.is_const;
        node["parts"].emplace_array();
    }
    void close() override {
        json::object node = std::move(open_.back());
        open_.pop_back();
        (open_.empty() ? roots : open_.back()["parts"].as_array()).push_back(std::move(node));
    }

    json::array roots;

private:
    std::vector<json::object> open_;
};

}  // namespace

// Libraries stay loaded: traces and faults refer to their source lines until the process ends.
void* symbol_of(const std::string& library, const char* name) {
    void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* symbol = handle == nullptr ? nullptr : dlsym(handle, name);
    if (symbol == nullptr) {
        throw UsageError(std::string("cannot load the kernel: ") + dlerror());
    }
    return symbol;
}

std::vector<const port::Export*> exports_of(const std::string& library) {
    std::vector<const port::Export*> exports;
    const port::Export* last = *static_cast<const port::Export**>(symbol_of(library, "ascsim_exports"));
    for (const port::Export* entry = last; entry != nullptr; entry = entry->previous) {
        exports.push_back(entry);
    }
    std::reverse(exports.begin(), exports.end());
    return exports;
}

json::array describe(const std::vector<const port::Export*>& exports) {
    json::array entries;
    for (const port::Export* kernel : exports) {
        json::object entry;
        entry["name"] = namespace_of(*kernel) + kernel->name;
        entry["parameter_names"] = kernel->parameter_names;
        if (kernel->template_parameters != nullptr) {
            entry["template_parameters"] = kernel->template_parameters;
        } else {
            Tree tree;
            kernel->describe(tree);
            entry["parameters"] = std::move(tree.roots);
        }
        entries.push_back(std::move(entry));
    }
    return entries;
}

}  // namespace ascsim::worker
