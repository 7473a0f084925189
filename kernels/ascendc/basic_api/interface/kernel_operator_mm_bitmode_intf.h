// The forms of LoadData, SetFmatrix and Mmad whose parameters are packed into machine words.
#pragma once

#include "kernel_operator_load3d_intf.h"
#include "kernel_operator_mm_intf.h"
#pragma ascsim on_demand Load2DBitMode* Load3DBitMode* MmadBitMode* SetFMatrixBitMode*

// A field of `bits` bits at bit `at` of one of the class's words.
#define ASCSIM_BIT_FIELD(Name, Type, word, at, bits)                                        \
    void Set##Name(Type value) {                                                            \
        constexpr std::uint64_t kMask = ((std::uint64_t{1} << (bits)) - 1) << (at);         \
        (word) = ((word) & ~kMask) | ((static_cast<std::uint64_t>(value) << (at)) & kMask); \
    }                                                                                       \
    Type Get##Name() const { return static_cast<Type>(((word) >> (at)) & ((std::uint64_t{1} << (bits)) - 1)); }

namespace AscendC {

class Load2DBitModeParam {
public:
    Load2DBitModeParam() = default;
    Load2DBitModeParam(const LoadData2DParamsV2& p) : ifTranspose(p.ifTranspose) {
        SetMStartPosition(p.mStartPosition);
        SetKStartPosition(p.kStartPosition);
        SetMStep(p.mStep);
        SetKStep(p.kStep);
        SetSrcStride(p.srcStride);
        SetDstStride(p.dstStride);
    }

    ASCSIM_BIT_FIELD(MStartPosition, std::uint32_t, config0, 0, 16)
    ASCSIM_BIT_FIELD(KStartPosition, std::uint32_t, config0, 16, 16)
    ASCSIM_BIT_FIELD(MStep, std::uint16_t, config0, 32, 8)
    ASCSIM_BIT_FIELD(KStep, std::uint16_t, config0, 40, 8)
    ASCSIM_BIT_FIELD(SrcStride, std::int32_t, config1, 0, 16)
    ASCSIM_BIT_FIELD(DstStride, std::uint16_t, config1, 16, 16)
    void SetIfTranspose(bool value) { ifTranspose = value; }
    bool GetIfTranspose() const { return ifTranspose; }
    std::uint64_t GetConfig0() const { return config0; }
    std::uint64_t GetConfig1() const { return config1; }

    std::uint64_t config0 = 0;
    std::uint64_t config1 = 0;
    bool ifTranspose = false;
};

class Load3DBitModeParam {
public:
    Load3DBitModeParam() = default;
    template <typename T>
    Load3DBitModeParam(const LoadData3DParamsV2<T>& p) : config0(ascsim::api::packed(p).extConfig) {
        SetStrideW(p.strideW);
        SetStrideH(p.strideH);
        SetFilterW(p.filterW);
        SetFilterH(p.filterH);
        SetDilationFilterW(p.dilationFilterW);
        SetDilationFilterH(p.dilationFilterH);
        SetFilterSizeW(p.filterSizeW);
        SetFilterSizeH(p.filterSizeH);
        SetTranspose(p.enTranspose);
        SetFmatrixCtrl(p.fMatrixCtrl);
        SetChannelSize(p.channelSize);
    }

    ASCSIM_BIT_FIELD(KExtension, std::uint16_t, config0, 0, 16)
    ASCSIM_BIT_FIELD(MExtension, std::uint16_t, config0, 16, 16)
    ASCSIM_BIT_FIELD(KStartPt, std::uint16_t, config0, 32, 16)
    ASCSIM_BIT_FIELD(MStartPt, std::uint16_t, config0, 48, 16)
    ASCSIM_BIT_FIELD(StrideW, std::uint8_t, config1, 0, 6)
    ASCSIM_BIT_FIELD(StrideH, std::uint8_t, config1, 6, 6)
    ASCSIM_BIT_FIELD(FilterW, std::uint8_t, config1, 12, 8)
    ASCSIM_BIT_FIELD(FilterH, std::uint8_t, config1, 20, 8)
    ASCSIM_BIT_FIELD(DilationFilterW, std::uint8_t, config1, 28, 8)
    ASCSIM_BIT_FIELD(DilationFilterH, std::uint8_t, config1, 36, 8)
    ASCSIM_BIT_FIELD(FilterSizeW, bool, config1, 44, 1)
    ASCSIM_BIT_FIELD(FilterSizeH, bool, config1, 45, 1)
    ASCSIM_BIT_FIELD(Transpose, bool, config1, 46, 1)
    ASCSIM_BIT_FIELD(FmatrixCtrl, bool, config1, 47, 1)
    ASCSIM_BIT_FIELD(ChannelSize, std::uint16_t, config1, 48, 16)
    std::uint64_t GetConfig0() const { return config0; }
    std::uint64_t GetConfig1() const { return config1; }

    std::uint64_t config0 = 0;
    std::uint64_t config1 = 0;
};

class SetFMatrixBitModeParams {
public:
    SetFMatrixBitModeParams() = default;
    template <typename T>
    SetFMatrixBitModeParams(const LoadData3DParamsV2<T>& p) {
        SetL1H(p.l1H);
        SetL1W(p.l1W);
        SetPadList(p.padList);
    }

    ASCSIM_BIT_FIELD(L1H, std::uint16_t, config0, 0, 16)
    ASCSIM_BIT_FIELD(L1W, std::uint16_t, config0, 16, 16)
    void SetPadList(const std::uint8_t pad_list[4]) {
        __builtin_memcpy(reinterpret_cast<std::uint8_t*>(&config0) + 4, pad_list, 4);
    }
    std::uint64_t GetConfig0() const { return config0; }

    std::uint64_t config0 = 0;
};

class MmadBitModeParams {
public:
    MmadBitModeParams() { SetCmatrixInitVal(true); }
    MmadBitModeParams(const MmadParams& p) {
        SetM(p.m);
        SetK(p.k);
        SetN(p.n);
        SetUnitFlag(p.unitFlag);
        SetDisableGemv(p.disableGemv);
        SetCmatrixSource(p.cmatrixSource);
        SetCmatrixInitVal(p.cmatrixInitVal);
    }
    // This is what lets Mmad and MmadMx take it.
    operator MmadParams() const {
        MmadParams p(GetM(), GetN(), GetK(), GetUnitFlag(), GetCmatrixSource(), GetCmatrixInitVal());
        p.disableGemv = GetDisableGemv();
        return p;
    }

    ASCSIM_BIT_FIELD(M, std::uint16_t, config0, 0, 12)
    ASCSIM_BIT_FIELD(K, std::uint16_t, config0, 12, 12)
    ASCSIM_BIT_FIELD(N, std::uint16_t, config0, 24, 12)
    ASCSIM_BIT_FIELD(UnitFlag, std::uint8_t, config0, 55, 2)
    ASCSIM_BIT_FIELD(DisableGemv, bool, config0, 61, 1)
    ASCSIM_BIT_FIELD(CmatrixSource, bool, config0, 62, 1)
    ASCSIM_BIT_FIELD(CmatrixInitVal, bool, config0, 63, 1)
    std::uint64_t GetConfig0() const { return config0; }

    std::uint64_t config0 = 0;
};

template <TPosition kTo, TPosition kFrom, typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load2DBitModeParam& p) {
    LoadData(dst, src,
             LoadData2DParamsV2(p.GetMStartPosition(), p.GetKStartPosition(), p.GetMStep(), p.GetKStep(),
                                p.GetSrcStride(), p.GetDstStride(), p.ifTranspose, 0));
}

template <TPosition kTo, TPosition kFrom, typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load3DBitModeParam& p) {
    const std::uint8_t unused[PAD_SIZE] = {};
    LoadData(dst, src,
             ascsim::api::packed(LoadData3DParamsV2<char>(
                 unused, 0, 0, p.GetChannelSize(), p.GetKExtension(), p.GetMExtension(), p.GetKStartPt(),
                 p.GetMStartPt(), p.GetStrideW(), p.GetStrideH(), p.GetFilterW(), p.GetFilterH(),
                 p.GetDilationFilterW(), p.GetDilationFilterH(), p.GetTranspose(), false, 0, p.GetFilterSizeW(),
                 p.GetFilterSizeH(), p.GetFmatrixCtrl())));
}

inline void SetFmatrix(const SetFMatrixBitModeParams& p, const FmatrixMode& mode) {
    SetFmatrix(p.GetL1H(), p.GetL1W(), reinterpret_cast<const std::uint8_t*>(&p.config0) + 4, mode);
}

}  // namespace AscendC

#undef ASCSIM_BIT_FIELD
