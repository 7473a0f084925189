#include "models/output/page.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <boost/json/array.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "models/analysis/source_text.h"

namespace ascsim::output {
namespace {

namespace json = boost::json;

// page/page.html with its style and script inside, which CMake puts together.
constexpr std::string_view kTemplate =
#include "page.inc"
    ;
constexpr std::string_view kDataMark = "{{data}}";
constexpr std::uint64_t kMaxSpans = 6000000;
constexpr int kPageFormat = 1;

void append_number(std::string& bytes, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) {
        bytes += static_cast<char>(number | 0x80U);
    }
    bytes += static_cast<char>(number);
}

std::string base64(const std::string& bytes) {
    namespace iterators = boost::archive::iterators;
    using Digits = iterators::base64_from_binary<iterators::transform_width<std::string::const_iterator, 6, 8>>;
    std::string text(Digits(bytes.begin()), Digits(bytes.end()));
    text.resize(round_up(text.size(), 4), '=');
    return text;
}

// Inside a script element, only "<" can end the text.
std::string without_markup(const std::string& text) { return boost::replace_all_copy(text, "<", "\\u003c"); }

void collect_sources(const json::value& value, json::object& sources) {
    if (const json::array* items = value.if_array()) {
        for (const json::value& item : *items) {
            collect_sources(item, sources);
        }
    } else if (const json::object* entries = value.if_object()) {
        for (const auto& [key, item] : *entries) {
            if (key == "file" && item.is_string() && !sources.contains(item.get_string())) {
                json::array& lines = sources[item.get_string()].emplace_array();
                for (const std::string& line : analysis::lines_of(item.get_string().c_str())) {
                    lines.emplace_back(analysis::valid_utf8(line));
                }
            }
            collect_sources(item, sources);
        }
    }
}

}  // namespace

Page::Page(const ChipSpec& spec, const std::filesystem::path& file, Selection selection)
    : PipeStates(spec),
      selection_(std::move(selection)),
      file_(file),
      lanes_(spec.core_count() * kPipes),
      launch_uses_(spec, [this] {
          return std::make_unique<LaunchUse>(spec_, [this](json::object use) { add_use(std::move(use)); });
      }) {}

void Page::add_use(json::object use) {
    const auto [entry, is_new] = use_numbers_.try_emplace(json::serialize(use), uses_.size());
    if (is_new) {
        uses_.push_back(std::move(use));
    }
    use_of_launch_.push_back(entry->second);
}

std::uint32_t Page::label_of(const analysis::Span& span) {
    const char* name = span.ticket != nullptr ? span.ticket->definition->name
                       : span.wait != nullptr ? isa::find_definition(span.wait->opcode)->name
                                              : "";
    labels_by_source_.resize(std::max<std::size_t>(labels_by_source_.size(), span.source + 1));
    std::vector<std::uint32_t>& known = labels_by_source_[span.source];
    for (const std::uint32_t label : known) {
        if (labels_[label].state == span.state && labels_[label].name == name) {
            return label;
        }
    }
    known.push_back(static_cast<std::uint32_t>(labels_.size()));
    labels_.push_back({span.source, span.state, name});
    return known.back();
}

void Page::span(const analysis::Span& span) {
    analysis::Span part = span;
    if (span.state == analysis::State::Idle || span.state == analysis::State::Starved || !selection_.clip(part)) {
        return;
    }
    if (spans_ == kMaxSpans) {
        cut_at_ = std::min(cut_at_, part.begin);
        return;
    }
    Lane& lane = lanes_[span.core * kPipes + index_of(span.pipe)];
    const Cycle memory = std::min(span.memory, part.cycles());
    for (const std::uint64_t number : {part.begin - lane.until, part.cycles(), std::uint64_t{label_of(span)},
                                       std::min(span.bank, part.cycles() - memory), memory}) {
        append_number(lane.bytes, number);
    }
    lane.until = part.end;
    ++lane.spans;
    ++spans_;
}

json::object Page::describe_chip() const {
    // A pair of 16-bit fractals is 16 x 16 x 16 multiply-adds, and a 16-bit repeat is 128 elements.
    const auto cores = static_cast<double>(spec_.chip.cores);
    const auto vectors = cores * static_cast<double>(std::max<std::uint64_t>(1, spec_.chip.vector_cores_per_core));
    json::object chip;
    chip["clock_mhz"] = spec_.chip.clock_mhz;
    chip["hbm_bytes_per_cycle"] = spec_.bytes_per_cycle(spec_.hbm.bandwidth_gb_per_s);
    chip["l2_bytes_per_cycle"] = spec_.bytes_per_cycle(spec_.l2.bandwidth_gb_per_s);
    chip["cube_operations_per_cycle"] =
        spec_.has_cube() ? cores * static_cast<double>(2 * spec_.cube.m * spec_.cube.k * spec_.cube.n) /
                               spec_.cube.cycles_per_fractal[index_of(CubeClass::Float16)]
                         : 0;
    chip["vector_operations_per_cycle"] = vectors * 128 / spec_.repeat_cycles(VectorClass::Simple);
    return chip;
}

json::object Page::describe_timeline() const {
    json::array lanes;
    for (std::size_t index = 0; index < lanes_.size(); ++index) {
        if (lanes_[index].spans != 0) {
            json::object lane;
            lane["core"] = spec_.core_name(static_cast<std::uint32_t>(index / kPipes));
            lane["pipe"] = name_of(static_cast<Pipe>(index % kPipes));
            lane["spans"] = lanes_[index].spans;
            lane["bytes"] = base64(lanes_[index].bytes);
            lanes.push_back(std::move(lane));
        }
    }
    json::array labels;
    for (const Label& label : labels_) {
        json::object entry;
        entry["file"] = label.source == 0 ? "" : analysis::valid_utf8(isa::source_line(label.source).file);
        entry["line"] = isa::source_line(label.source).line;
        entry["state"] = key_of(label.state);
        entry["name"] = label.name;
        labels.push_back(std::move(entry));
    }
    json::object timeline;
    timeline["lanes"] = std::move(lanes);
    timeline["labels"] = std::move(labels);
    timeline["begin"] = selection_.begin;
    if (selection_.end != UINT64_MAX) {
        timeline["end"] = selection_.end;
    }
    if (cut_at_ != UINT64_MAX) {
        timeline["cut_at"] = cut_at_;
    }
    return timeline;
}

void Page::finish(const json::object& report) {
    json::object data;
    data["format"] = kPageFormat;
    data["report"] = report;
    data["chip"] = describe_chip();
    json::object sources;
    collect_sources(data.at("report"), sources);
    data["uses"] = std::move(uses_);
    data["use_of_launch"] = std::move(use_of_launch_);
    collect_sources(data.at("uses"), sources);
    data["sources"] = std::move(sources);
    data["timeline"] = describe_timeline();
    const std::size_t mark = kTemplate.find(kDataMark);
    file_ << kTemplate.substr(0, mark) << without_markup(json::serialize(data))
          << kTemplate.substr(mark + kDataMark.size());
    file_.close();
}

}  // namespace ascsim::output
