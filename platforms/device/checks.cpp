// The options that choose which findings count.
#include <charconv>

#include "models/spec/text.h"
#include "platforms/device/extension.h"

namespace ascsim {
namespace {

const OptionRegistration kOptions{{
    {"no-check", nullptr, "turn the checker off; what cannot run at all is still refused"},
    {"silence", "RULE[:FILE][:LINE]", "do not report this rule, or not at this place"},
}};

isa::FaultLog::Silence parse_silence(const std::string& text) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    std::vector<std::string> names;
    for (std::size_t i = 0; i < index_of(isa::Rule::Count); ++i) {
        names.emplace_back(name_of(static_cast<isa::Rule>(i)));
    }
    const auto name = std::find(names.begin(), names.end(), lower_case(text.substr(0, colon)));
    if (name == names.end()) {
        throw UsageError("--silence " + text + ": there is no such rule; did you mean " +
                         nearest(text.substr(0, colon), names) + "?");
    }
    isa::FaultLog::Silence silence{static_cast<isa::Rule>(name - names.begin()),
                                   text.substr(std::min(colon + 1, text.size()))};
    const std::size_t last = text.rfind(':');
    const char* end = text.data() + text.size();
    std::uint32_t line = 0;
    if (last != std::string::npos && std::from_chars(text.data() + last + 1, end, line).ptr == end) {
        silence.line = line;
        silence.file = last == colon ? "" : text.substr(colon + 1, last - colon - 1);
    }
    return silence;
}

std::unique_ptr<Extension> start(const RunContext& context) {
    for (const std::string& text : context.options.all("silence")) {
        context.environment.faults.silences.push_back(parse_silence(text));
    }
    return nullptr;
}

const ExtensionRegistration kRegistration{10, start};

}  // namespace
}  // namespace ascsim
