// The options of a run. They come from `ascsim run`, or from ASCSIM_OPTIONS for a program that runs by itself.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ascsim {

struct OptionSpec {
    const char* name;   // "output,o" gives it a short form too
    const char* value;  // what its value is called; null for a switch
    const char* help;
};

// A namespace-scope object of this class adds the options that a part of the simulation reads.
class OptionRegistration {
public:
    explicit OptionRegistration(const std::vector<OptionSpec>& options) noexcept;
};

const std::vector<OptionSpec>& run_options();

// All calls throw UsageError.
class Options {
public:
    static Options parse(const std::vector<std::string>& arguments, const std::vector<OptionSpec>& known);
    static Options from_environment();
    static std::string help(const std::vector<OptionSpec>& known);

    bool has(const std::string& name) const { return values_.count(name) != 0; }
    std::vector<std::string> all(const std::string& name) const;
    // The last value given.
    std::string text(const std::string& name, const std::string& otherwise = {}) const;
    std::uint64_t number(const std::string& name, std::uint64_t otherwise, std::uint64_t min = 0,
                         std::uint64_t max = UINT64_MAX) const;
    const std::vector<std::string>& positional() const { return positional_; }

    void set(const std::string& name, std::vector<std::string> values) { values_[name] = std::move(values); }
    // The options of a run among these, quoted for ASCSIM_OPTIONS.
    std::string for_environment() const;

private:
    std::map<std::string, std::vector<std::string>> values_;
    std::vector<std::string> positional_;
};

}  // namespace ascsim
