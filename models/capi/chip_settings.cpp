#include "models/capi/chip_settings.h"

#include <algorithm>
#include <charconv>

#include "models/spec/keys.h"
#include "models/spec/text.h"

namespace ascsim::capi {
namespace {

// Stores the text in the key's field, and tells whether it is a value of that key.
struct Assign {
    const Key& key;
    const std::string& text;

    template <typename Number>
    bool number(Number* field) const {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), *field);
        const auto value = static_cast<double>(*field);
        return error == std::errc() && end == text.data() + text.size() && value >= key.min && value <= key.max;
    }
    template <typename Choice>
    bool choice(Choice* field, Choice last) const {
        for (std::size_t i = 0; i <= index_of(last); ++i) {
            *field = static_cast<Choice>(i);
            if (lower_case(key.text()) == lower_case(text)) {
                return true;
            }
        }
        return false;
    }

    bool operator()(std::uint64_t* field) const { return number(field); }
    bool operator()(double* field) const { return number(field); }
    bool operator()(bool* field) const { return choice(field, true); }
    bool operator()(Space* field) const { return choice(field, Space::None); }
    bool operator()(Pipe* field) const { return choice(field, Pipe::None); }
    bool operator()(std::string* field) const {
        *field = text;
        return true;
    }
};

}  // namespace

std::vector<std::string> settings_of(ChipSpec spec) {
    ChipSpec plain;
    const std::vector<Key> defaults = keys_of(plain);
    const std::vector<Key> keys = keys_of(spec);
    std::vector<std::string> settings;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (!keys[i].timing && keys[i].text() != defaults[i].text()) {
            settings.push_back(keys[i].name + "=" + keys[i].text());
        }
    }
    return settings;
}

ChipSpec chip_from(const std::string& name, const std::vector<std::string>& settings) {
    ChipSpec spec;
    spec.name = name;
    const std::vector<Key> keys = keys_of(spec);
    for (const std::string& setting : settings) {
        const std::size_t equals = setting.find('=');
        const auto key = std::find_if(keys.begin(), keys.end(),
                                      [&](const Key& known) { return setting.compare(0, equals, known.name) == 0; });
        if (equals == std::string::npos || key == keys.end() ||
            !std::visit(Assign{*key, setting.substr(equals + 1)}, key->field)) {
            throw UsageError("\"" + setting + "\" is not a platform KEY=VALUE; `ascsim platforms atlas-a2` lists the " +
                             "keys, and sizes are plain numbers here");
        }
    }
    return spec;
}

}  // namespace ascsim::capi
