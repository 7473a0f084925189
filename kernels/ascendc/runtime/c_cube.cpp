// The C API's loads of convolution windows and its copies out of L0C, which read the cube's registers.
#include "c_api/runtime.h"
#include "kernel_operator_fixpipe_intf.h"
#include "kernel_operator_load3d_intf.h"
#include "kernel_vector_issue.h"
#include "kernels/ascendc/runtime/cube_registers.h"

namespace ascsim::api::c {

void load_window(isa::Operand to, const isa::Operand& from, const Window& w) {
    auto& registers = state<CubeRegisters>();
    const CubeRegisters before = registers;
    // From the lowest bit: 16 bits of stride, 8 of repeats, their direction, and from bit 32 the stride and the first
    // fractal in L0.
    if (const Word repeat = w.second_map && is_written(Word::kRightRepeat) ? Word::kRightRepeat : Word::kLeftRepeat;
        is_written(repeat)) {
        const std::uint64_t bits = read(repeat);
        registers.repeat_is_set = true;
        registers.repeat_stride = bits & 0xffffU;
        registers.repeats = bits >> 16U & 0xffU;
        registers.repeat_mode = bits >> 24U & 1U;
        registers.destination_stride = bits >> 32U & 0xffffU;
        to.address += (bits >> 48U) * isa::kFractalBytes;
    }
    if (w.second_map && is_written(Word::kRightPadding)) {
        registers.pad_value = static_cast<std::uint32_t>(read(Word::kRightPadding));
    }
    const std::uint8_t unused[AscendC::PAD_SIZE] = {};
    load3d(isa::kLoad3dV2, to, from,
           packed(AscendC::LoadData3DParamsV2<char>(
               unused, 0, 0, w.channels, w.k, w.m, w.first_k, w.first_m, w.stride_w, w.stride_h, w.filter_w, w.filter_h,
               w.dilation_w, w.dilation_h, w.transposes, false, 0, w.wide, w.tall, w.second_map)));
    registers = before;
}

void store_result(const isa::Operand& to, const isa::Operand& from, const Result& r) {
    const auto& registers = state<CubeRegisters>();
    const bool newest = port::instruction_set().fixpipe_has_all_layouts;
    if (r.post_processes) {
        port::not_modelled("a copy out of L0C that clips, pads, broadcasts, or has an eltwise_op or a post stage");
    }
    if (r.relu > 1 || to.type == DataType::Int4) {
        port::not_modelled(r.relu > 1 ? "a copy out of L0C with a leaky ReLU" : "a copy out of L0C into 4 bits");
    }
    if (r.to_rows && r.to_columns) {
        port::fail(isa::Rule::Parameter, "choose one layout", "this copy has both nz2nd_en and nz2dn_en");
    }
    if ((r.to_rows || r.to_columns) && !registers.matrices_are_set && (newest || to.space != Space::L1)) {
        port::fail(isa::Rule::Parameter,
                   newest ? "call asc_set_l0c2gm_nz2nd first" : "call asc_set_l0c_copy_params first",
                   "this copy changes the layout, but the number of matrices is not set");
    }
    const auto mode = static_cast<QuantMode_t>(
        checked("this copy", "quant_pre", static_cast<std::int64_t>(r.quantisation), VQF322F32_PRE));
    if (!newest) {
        AscendC::DataCopyCO12DstParams params(r.n, r.m, r.destination_stride, r.source_stride, mode, r.relu,
                                              r.splits_channels, r.to_rows);
        params.unitFlag = r.unit_flag;
        return fixpipe(to, from, params);
    }
    FixpipeFields fields{r.n,         r.m,        r.source_stride, r.destination_stride, mode, registers.scale,
                         r.relu != 0, r.unit_flag};
    fields.dualDstCtl = r.two_destinations;
    fields.subBlockId = r.second_vector_core;
    fields.isChannelSplit = r.splits_channels;
    using AscendC::CO2Layout;
    const CO2Layout layout = r.to_rows ? CO2Layout::ROW_MAJOR : r.to_columns ? CO2Layout::COLUMN_MAJOR : CO2Layout::NZ;
    fixpipe(to, from, {}, {layout, to.space == Space::UB}, fields,
            {registers.matrices, registers.source_matrix_stride, registers.destination_matrix_stride,
             static_cast<std::uint16_t>(r.to_columns ? read(Word::kChannelStride) : 0)});
}

}  // namespace ascsim::api::c
