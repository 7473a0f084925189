// Shapes, tags and lists of tensors.
#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include "kernel_operator_list_tensor_intf.h"

using namespace ascsim;
using isa::Rule;

AscendC::TTagType& api::user_tag(const LocalView& tensor) {
    const auto* key = reinterpret_cast<const void*>(port::window_of(tensor.place.space) + tensor.place.tensor_begin);
    return *static_cast<AscendC::TTagType*>(port::storage(key, sizeof(AscendC::TTagType), port::Lifetime::Block));
}

const AscendC::ShapeInfo* api::keep_shape(const AscendC::ShapeInfo& shape) {
    struct Before {
        static auto key(const AscendC::ShapeInfo& s) {
            return std::tuple(s.shapeDim, s.originalShapeDim, s.dataFormat,
                              std::vector(std::begin(s.shape), std::end(s.shape)),
                              std::vector(std::begin(s.originalShape), std::end(s.originalShape)));
        }
        bool operator()(const AscendC::ShapeInfo& a, const AscendC::ShapeInfo& b) const { return key(a) < key(b); }
    };
    static auto* shapes = new std::set<AscendC::ShapeInfo, Before>;
    return &*shapes->insert(shape).first;
}

namespace AscendC {

ShapeInfo::ShapeInfo(std::uint8_t rank, const std::uint32_t* sizes, std::uint8_t original_rank,
                     const std::uint32_t* original_sizes, DataFormat format)
    : shapeDim(rank), originalShapeDim(original_rank), dataFormat(format) {
    if (std::max(rank, original_rank) > K_MAX_DIM) {
        port::fail(Rule::Parameter, "merge some of the dimensions", "ShapeInfo is given %d dimensions, but holds %d",
                   std::max(rank, original_rank), K_MAX_DIM);
    }
    std::copy_n(sizes, rank, shape);
    std::copy_n(original_sizes, original_rank, originalShape);
}

int GetShapeSize(const ShapeInfo& shape) {
    std::uint32_t size = 1;
    for (int i = 0; i < std::min<int>(shape.shapeDim, K_MAX_DIM); ++i) {
        size *= shape.shape[i];
    }
    return static_cast<int>(size);
}

std::uint64_t ListTensorDesc::word(std::uint64_t index) const {
    std::uint64_t value = 0;
    port::scalar_access(isa::kScalarLoad, port::operand_at(words_ + index, DataType::UInt64), &value, sizeof value);
    return value;
}

void ListTensorDesc::Init(void* data, std::uint32_t length, std::uint32_t count) {
    words_ = static_cast<const std::uint64_t*>(data);
    first_pointer_ = word(0) / sizeof *words_;
    // Every entry has the rank of the first. A scalar's still takes a word for its shape.
    entry_words_ = 1 + std::max<std::uint64_t>(static_cast<std::uint32_t>(word(1)), 1);
    count_ = first_pointer_ == 0 ? 0 : static_cast<std::uint32_t>((first_pointer_ - 1) / entry_words_);
    if ((count != kUnknown && count != count_) || (first_pointer_ + count_) * sizeof *words_ > length) {
        port::report(Rule::Parameter, "check the list's first word, which is the offset of its pointers in bytes",
                     "ListTensorDesc finds %u tensors in %llu bytes, which its arguments contradict", count_,
                     static_cast<unsigned long long>((first_pointer_ + count_) * sizeof *words_));
    }
}

void* ListTensorDesc::pointer_at(std::uint32_t index) const {
    return reinterpret_cast<void*>(word(first_pointer_ + index));
}

std::uint32_t ListTensorDesc::read_shape(std::uint32_t index, std::uint64_t* shape) const {
    if (index >= count_ || shape == nullptr) {
        port::fail(Rule::Parameter, "call the TensorDesc's SetShapeAddr first, and keep the index below GetSize()",
                   "GetDesc cannot give the shape of tensor %u of %u", index, count_);
    }
    const std::uint64_t entry = 1 + index * entry_words_;
    const auto rank = static_cast<std::uint32_t>(std::min(word(entry) & 0xffffffffU, entry_words_ - 1));
    for (std::uint32_t i = 0; i < rank; ++i) {
        shape[i] = word(entry + 1 + i);
    }
    return rank;
}

}  // namespace AscendC
