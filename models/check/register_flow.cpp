#include "models/check/register_flow.h"

#include "models/isa/families/vector_params.h"
#include "models/numerics/lanewise.h"

namespace ascsim::check {
namespace {

using isa::kBlockBytes;
using isa::kRegisterBytes;
using isa::lane_bytes;
using isa::MicroCode;
using isa::MicroForm;
using numerics::LaneOp;

constexpr std::uint32_t kNowhere = UINT32_MAX;
constexpr std::uint32_t kHalf = kRegisterBytes / 2;

isa::Interval bytes_of_run(const isa::MicroRun& run) { return {run.address, std::uint64_t{run.address} + run.bytes}; }

Label first_label(const Label* labels, std::uint32_t count) {
    const Label* found = std::find_if(labels, labels + count, [](Label label) { return label != kClean; });
    return found != labels + count ? *found : kClean;
}

Label either(Label first, Label second) { return first != kClean ? first : second; }

std::uint32_t source_width(const MicroForm& form) {
    return lane_bytes(form.source_type != DataType::None ? form.source_type : form.type);
}

// Which of the loaded bytes goes to this byte of a load's first or second result.
std::uint32_t loaded_from(const MicroForm& form, unsigned result, std::uint32_t byte) {
    if (form.code == MicroCode::LoadMask) {
        const auto spread = static_cast<isa::MaskSpread>(form.variant);
        return byte / (spread == isa::MaskSpread::Normal ? 8 : spread == isa::MaskSpread::Twice ? 16 : 4);
    }
    const std::uint32_t width = lane_bytes(form.type);
    const std::uint32_t lane = byte / width;
    const auto element = [&](std::uint32_t index) { return index * width + byte % width; };
    switch (form.code == MicroCode::Load ? static_cast<isa::LoadSpread>(form.variant) : isa::LoadSpread::Normal) {
        case isa::LoadSpread::Normal:
            return byte;
        case isa::LoadSpread::Element:
            return element(0);
        case isa::LoadSpread::Block:
            return byte % kBlockBytes;
        case isa::LoadSpread::ElementPerBlock:
            return element(byte / kBlockBytes);
        case isa::LoadSpread::Twice:
            return element(lane / 2);
        case isa::LoadSpread::Widen2:
            return lane % 2 == 0 ? element(lane / 2) : kNowhere;
        case isa::LoadSpread::Widen4:
            return lane % 4 == 0 ? element(lane / 4) : kNowhere;
        default:
            return element(2 * lane + result);
    }
}

bool is_unaligned_store(MicroCode code) { return code >= MicroCode::StoreUnaligned && code <= MicroCode::StoreFlush; }

}  // namespace

void RegisterFlow::begin(const isa::Issuer& function, ShadowMemory& ub) {
    function_ = function;
    ub_ = &ub;
    labelled_.clear();
}

const RegisterFlow::Labels& RegisterFlow::at(isa::RegisterId id) const {
    static constexpr Labels kNone{};
    return has_labels(id) ? registers_[id] : kNone;
}

void RegisterFlow::clear(isa::RegisterId id) {
    if (id < labelled_.size()) {
        labelled_[id] = 0;
    }
}

void RegisterFlow::set(isa::RegisterId id, const Labels& labels) {
    if (id == 0 || first_label(labels.data(), kRegisterBytes) == kClean) {
        clear(id);
        return;
    }
    labelled_.resize(std::max<std::size_t>(labelled_.size(), id + 1U));
    registers_.resize(std::max(registers_.size(), labelled_.size()));
    labelled_[id] = 1;
    registers_[id] = labels;
}

bool RegisterFlow::reads_labels(const isa::MicroRecord& record) const {
    const bool keeps = (record.form.flags & MicroForm::kMerge) != 0 || is_unaligned_store(record.form.code);
    return !labelled_.empty() &&
           (has_labels(record.sources[0]) || has_labels(record.sources[1]) || has_labels(record.sources[2]) ||
            has_labels(record.mask) || (keeps && has_labels(record.results[0])));
}

Label RegisterFlow::computed(Label label) {
    if (label != kClean && label != last_computed_.first) {
        Use use{function_, event_->name, Pipe::V};
        use.issuer.source = event_->source;
        last_computed_ = {label, policy_.computed(use, label)};
    }
    return label == kClean ? kClean : last_computed_.second;
}

// For what is not followed lane by lane.
Label RegisterFlow::summary(isa::RegisterId id) const {
    const Labels& labels = at(id);
    const bool whole = std::find(labels.begin(), labels.end(), kClean) == labels.end();
    return cautious_ || whole ? first_label(labels.data(), kRegisterBytes) : kClean;
}

void RegisterFlow::load(const isa::MicroOp& operation) {
    const isa::MicroRecord& record = *operation.record;
    if (record.form.code == MicroCode::ScalarLoad) {
        const isa::Interval bytes = bytes_of_run(*operation.runs.begin());
        Use use{function_, event_->name, Pipe::V, Space::UB, bytes};
        use.issuer.source = event_->source;
        ub_->for_each_stretch(bytes, [&](isa::Interval, Label label) { policy_.loaded(use, label, ub_->all(bytes)); });
        return;
    }
    Moved moved{};
    for (const isa::MicroRun& run : operation.runs) {
        ub_->for_each_stretch(bytes_of_run(run), [&](isa::Interval bytes, Label label) {
            std::fill_n(&moved[run.offset + (bytes.begin - run.address)], bytes.end - bytes.begin, label);
        });
    }
    const Labels& indices = at(record.sources[0]);
    const std::uint32_t index_width = source_width(record.form);
    for (unsigned result = 0; result < (record.form.code == MicroCode::Load ? 2U : 1U); ++result) {
        Labels labels{};
        for (std::uint32_t byte = 0; byte < kRegisterBytes && record.results[result] != 0; ++byte) {
            const std::uint32_t from = loaded_from(record.form, result, byte);
            const std::uint32_t index = record.form.code == MicroCode::GatherBlocks ? byte / kBlockBytes * index_width
                                                                                    : byte / index_width * index_width;
            const bool gathers = record.form.code >= MicroCode::Gather && operation.mask.has(index);
            labels[byte] = either(from != kNowhere ? moved[from] : kClean, gathers ? computed(indices[index]) : kClean);
        }
        set(record.results[result], labels);
    }
}

RegisterFlow::Moved RegisterFlow::stored_labels(const isa::MicroRecord& record) const {
    const MicroForm& form = record.form;
    const Labels& source = at(record.sources[0]);
    Moved moved{};
    if (form.code == MicroCode::StoreMask) {
        const std::uint32_t bits = static_cast<isa::MaskSpread>(form.variant) == isa::MaskSpread::Normal ? 8 : 16;
        for (std::uint32_t byte = 0; byte < kRegisterBytes / bits; ++byte) {
            moved[byte] = first_label(&source[std::size_t{byte} * bits], cautious_ ? bits : 1);
        }
        return moved;
    }
    const auto spread =
        form.code == MicroCode::Store ? static_cast<isa::StoreSpread>(form.variant) : isa::StoreSpread{};
    const std::uint32_t width = lane_bytes(form.type);
    const std::uint32_t kept = spread == isa::StoreSpread::Narrow2   ? width / 2
                               : spread == isa::StoreSpread::Narrow4 ? width / 4
                                                                     : width;
    const std::uint32_t sides = spread == isa::StoreSpread::Interleave ? 2 : 1;
    for (std::uint32_t lane = 0; lane < kRegisterBytes / width; ++lane) {
        const std::size_t first = std::size_t{lane} * width;
        // Whether the lane is stored, and where, may itself depend on labelled bytes.
        const Label steering = either(spread == isa::StoreSpread::First ? kClean : at(record.mask)[first],
                                      form.code == MicroCode::Scatter ? at(record.sources[1])[first] : kClean);
        for (std::uint32_t side = 0; side < sides; ++side) {
            for (std::uint32_t byte = 0; byte < kept; ++byte) {
                moved[(lane * sides + side) * kept + byte] = either(at(record.sources[side])[first + byte], steering);
            }
        }
    }
    return moved;
}

void RegisterFlow::store(const isa::MicroOp& operation) {
    const Moved moved = stored_labels(*operation.record);
    for (const isa::MicroRun& run : operation.runs) {
        for (std::uint32_t begin = 0, end = 0; begin < run.bytes; begin = end) {
            const Label label = moved[run.offset + begin];
            for (end = begin; end < run.bytes && moved[run.offset + end] == label;) {
                ++end;
            }
            ub_->assign(isa::Interval{run.address + begin, run.address + end}, label);
        }
    }
}

// The bytes after the last block boundary wait in a register, which has their labels by their place in the block.
void RegisterFlow::store_unaligned(const isa::MicroOp& operation) {
    const isa::MicroRecord& record = *operation.record;
    const bool plain = record.form.code == MicroCode::StoreUnaligned;
    const bool flushes = record.form.code == MicroCode::StoreFlush;
    const Labels& source = at(record.sources[0]);
    const Label packed = plain || flushes ? kClean : summary(record.sources[0]);
    Labels held = at(record.results[0]);
    for (const isa::MicroRun& run : operation.runs) {
        for (std::int64_t address = run.address; address < run.address + run.bytes; ++address) {
            const Label label = plain && address >= record.address ? source[address - record.address]
                                                                   : either(held[address % kBlockBytes], packed);
            const auto byte = static_cast<std::uint64_t>(address);
            ub_->assign(isa::Interval{byte, byte + 1}, label);
        }
        held = {};
    }
    const std::uint64_t bytes = plain ? std::min<std::uint64_t>(record.scalar, kRegisterBytes) : 0;
    const std::uint64_t end = static_cast<std::uint64_t>(record.address) + bytes;
    for (std::uint64_t back = 1; back <= std::min(bytes, end % kBlockBytes); ++back) {
        held[(end - back) % kBlockBytes] = source[bytes - back];
    }
    if (packed != kClean) {
        std::fill_n(held.begin(), kBlockBytes, packed);
    }
    set(record.results[0], flushes ? Labels{} : held);
}

RegisterFlow::Labels RegisterFlow::lanewise(const isa::MicroOp& operation) {
    const isa::MicroRecord& record = *operation.record;
    const MicroForm& form = record.form;
    const bool on_masks = form.code == MicroCode::MaskLogic || form.code == MicroCode::MaskSelect;
    const bool selects = form.code == MicroCode::Select || form.code == MicroCode::MaskSelect;
    const auto op = static_cast<LaneOp>(form.variant);
    const bool moves = selects || form.code == MicroCode::Broadcast ||
                       ((form.code == MicroCode::Lanewise || on_masks) && op == LaneOp::Copy);
    // One clean bit may decide these, as when a tail is masked out.
    const bool needs_both = form.code == MicroCode::MaskLogic && !cautious_ && (op == LaneOp::And || op == LaneOp::Or);
    // The wider type sets the lanes, and `layout` says where a narrower element lies in its lane.
    const bool converts =
        form.code >= MicroCode::Cast && form.code <= MicroCode::Modulus && form.code != MicroCode::Truncate;
    const std::uint32_t together = converts && (bits_of(form.type) == 4 || bits_of(form.source_type) == 4) ? 2 : 1;
    const std::uint32_t to = on_masks ? 1 : ceil_div(together * bits_of(form.type), 8);
    const std::uint32_t from = converts ? together * bits_of(form.source_type) / 8 : to;
    const std::uint32_t width = std::max(to, from);
    const std::uint32_t from_offset = converts ? form.layout * from % width : 0;
    const std::uint32_t to_offset = converts ? form.layout * to % width : 0;

    Labels result = (form.flags & MicroForm::kMerge) != 0 ? at(record.results[0]) : Labels{};
    for (std::uint32_t lane = 0; lane < kRegisterBytes; lane += width) {
        const auto source = [&](unsigned index) {
            return first_label(&at(record.sources[index])[form.code == MicroCode::Broadcast ? 0 : lane + from_offset],
                               from);
        };
        const bool enabled = operation.mask.has(lane + from_offset);
        const Label steering = computed(at(record.mask)[lane + from_offset]);
        if (!enabled && !selects && steering == kClean) {
            continue;
        }
        const Label label = selects                             ? source(enabled ? 0 : 1)
                            : needs_both && source(1) == kClean ? kClean
                            : needs_both                        ? source(0)
                                                                : either(source(0), either(source(1), source(2)));
        std::fill_n(&result[lane + to_offset], to, either(steering, moves ? label : computed(label)));
    }
    return result;
}

RegisterFlow::Labels RegisterFlow::reduced(const isa::MicroOp& operation) {
    const isa::MicroRecord& record = *operation.record;
    const MicroCode code = record.form.code;
    const std::uint32_t from = code == MicroCode::Histogram ? 1 : source_width(record.form);
    const std::uint32_t width = lane_bytes(record.form.type);
    const std::uint32_t group = code == MicroCode::ReduceBlocks  ? kBlockBytes
                                : code == MicroCode::ReducePairs ? 2 * from
                                                                 : kRegisterBytes;
    // An extremum comes with its index.
    const bool indexed = code == MicroCode::Reduce && static_cast<LaneOp>(record.form.variant) != LaneOp::Add;
    const std::uint32_t size = code == MicroCode::Histogram ? kRegisterBytes : indexed ? 2 * width : width;
    Labels result = code == MicroCode::Histogram ? at(record.sources[1]) : Labels{};
    std::transform(result.begin(), result.end(), result.begin(), [&](Label label) { return computed(label); });
    const Label second = code == MicroCode::Histogram ? kClean : summary(record.sources[1]);
    for (std::uint32_t lane = 0; lane < kRegisterBytes; lane += from) {
        const Label value = operation.mask.has(lane) ? first_label(&at(record.sources[0])[lane], from) : kClean;
        if (const Label label = either(either(value, second), at(record.mask)[lane]); label != kClean) {
            std::fill_n(&result[std::size_t{lane} / group * size], size, computed(label));
        }
    }
    return result;
}

RegisterFlow::Labels RegisterFlow::rearranged(const isa::MicroOp& operation, unsigned result) {
    const isa::MicroRecord& record = *operation.record;
    const MicroForm& form = record.form;
    const std::uint32_t width = lane_bytes(form.type);
    const std::uint32_t count = kRegisterBytes / width;
    const std::uint32_t half = form.layout != 0 ? kHalf : 0;
    Labels labels{};
    const auto take = [&](std::size_t to_lane, unsigned source, std::size_t from_byte) {
        std::copy_n(&at(record.sources[source])[from_byte], width, &labels[to_lane * width]);
    };
    for (std::size_t lane = 0, squeezed = 0; lane < count; ++lane) {
        switch (form.code) {
            case MicroCode::Interleave:
            case MicroCode::MaskInterleave:
                take(lane, lane % 2, std::size_t{result} * kHalf + lane / 2 * width);
                break;
            case MicroCode::Deinterleave:
            case MicroCode::MaskDeinterleave:
                take(lane, 2 * lane / count, (2 * lane + result) % count * width);
                break;
            case MicroCode::Pack:
                if (lane < count / 2) {
                    take(half / width + lane, 0, 2 * lane * width);
                }
                break;
            case MicroCode::Unpack:
                std::fill_n(&labels[lane * width], width,
                            first_label(&at(record.sources[0])[half + lane * source_width(form)], source_width(form)));
                break;
            case MicroCode::Squeeze:
                if (operation.mask.has(lane * width)) {
                    take(squeezed++, 0, lane * width);
                }
                break;
            default:
                labels.fill(either(summary(record.sources[0]), summary(record.sources[1])));
                lane = count;
        }
    }
    if (const Label steering = computed(summary(record.mask)); steering != kClean) {
        labels.fill(steering);
    }
    return labels;
}

void RegisterFlow::follow(const isa::MicroTrace& trace) {
    const auto reads_label = [&](const isa::Access& access) { return !access.writes() && ub_->any(access.region); };
    if (trace.footprint == nullptr || std::any_of(trace.footprint->begin(), trace.footprint->end(), reads_label)) {
        trace.for_each([&](const isa::MicroEvent& event) { follow(event); });
        return;
    }
    for (const isa::Access& access : *trace.footprint) {
        if (access.writes()) {
            ub_->assign(access.region, kClean);
        }
    }
}

void RegisterFlow::follow(const isa::MicroEvent& event) {
    const isa::MicroOp& operation = *event.operation;
    const isa::MicroRecord& record = *operation.record;
    const MicroCode code = record.form.code;
    const isa::AccessClass kind = class_of(code);
    bool labelled = reads_labels(record);
    for (const isa::MicroRun& run : operation.runs) {
        if (!is_store(kind)) {
            labelled = labelled || ub_->any(bytes_of_run(run));
        } else if (!labelled) {
            ub_->assign(bytes_of_run(run), kClean);
        }
    }
    if (!labelled) {
        clear(record.results[0]);
        clear(record.results[1]);
        return;
    }
    event_ = &event;
    last_computed_ = {};
    if (is_store(kind)) {
        is_unaligned_store(code) ? store_unaligned(operation) : store(operation);
    } else if (kind != isa::AccessClass::None) {
        load(operation);
    } else if (keeps_lanes(code) || code == MicroCode::Broadcast || code == MicroCode::MaskLogic ||
               code == MicroCode::MaskSelect) {
        const Labels labels = lanewise(operation);
        set(record.results[0], labels);
        set(record.results[1], labels);
    } else if ((code >= MicroCode::Reduce && code <= MicroCode::ReducePairs) || code == MicroCode::Histogram) {
        set(record.results[0], reduced(operation));
    } else {
        const Labels second = record.results[1] != 0 ? rearranged(operation, 1) : Labels{};
        set(record.results[0], rearranged(operation, 0));
        set(record.results[1], second);
    }
}

}  // namespace ascsim::check
