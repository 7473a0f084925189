// RegTraitNumTwo. A pair holds the low halves of its elements in one register and the high halves in the next.
// A call on pairs is made of two calls on whole elements: one for the lower lanes, one for the upper.
#include <algorithm>

#include "kernel_reg_issue.h"
#include "kernels/abi/function_port.h"
#include "models/numerics/lanewise.h"

namespace ascsim::api {
namespace {

using isa::MicroCode;
using isa::MicroForm;

// Two temporary registers.
struct Halves {
    Halves() = default;
    Halves(const Halves&) = delete;
    Halves& operator=(const Halves&) = delete;
    ~Halves() {
        drop_register(part[1]);
        drop_register(part[0]);
    }

    RegisterHandle part[2];
};

class PairCall {
public:
    PairCall(MicroForm form, const MicroOperands& operands, unsigned pairs)
        : form_(form), operands_(operands), pairs_(pairs) {
        const bool narrow =
            std::max(bits_of(form.type), form.source_type == DataType::None ? 0 : bits_of(form.source_type)) == 32;
        half_ = narrow ? DataType::UInt16 : DataType::UInt32;
    }

    void issue() {
        const MicroCode code = form_.code;
        const bool indexes_one =
            (code == MicroCode::Gather && !result_is_pair(0)) || (code == MicroCode::Scatter && !source_is_pair(0));
        if (code == MicroCode::Load) {
            issue_micro({code, half_, static_cast<std::uint8_t>(isa::LoadSpread::Deinterleave)},
                        {{operands_.results[0], operands_.results[0] + 1}, {}, nullptr, 0, operands_.pointer});
        } else if (code == MicroCode::Store) {
            operands_.sources[1] = operands_.sources[0] + 1;
            issue_micro({code, half_, static_cast<std::uint8_t>(isa::StoreSpread::Interleave)}, operands_);
        } else if (code == MicroCode::Broadcast || code == MicroCode::Interleave || code == MicroCode::Deinterleave) {
            on_each_register();
        } else if (code == MicroCode::Pack) {
            copy_register(*operands_.results[0], *operands_.sources[0]);
        } else if (indexes_one) {
            // Only the indices are a pair, and their lower lanes count.
            RegisterHandle*& indices = operands_.sources[code == MicroCode::Gather ? 0 : 1];
            split(sources_[0], indices, true);
            indices = sources_[0].part;
            issue_micro(form_, operands_);
        } else {
            on_each_half();
        }
    }

private:
    bool result_is_pair(unsigned index) const { return ((pairs_ >> index) & 1U) != 0; }
    bool source_is_pair(unsigned index) const { return ((pairs_ >> (2 + index)) & 1U) != 0; }

    void rename(MicroCode code, const MicroOperands& operands, std::uint8_t layout = 0) const {
        issue_micro({code, half_, 0, MicroForm::kFree, DataType::None, layout}, operands);
    }
    // The elements of a single register are half as wide, and go to the start of each lane.
    void split(Halves& to, RegisterHandle* from, bool is_pair) const {
        rename(MicroCode::Interleave, {{&to.part[0], &to.part[1]}, {from, is_pair ? from + 1 : from}});
    }

    void on_each_register() const {
        for (const unsigned i : {0, 1}) {
            MicroOperands operands = operands_;
            for (RegisterHandle** handle :
                 {&operands.results[0], &operands.results[1], &operands.sources[0], &operands.sources[1]}) {
                *handle += *handle != nullptr ? i : 0;
            }
            MicroForm form = form_;
            form.type = half_;
            issue_micro(form, operands);
        }
    }

    void on_each_half() {
        const MicroCode code = form_.code;
        const bool stores = is_store(class_of(code));
        MicroOperands halves[2] = {operands_, operands_};
        for (unsigned s = 0; s < (stores ? 2U : 3U); ++s) {
            if (operands_.sources[s] != nullptr) {
                split(sources_[s], operands_.sources[s], source_is_pair(s));
                halves[0].sources[s] = &sources_[s].part[0];
                halves[1].sources[s] = &sources_[s].part[1];
            }
        }
        if ((form_.flags & MicroForm::kMerge) != 0) {
            split(results_, operands_.results[0], result_is_pair(0));
        }
        for (const std::uint8_t i : {0, 1}) {
            if (operands_.mask != nullptr) {
                rename(MicroCode::MaskUnpack, {{&masks_.part[i]}, {operands_.mask}}, i);
                halves[i].mask = &masks_.part[i];
            }
            halves[i].results[0] = stores ? operands_.results[0] : &results_.part[i];
        }
        issue_halves(halves);
        if (!stores) {
            RegisterHandle* result = operands_.results[0];
            rename(code == MicroCode::Compare ? MicroCode::MaskDeinterleave : MicroCode::Deinterleave,
                   {{result, result_is_pair(0) ? result + 1 : nullptr}, {&results_.part[0], &results_.part[1]}});
        }
    }

    void issue_halves(MicroOperands (&halves)[2]) {
        MicroForm form = form_;
        if (form.code == MicroCode::Reduce) {
            halves[0].sources[1] = halves[1].sources[0];
            halves[0].sources[2] = halves[1].mask;
            issue_micro(form, halves[0]);
            rename(MicroCode::Fill, {{&results_.part[1]}});
            return;
        }
        if (form.code == MicroCode::Arange) {
            halves[form.variant != 0 ? 0 : 1].scalar += isa::kRegisterBytes / isa::lane_bytes(form.type);
        } else if (form.code == MicroCode::StoreUnaligned) {
            halves[1].scalar -= halves[0].scalar = std::min<std::uint64_t>(operands_.scalar, isa::kRegisterBytes);
        } else if (form.code == MicroCode::Unpack) {
            form.code = MicroCode::Cast;
        }
        if (form.code == MicroCode::LoadUnaligned || form.code == MicroCode::StoreUnaligned) {
            halves[1].pointer = static_cast<const volatile char*>(operands_.pointer) +
                                (form.code == MicroCode::StoreUnaligned ? halves[0].scalar : isa::kRegisterBytes);
        }
        // The sequence for a 64-bit division works on low and high halves, so one of them serves a whole pair.
        const bool divides = form.code == MicroCode::Lanewise && form.variant == index_of(numerics::LaneOp::Div) &&
                             (form.type == DataType::Int64 || form.type == DataType::UInt64);
        form.layout = divides ? 1 : 0;
        issue_micro(form, halves[0]);
        form.flags |= divides ? MicroForm::kFree : 0;
        issue_micro(form, halves[1]);
    }

    const MicroForm form_;
    MicroOperands operands_;
    const unsigned pairs_;
    DataType half_;
    Halves sources_[3];
    Halves masks_;
    Halves results_;
};

}  // namespace

void issue_micro_pairs(isa::MicroForm form, const MicroOperands& operands, unsigned pairs) {
    if (isa::FunctionRun::current == nullptr) {
        issue_micro(form, operands);  // refuses it under the call's own name
    }
    PairCall(form, operands, pairs).issue();
}

}  // namespace ascsim::api
