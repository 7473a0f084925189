#include "platforms/device/baseline.h"

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "models/analysis/source_text.h"
#include "models/spec/files.h"
#include "models/spec/text.h"
#include "platforms/device/saved_json.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

constexpr std::uintmax_t kMaxMebibytes = 256;

// Formatting a line does not make its findings new.
std::string without_spaces(std::string text) {
    text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
    return text;
}

// A report may come from another checkout, or from a build that named its sources from another folder.
bool is_same_file(const fs::path& listed, const fs::path& found) {
    std::error_code ignored;
    return listed.filename() == found.filename() &&
           (!fs::exists(listed, ignored) || !fs::exists(found, ignored) || fs::equivalent(listed, found, ignored));
}

json::value parse_report(const fs::path& file) {
    const std::string remedy = "; give the report.json of an earlier run";
    std::error_code error;
    const std::uintmax_t bytes = fs::file_size(file, error);
    if (error) {
        throw UsageError("--baseline: cannot read " + file.string() + ": " + error.message() + remedy);
    }
    if (bytes > kMaxMebibytes << 20U) {
        throw UsageError("--baseline: " + file.string() + " is larger than " + std::to_string(kMaxMebibytes) +
                         " MiB; keep only its \"faults\" and \"known_faults\"");
    }
    std::string text = read_file(file);
    text.erase(0, bom_bytes(text));
    json::value report = parse_saved_json(text, "--baseline: " + file.string(), remedy);
    if (!report.is_object() || !report.get_object().contains("faults")) {
        throw UsageError("--baseline: " + file.string() + " has no list \"faults\"" + remedy);
    }
    if (const json::value* format = report.get_object().if_contains("format"); format != nullptr && *format != 1) {
        throw UsageError("--baseline: " + file.string() + " has \"format\": " + json::serialize(*format).substr(0, 40) +
                         ", and not format 1; make it again with this ascsim");
    }
    return report;
}

}  // namespace

Baseline::Baseline(const std::vector<std::string>& reports) {
    for (const std::string& report : reports) {
        add(report);
    }
}

void Baseline::add(const fs::path& report) {
    std::error_code ignored;
    const fs::path file = fs::is_directory(report, ignored) ? report / "report.json" : report;
    const json::value content = parse_report(file);
    for (const char* key : {"faults", "known_faults"}) {
        const json::value* list = content.get_object().if_contains(key);
        if (list != nullptr && !list->is_array()) {
            throw UsageError("--baseline: in " + file.string() + ", \"" + key + "\" is not a list");
        }
        for (std::size_t i = 0; list != nullptr && i < list->get_array().size(); ++i) {
            const json::object* finding = list->get_array()[i].if_object();
            const auto text = [&](const char* name) {
                const json::value* value = finding != nullptr ? finding->if_contains(name) : nullptr;
                if (value == nullptr || !value->is_string()) {
                    throw UsageError("--baseline: in " + file.string() + ", entry " + std::to_string(i + 1) + " of \"" +
                                     key + "\" has no text \"" + name + "\"; each needs rule, file and excerpt");
                }
                return std::string(value->get_string());
            };
            const std::string rule = lower_case(text("rule"));
            const Entry entry{text("file"), finding->contains("severity") && lower_case(text("severity")) == "warning"};
            entries_.emplace(std::pair(rule, without_spaces(text("excerpt"))), entry);
        }
    }
}

bool Baseline::lists(const isa::Fault& fault) const {
    const fs::path file = analysis::valid_utf8(isa::source_line(fault.issuer.source).file);
    const auto [first, end] =
        entries_.equal_range({name_of(fault.rule), without_spaces(analysis::excerpt_of(fault.issuer.source))});
    return std::any_of(first, end, [&](const auto& entry) {
        return (!entry.second.only_warning || fault.severity == isa::Severity::Warning) &&
               is_same_file(entry.second.file, file);
    });
}

}  // namespace ascsim
