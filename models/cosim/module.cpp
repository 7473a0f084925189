#include "models/cosim/module.h"

#include <dlfcn.h>

#include "models/capi/command_format.h"
#include "models/spec/text.h"

namespace ascsim::cosim {

Plugin::Plugin(std::filesystem::path path) : path_(std::move(path)) {
    const std::string remedy = "; build it with ascsim_add_rtl_unit() against this ascsim";
    void* library = dlopen(std::filesystem::absolute(path_).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        throw UsageError(std::string("cannot load the RTL plug-in ") + dlerror() + remedy);
    }
    const auto entry = reinterpret_cast<decltype(&ascsim_rtl_plugin)>(dlsym(library, "ascsim_rtl_plugin"));
    if (entry == nullptr) {
        throw UsageError(path_.string() + " is not an RTL plug-in" + remedy);
    }
    calls_ = entry();
    if (calls_->version != kPluginVersion || calls_->format_fingerprint != capi::format_fingerprint()) {
        throw UsageError(path_.string() + " was built for another version of the plug-in interface or command format" +
                         remedy);
    }
}

Module::Module(const Plugin& plugin, const std::vector<std::string>& arguments, const std::filesystem::path& waveform)
    : plugin_(plugin), calls_(plugin.calls()) {
    std::vector<const char*> words{calls_.module};
    for (const std::string& argument : arguments) {
        words.push_back(argument.c_str());
    }
    instance_ =
        calls_.create(static_cast<int>(words.size()), words.data(), waveform.empty() ? nullptr : waveform.c_str());
    std::size_t count = 0;
    const PluginPin* pins = calls_.pins(instance_, &count);
    for (std::size_t i = 0; i < count; ++i) {
        unclaimed_.emplace(pins[i].name, pins[i]);
        if (!pins[i].is_output) {
            std::memset(pins[i].data, 0, Pin(pins[i]).bytes());
        }
    }
}

void Module::refuse(const std::string& problem) const {
    throw UsageError(plugin_.path().string() + ": module " + calls_.module + " " + problem +
                     "; docs/cosimulation.md lists the pins");
}

Pin Module::claim(const std::string& name, bool is_output, unsigned min_bits, unsigned max_bits, Need need) {
    const auto entry = unclaimed_.extract(name);
    if (entry.empty() && need == Need::Optional) {
        return {};
    }
    if (entry.empty() || entry.mapped().is_output != is_output || entry.mapped().bits < min_bits ||
        entry.mapped().bits > max_bits) {
        const std::string found = entry.empty()
                                      ? "has none"
                                      : std::string("it is an ") + (entry.mapped().is_output ? "output" : "input") +
                                            " of " + std::to_string(entry.mapped().bits);
        refuse(std::string("needs an ") + (is_output ? "output " : "input ") + name + " of " +
               std::to_string(min_bits) + (max_bits != min_bits ? " to " + std::to_string(max_bits) : "") +
               (max_bits == 1 ? " bit" : " bits") + ", but " + found);
    }
    return Pin(entry.mapped());
}

Pin Module::bus(const std::string& name, bool is_output, unsigned max_bits) {
    const Pin pin = claim(name, is_output, 8, max_bits, Need::Required);
    if ((pin.bits() & (pin.bits() - 1)) != 0) {
        refuse("has " + std::to_string(pin.bits()) + " bits in " + name + ", which is not a power of two");
    }
    return pin;
}

std::vector<std::string> Module::prefixes_of(const std::string& suffix) const {
    std::vector<std::string> prefixes;
    for (const auto& [name, pin] : unclaimed_) {
        if (name.size() >= suffix.size() && name.compare(name.size() - suffix.size(), suffix.size(), suffix) == 0) {
            prefixes.push_back(name.substr(0, name.size() - suffix.size()));
        }
    }
    return prefixes;
}

}  // namespace ascsim::cosim
