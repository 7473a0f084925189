// How the instruction sets (chip.arch) differ in what an instruction or a call does. Code asks for a line of this
// table, and never for the set's number.
#pragma once

#include <cstdint>

namespace ascsim::isa {

// A bit per instruction set.
using InstructionSets = std::uint8_t;
constexpr InstructionSets k1001 = 1, k2002 = 2, k3002 = 4, k2201 = 8, k3510 = 16;
constexpr InstructionSets kBefore3002 = k1001 | k2002;
constexpr InstructionSets kSplitSets = k2201 | k3510;
constexpr InstructionSets kSince3002 = kSplitSets | k3002;
constexpr InstructionSets kSince2002 = kSince3002 | k2002;
constexpr InstructionSets kBut3002 = kSplitSets | kBefore3002;
constexpr InstructionSets kSplitOr2002 = kSplitSets | k2002;
constexpr InstructionSets kAllSets = kSince2002 | k1001;

struct InstructionSet {
    InstructionSets bit;

    constexpr bool in(InstructionSets sets) const { return (bit & sets) != 0; }

    // As GetArchVersion gives it.
    std::uint32_t version = in(k1001) ? 0x100 : in(k2002) ? 0x200 : in(k2201) ? 0x220 : in(k3002) ? 0x300 : 0x310;

    // Copies and loads.
    bool wide_strides = in(k3510);                          // 40 bits in GM, for DataCopyPad and ND to NZ
    bool pads_unasked = in(k3510);                          // a pad value also fills the rest of a burst's block
    bool converts_nz_in_ub = in(kBefore3002);               // ND to NZ from GM to L1 goes through UB
    std::uint64_t scale_unit_bytes = in(k3510) ? 64 : 128;  // of blockLen, in a copy to the FixPipe buffer
    std::uint64_t bias_unit_bytes = in(k3510) ? 32 : 64;    // and in one to the bias table
    bool widens_bfloat16_bias = in(k3510);
    bool fills_l0 = !in(k3510);
    bool fills_whole_fractals = in(kBefore3002);  // blockNum and dstGap are ignored
    bool loads_by_m_and_k = in(k3510);            // the raw 2-D loads take LoadData2DParamsV2's arguments
    bool loads_l1_with_gaps = !in(k1001);
    bool load2d_transposes_int4 = in(k2002);
    bool load3d_transposes_bytes = !in(k2201 | k3002);
    std::uint32_t load3d_k_stride_unit = in(k3002) ? 2 : 1;
    bool converts_images_in_ub = in(k3510);
    bool images_have_minimums = !in(k3002);  // the others have a rounding mode instead

    // The cube and the FixPipe.
    unsigned hf32_fraction_bits = in(k3510) ? 10 : 11;
    bool mmad_gives_half = in(kBefore3002);
    bool mmad_has_winograd = in(kBefore3002);  // and fmOffset and enSsparse
    bool gemv_is_optional = in(k3510);
    bool fixpipe_has_more_types = in(k3510);
    bool fixpipe_has_all_layouts = in(k3510);  // column-major results, and any layout into L1
    bool fixpipe_limits_rows = !in(k3510);     // to 8192, for row-major results
    bool fixpipe_has_elementwise = in(k3002);
    std::uint32_t fixpipe_matrix_stride_unit = in(k3510) ? 16 : 256;  // elements
    bool scale_has_shift = !in(k3510);
    bool scale_has_relu = in(kBefore3002);
    bool l1_has_two_halves = in(k3510);  // which Matmul fills in turn

    // The vector unit.
    bool masks_every_call = in(k3002 | k3510);  // calls are built from register operations
    bool count_form_sets_mask = in(k3510);      // whatever isSetMask says
    bool shifts_set_mask = in(k3002 | k3510);
    bool logic_is_16_bit = in(k2201);
    bool reduces_in_sequence = in(k2201);   // in the count form, which then also obeys isSetMask
    bool reduces_in_registers = in(k3510);  // lanes first, and without the work tensor
    bool gather_mask_counts_all_repeats = in(k2002);
    bool transposes_without_scratch = in(k2002);
    bool has_cast_scale = !in(k3002);
    std::uint32_t max_raw_repeat_stride = in(k2201) ? 4095 : 255;

    // Control and synchronisation.
    bool has_control_register = in(k3510);  // the others can write only one of its bits
    bool presets_events = in(k3002);        // TPipe does on every core what it does on a cube core
    std::int32_t last_event_id = in(k1001) ? 3 : 7;
    bool traces_single_pipes = in(k3510);

    // What the vendor's software keeps of the memories, and the calls that overwrite its scratch space in UB.
    std::uint64_t kept_bytes = in(k2201) ? 256 : 0;  // of UB and of L1
    std::uint64_t scratch_bytes = in(k3510) ? 2048 : 8192;
    std::uint64_t malloc_padding_bytes = in(k3510) ? 0 : 32;  // after aclrtMalloc has rounded a size up to 32
    bool has_function_stack = in(k3510);                      // in the rest of UB's reserve
    bool masks_use_scratch = in(k3510);                       // also Select's and GatherMask's built-in ones
    bool rearranging_uses_scratch = in(k2002);                // Brcb, and ND to NZ from GM
};

inline constexpr InstructionSet kInstructionSets[] = {{k1001}, {k2002}, {k3002}, {k2201}, {k3510}};

constexpr const InstructionSet& instruction_set(std::uint64_t arch) {
    return kInstructionSets[arch == 1001 ? 0 : arch == 2002 ? 1 : arch == 3002 ? 2 : arch == 2201 ? 3 : 4];
}

}  // namespace ascsim::isa
