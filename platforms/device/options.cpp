#include "platforms/device/options.h"

#include <boost/program_options.hpp>
#include <charconv>
#include <cstdlib>
#include <sstream>

#include "models/spec/text.h"

namespace ascsim {
namespace {

namespace po = boost::program_options;

std::vector<OptionSpec>& registry() {
    static std::vector<OptionSpec> options;
    return options;
}

std::string long_name(const OptionSpec& option) {
    const std::string name = option.name;
    return name.substr(0, name.find(','));
}

po::options_description describe(const std::vector<OptionSpec>& known) {
    po::options_description description("Options", 110);
    for (const OptionSpec& option : known) {
        if (option.value == nullptr) {
            description.add_options()(option.name, option.help);
        } else {
            description.add_options()(option.name, po::value<std::string>()->value_name(option.value), option.help);
        }
    }
    return description;
}

std::string quoted(const std::string& word) {
    std::string text = "\"";
    for (const char letter : word) {
        text += letter == '\n'                                      ? "\\n"
                : letter == '"' || letter == '\'' || letter == '\\' ? std::string{'\\', letter}
                                                                    : std::string{letter};
    }
    return text + "\"";
}

}  // namespace

OptionRegistration::OptionRegistration(const std::vector<OptionSpec>& options) noexcept {
    registry().insert(registry().end(), options.begin(), options.end());
}

const std::vector<OptionSpec>& run_options() { return registry(); }

Options Options::parse(const std::vector<std::string>& arguments, const std::vector<OptionSpec>& known) {
    Options options;
    try {
        const po::options_description description = describe(known);
        const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
        for (const po::option& option :
             po::command_line_parser(arguments).options(description).style(style).run().options) {
            auto& values = option.string_key.empty() ? options.positional_ : options.values_[option.string_key];
            values.insert(values.end(), option.value.begin(), option.value.end());
        }
    } catch (const po::unknown_option& error) {
        std::vector<std::string> names;
        for (const OptionSpec& option : known) {
            names.push_back("--" + long_name(option));
        }
        const std::string given = error.get_option_name();
        throw UsageError("unknown option " + given + "; did you mean " +
                         nearest(given.substr(0, given.find('=')), names) + "?");
    } catch (const po::error& error) {
        throw UsageError(std::string(error.what()) + "; see --help");
    }
    return options;
}

Options Options::from_environment() {
    const char* text = std::getenv("ASCSIM_OPTIONS");
    try {
        Options options = parse(po::split_unix(text == nullptr ? "" : text), run_options());
        if (!options.positional_.empty()) {
            throw UsageError("\"" + options.positional_.front() + "\" is not an option; quote a value that has spaces");
        }
        return options;
    } catch (const std::exception& error) {
        throw UsageError(std::string("ASCSIM_OPTIONS: ") + error.what());
    }
}

std::string Options::help(const std::vector<OptionSpec>& known) {
    std::ostringstream text;
    text << describe(known);
    return text.str();
}

std::vector<std::string> Options::all(const std::string& name) const {
    return has(name) ? values_.at(name) : std::vector<std::string>{};
}

std::string Options::text(const std::string& name, const std::string& otherwise) const {
    const std::vector<std::string> values = all(name);
    return values.empty() ? otherwise : values.back();
}

std::uint64_t Options::number(const std::string& name, std::uint64_t otherwise, std::uint64_t min,
                              std::uint64_t max) const {
    if (!has(name)) {
        return otherwise;
    }
    const std::string digits = text(name);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error != std::errc() || end != digits.data() + digits.size() || value < min || value > max) {
        throw UsageError("--" + name + " " + digits + ": write a whole number " +
                         (max == UINT64_MAX ? "of at least " + std::to_string(min)
                                            : "from " + std::to_string(min) + " to " + std::to_string(max)));
    }
    return value;
}

std::string Options::for_environment() const {
    std::vector<std::string> words;
    for (const OptionSpec& option : run_options()) {
        const std::string name = long_name(option);
        if (option.value == nullptr && has(name)) {
            words.push_back("--" + name);
        }
        for (const std::string& value : all(name)) {
            words.push_back(quoted(std::string("--").append(name).append("=").append(value)));
        }
    }
    return join(words, " ");
}

}  // namespace ascsim
