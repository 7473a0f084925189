// A loaded plug-in, and the pins of one instance of its module.
#pragma once

#include <cstring>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "models/cosim/plugin/interface.h"

namespace ascsim::cosim {

// A pin that the module lacks reads as zero and ignores writes.
class Pin {
public:
    Pin() = default;
    explicit Pin(const PluginPin& pin)
        : name_(pin.name), data_(static_cast<std::uint8_t*>(pin.data)), bits_(pin.bits) {}

    bool present() const { return bits_ != 0; }
    const char* name() const { return name_; }
    unsigned bits() const { return bits_; }
    unsigned bytes() const { return (bits_ + 7) / 8; }
    std::uint8_t* data() const { return data_; }

    // For pins of one bit, which must be present.
    bool high() const { return *data_ != 0; }
    void drive(bool level) const { *data_ = level ? 1 : 0; }

    // For pins of up to 64 bits.
    std::uint64_t value() const {
        std::uint64_t value = 0;
        if (bits_ > 32) {
            std::memcpy(&value, data_, 8);
        } else if (bits_ > 16) {
            std::memcpy(&value, data_, 4);
        } else if (present()) {
            value = data_[0] | (bits_ > 8 ? unsigned{data_[1]} << 8U : 0U);
        }
        return value;
    }
    void set(std::uint64_t value) const {
        if (present()) {
            std::memcpy(data_, &value, bytes());
        }
    }

private:
    const char* name_ = "";
    std::uint8_t* data_ = nullptr;
    unsigned bits_ = 0;
};

class Plugin {
public:
    // Throws UsageError. The library stays loaded for the life of the process.
    explicit Plugin(std::filesystem::path path);
    // A module that is linked into the program.
    Plugin(std::filesystem::path name, const PluginInterface& calls) : path_(std::move(name)), calls_(&calls) {}

    const std::filesystem::path& path() const { return path_; }
    const PluginInterface& calls() const { return *calls_; }

private:
    std::filesystem::path path_;
    const PluginInterface* calls_ = nullptr;
};

class Module {
public:
    enum class Need { Required, Optional };

    // `waveform` may be empty.
    Module(const Plugin& plugin, const std::vector<std::string>& arguments, const std::filesystem::path& waveform);
    ~Module() { calls_.destroy(instance_); }
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    // Directions are the module's. These throw UsageError for a pin that is missing or has the wrong shape.
    Pin input(const std::string& name, unsigned min_bits = 1, unsigned max_bits = 1, Need need = Need::Required) {
        return claim(name, false, min_bits, max_bits, need);
    }
    Pin output(const std::string& name, unsigned min_bits = 1, unsigned max_bits = 1, Need need = Need::Required) {
        return claim(name, true, min_bits, max_bits, need);
    }
    // A data bus: a power of two of bytes.
    Pin bus(const std::string& name, bool is_output, unsigned max_bits);
    // The part before `suffix` of each pin whose name ends so, and that nothing has claimed.
    std::vector<std::string> prefixes_of(const std::string& suffix) const;
    [[noreturn]] void refuse(const std::string& problem) const;

    bool evaluate(std::uint64_t time) const { return calls_.evaluate(instance_, time); }
    void dump(std::uint64_t time) const { calls_.dump(instance_, time); }

private:
    Pin claim(const std::string& name, bool is_output, unsigned min_bits, unsigned max_bits, Need need);

    const Plugin& plugin_;
    const PluginInterface& calls_;
    void* instance_;
    std::map<std::string, PluginPin> unclaimed_;
};

}  // namespace ascsim::cosim
