#include "models/output/report.h"

#include <fmt/format.h>
#include <unistd.h>

#include <boost/json/array.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <cstring>
#include <fstream>

#include "models/isa/observer.h"
#include "models/spec/text.h"

namespace ascsim::output {
namespace {

namespace json = boost::json;

constexpr int kReportFormat = 1;

const char* name_of(isa::Severity severity) { return severity == isa::Severity::Error ? "error" : "warning"; }

std::string format_line(isa::SourceId source, const char* kind, const std::string& text) {
    const std::string excerpt = analysis::excerpt_of(source);
    return fmt::format("{}: {}: {}\n{}", analysis::place_of(source), kind, text,
                       excerpt.empty() ? "" : fmt::format("    | {}\n", excerpt));
}

std::string format_issuer(const isa::Issuer& issuer, const ChipSpec& spec) {
    if (issuer.core == isa::kHost) {
        return "on the host";
    }
    return fmt::format("on block {} ({}){}", issuer.block, spec.core_name(issuer.core),
                       issuer.serial != 0 ? fmt::format(", instruction {}", issuer.serial) : "");
}

std::string format_fault(const isa::Fault& fault, const ChipSpec& spec) {
    std::string text = format_line(fault.issuer.source, name_of(fault.severity),
                                   fmt::format("{} [{}]", fault.message, name_of(fault.rule)));
    for (const isa::Fault::Note& note : fault.related) {
        text += format_line(note.source, "note", note.message);
    }
    return text + fmt::format("{0}: note: {1}{2}\n{0}: note: {3}\n", analysis::place_of(fault.issuer.source),
                              format_issuer(fault.issuer, spec),
                              fault.count > 1 ? fmt::format("; {} times in all", fault.count) : "", fault.fix);
}

}  // namespace

json::object start_report(const std::string& platform) {
    return {{"format", kReportFormat},
            {"platform", analysis::valid_utf8(platform)},
            {"launches", json::array()},
            {"faults", json::array()}};
}

void add_faults(json::object& report, const isa::FaultLog& log, const ChipSpec& spec) {
    const auto located = [](isa::SourceId source, const std::string& message) {
        const isa::SourceLine& line = isa::source_line(source);
        return json::object{{"file", analysis::valid_utf8(line.file)},
                            {"line", line.line},
                            {"message", analysis::valid_utf8(message)},
                            {"excerpt", analysis::excerpt_of(source)}};
    };
    const auto add = [&](json::array& list, const isa::Fault& fault) {
        json::object entry = located(fault.issuer.source, fault.message);
        entry.insert({{"rule", name_of(fault.rule)},
                      {"severity", name_of(fault.severity)},
                      {"fix", analysis::valid_utf8(fault.fix)},
                      {"block", fault.issuer.block},
                      {"core", fault.issuer.core == isa::kHost ? "host" : spec.core_name(fault.issuer.core)},
                      {"serial", fault.issuer.serial},
                      {"count", fault.count},
                      {"text", analysis::valid_utf8(format_fault(fault, spec))}});
        json::array& related = entry["related"].emplace_array();
        for (const isa::Fault::Note& note : fault.related) {
            related.push_back(located(note.source, note.message));
        }
        list.push_back(std::move(entry));
    };
    for (const isa::Fault& fault : log.faults()) {
        add(report["faults"].as_array(), fault);
    }
    if (log.baseline) {
        json::array& known = report["known_faults"].emplace_array();
        for (const isa::Fault& fault : log.known_faults()) {
            add(known, fault);
        }
    }
}

void write_report(const json::object& report, const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / "report.json";
    const std::filesystem::path partial = folder / fmt::format("report.json.{}.partial", getpid());
    std::ofstream out(partial);
    out << json::serialize(report) << '\n';
    out.close();
    std::error_code error(out ? 0 : errno, std::generic_category());
    if (out) {
        std::filesystem::rename(partial, file, error);
    }
    if (!out || error) {
        std::error_code ignored;
        std::filesystem::remove(partial, ignored);
        throw UsageError("cannot write " + file.string() + ": " + error.message() +
                         "; free some space, or choose another folder with -o");
    }
}

void print_faults(const isa::FaultLog& log, const ChipSpec& spec) {
    for (const isa::Fault& fault : log.faults()) {
        std::fputs(format_fault(fault, spec).c_str(), stderr);
    }
    if (const std::size_t known = log.known_faults().size(); known != 0) {
        std::fprintf(stderr, "ascsim: %zu known finding%s from the baseline\n", known, known == 1 ? "" : "s");
    }
}

}  // namespace ascsim::output
