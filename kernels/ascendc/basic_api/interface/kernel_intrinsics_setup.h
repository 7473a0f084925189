// The compiler's intrinsics for the registers that copies, loads and the FixPipe read.
#pragma once

#include "kernel_copy_api.h"
#include "kernel_cube_api.h"

#pragma ascsim on_demand set_padding set_fmatrix* set_l3d_rpt set_l1_3d_size set_nd_para set_loop3_para set_quant_pre
#pragma ascsim on_demand set_fpc set_mov_pad_val get_ctrl() set_ctrl()

inline void set_padding(std::uint64_t bits) { ascsim::api::set_load_padding(bits); }

// `config` is a SetFMatrixBitModeConfig0.
#define ASCSIM_RAW_FEATURE_MAP(name, mode)                    \
    inline void name(std::uint64_t config) {                  \
        AscendC::SetFMatrixBitModeParams map;                 \
        map.SetConfig0(config);                               \
        AscendC::SetFmatrix(map, AscendC::FmatrixMode::mode); \
    }
ASCSIM_RAW_FEATURE_MAP(set_fmatrix, FMATRIX_LEFT)
ASCSIM_RAW_FEATURE_MAP(set_fmatrix_b, FMATRIX_RIGHT)

// From the lowest bit: 16 bits of stride, 8 of repeats and 8 of their direction. Architecture 3510 adds a stride in L0.
inline void set_l3d_rpt(std::uint64_t config) {
    AscendC::SetLoadDataRepeat(AscendC::LoadDataRepeatParam(config & 0xffffU, config >> 16U & 0xffU,
                                                            config >> 24U & 0xffU, config >> 32U & 0xffffU));
}

inline void set_l1_3d_size(std::uint64_t boundary) { AscendC::SetLoadDataBoundary(boundary); }

// From the lowest bit: 16 bits for the number of matrices, 16 for their stride in L0C, and that in the destination.
inline void set_nd_para(std::uint64_t config) {
    AscendC::SetFixpipeNz2ndFlag(config & 0xffffU, config >> 16U & 0xffffU, config >> 32U & 0xffffU);
}
inline void set_loop3_para(std::uint64_t config) {
    AscendC::SetFixpipeNz2ndFlag(config & 0xffffU, config >> 16U & 0xffffU, config >> 32U);
}

inline void set_quant_pre(std::uint64_t scale) { AscendC::SetFixpipePreQuantFlag(scale); }

// Bits 8 to 15 place the scales in the FixPipe buffer, in units of 128 bytes. The highest bit resets the unit flags.
inline void set_fpc(std::uint64_t config) {
    ascsim::api::set_fixpipe_scales({(config >> 8U & 0xffU) * 128, 0, 0, ascsim::Space::FB, ascsim::DataType::UInt64},
                                    config >> 63U != 0);
}

inline void set_mov_pad_val(std::uint64_t bits) { ascsim::api::set_pad_value(bits); }

// The whole control register, with the bits of the mask mode and of HF32, which SetCtrlSpr does not write.
std::int64_t get_ctrl();
void set_ctrl(std::uint64_t config);
