// Sorting and merging by descending score.
#pragma once

#include "kernel_vector_issue.h"
#include "models/isa/families/sort.h"

#pragma ascsim on_demand Sort32 MrgSort* GetMrgSortResult RpSort16 ProposalConcat ProposalExtract

namespace AscendC {

constexpr std::uint8_t MRG_SORT_ELEMENT_LEN = 4;

struct MrgSort4Info {
    MrgSort4Info() = default;
    MrgSort4Info(const std::uint16_t* lengths, bool suspend, std::uint16_t valid, std::uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(suspend),
          validBit(valid),
          repeatTimes(repeats) {}

    std::uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    std::uint16_t validBit = 0;
    std::uint16_t repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T>& a, const LocalTensor<T>& b, const LocalTensor<T>& c, const LocalTensor<T>& d)
        : src1(a), src2(b), src3(c), src4(d) {}

    LocalTensor<T> src1;
    LocalTensor<T> src2;
    LocalTensor<T> src3;
    LocalTensor<T> src4;
};

}  // namespace AscendC

namespace ascsim::api {

void merge_lists(const VectorCall& call, const AscendC::MrgSort4Info& info);

template <typename... Operands>
void issue_sort(isa::Opcode opcode, std::int32_t repeats, std::int32_t field, const Operands&... operands) {
    port::issue(isa::make_instruction(opcode, isa::SortFields{{}, repeats, field}, operands.operand()...));
}

}  // namespace ascsim::api

namespace AscendC {

template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<std::uint32_t>& indices,
            std::int32_t repeats) {
    ascsim::api::issue_sort(ascsim::isa::kSort32, repeats, 0, dst, scores, indices);
}

template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& info) {
    ascsim::api::merge_lists(
        {ascsim::isa::kMergeSort,
         {dst.operand(), src.src1.operand(), src.src2.operand(), src.src3.operand(), src.src4.operand()}},
        info);
}

template <typename T>
void MrgSort4(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& info) {
    ascsim::api::merge_lists(
        {ascsim::isa::kMergeProposals,
         {dst.operand(), src.src1.operand(), src.src2.operand(), src.src3.operand(), src.src4.operand()}},
        info);
}

void GetMrgSortResult(std::uint16_t& first, std::uint16_t& second, std::uint16_t& third, std::uint16_t& fourth);

template <typename T>
void RpSort16(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::int32_t repeats) {
    ascsim::api::issue_sort(ascsim::isa::kSortProposals, repeats, 0, dst, src);
}

template <typename T>
void ProposalConcat(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::int32_t repeats, std::int32_t field) {
    ascsim::api::issue_sort(ascsim::isa::kProposalConcat, repeats, field, dst, src);
}

template <typename T>
void ProposalExtract(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::int32_t repeats, std::int32_t field) {
    ascsim::api::issue_sort(ascsim::isa::kProposalExtract, repeats, field, dst, src);
}

}  // namespace AscendC
