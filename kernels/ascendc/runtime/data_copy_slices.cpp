// DataCopy with SliceInfo: as on silicon, a loop of one copy per row.
#include <algorithm>

#include "kernel_operator_data_copy_forms_intf.h"

namespace ascsim::api {
namespace {

class Rows {
public:
    Rows(const Slices& slices, std::uint32_t rank) : place_(slices.place), rank_(rank) {
        const std::uint64_t element = bytes_of(place_.type);
        std::uint64_t pitch = element;
        for (std::uint32_t i = 0; i < rank; ++i) {
            const AscendC::SliceInfo& slice = slices.dimensions[i];
            const std::uint64_t size = slice.shapeValue != 0 ? slice.shapeValue : slices.shape.shape[i];
            const std::uint64_t run = i == 0 ? slice.burstLen * std::uint64_t{32} / element : 1;
            const bool sized = size != 0 || i + 1 < rank;
            if (slice.startIndex > slice.endIndex || (sized && slice.endIndex > size) || run == 0 ||
                (i != 0 && slice.burstLen != 1)) {
                port::fail(
                    isa::Rule::Parameter,
                    "keep startIndex <= endIndex <= shapeValue, and burstLen 1 beyond the first dimension",
                    "DataCopy is given the slice %u..%u with burstLen %u in dimension %u, which has %llu elements",
                    slice.startIndex, slice.endIndex, slice.burstLen, i, static_cast<unsigned long long>(size));
            }
            const std::uint64_t reach = std::uint64_t{slice.endIndex} - slice.startIndex + 1 + slice.stride;
            if (i == 0 && reach % (run + slice.stride) != 0) {
                port::report(
                    isa::Rule::Parameter, "make endIndex the last element of the last burst",
                    "DataCopy is given the slice %u..%u, which is no whole number of bursts of %llu elements, %u apart",
                    slice.startIndex, slice.endIndex, static_cast<unsigned long long>(run), slice.stride);
            }
            counts_[i] = reach / (run + slice.stride);
            steps_[i] = (run + slice.stride) * pitch;
            place_.address += slice.startIndex * pitch;
            pitch *= size;
            rows = i == 0 ? 1 : std::min<std::uint64_t>(rows * counts_[i], UINT32_MAX);
        }
        bursts = counts_[0];
        gap = slices.dimensions[0].stride * static_cast<std::int64_t>(element);
    }

    isa::Operand operator[](std::uint64_t row) const {
        isa::Operand place = place_;
        for (std::uint32_t i = 1; i < rank_; row /= counts_[i++]) {
            place.address += row % counts_[i] * steps_[i];
        }
        return place;
    }

    std::uint64_t rows = 1;
    std::uint64_t bursts = 0;  // in each row
    std::int64_t gap = 0;      // bytes between them

private:
    isa::Operand place_;
    std::uint32_t rank_;
    std::uint64_t counts_[AscendC::K_MAX_DIM] = {};
    std::uint64_t steps_[AscendC::K_MAX_DIM] = {};
};

}  // namespace

void copy_slices(const Slices& to, const Slices& from, std::uint32_t rank) {
    if (rank == 0 || rank > AscendC::K_MAX_DIM) {
        port::fail(isa::Rule::Parameter, "give 1 to 8 dimensions", "DataCopy has dimValue = %u", rank);
    }
    const Rows target(to, rank);
    const Rows source(from, rank);
    const std::uint32_t blocks = from.dimensions[0].burstLen;
    if (target.rows != source.rows || target.bursts != source.bursts || to.dimensions[0].burstLen != blocks) {
        port::fail(isa::Rule::Parameter, "give both sides the same burstLen, and as many slices",
                   "DataCopy takes %llu rows of %llu slices, but has places for %llu rows of %llu",
                   static_cast<unsigned long long>(source.rows), static_cast<unsigned long long>(source.bursts),
                   static_cast<unsigned long long>(target.rows), static_cast<unsigned long long>(target.bursts));
    }
    const isa::CopyParams params{blocks, source.gap, target.gap, 0, static_cast<std::uint32_t>(source.bursts)};
    for (std::uint64_t row = 0; row < source.rows; ++row) {
        port::issue(isa::make_instruction(isa::kCopySlice, params, target[row], source[row]));
    }
}

}  // namespace ascsim::api
