// The forms of LoadData, SetFmatrix and Mmad whose parameters are packed into machine words.
#pragma once

#include "kernel_operator_load3d_intf.h"
#include "kernel_operator_mm_intf.h"
#pragma ascsim on_demand Load2DBitMode* Load3DBitMode* MmadBitMode* SetFMatrixBitMode*

#define ASCSIM_BIT_FIELD(Name, Type, field)         \
    void Set##Name(Type value) { (field) = value; } \
    Type Get##Name() const { return static_cast<Type>(field); }

namespace AscendC {

// The fields of each word, from its lowest bit.
struct Load2DBitModeConfig0 {
    std::uint64_t mStartPosition : 16, kStartPosition : 16, mStep : 8, kStep : 8;
};
struct Load2DBitModeConfig1 {
    std::uint64_t srcStride : 16, dstStride : 16;
};
struct Load3DBitModeConfig0 {
    std::uint64_t kStep : 16, mStep : 16, kPos : 16, mPos : 16;
};
struct Load3DBitModeConfig1 {
    std::uint64_t strideW : 6, strideH : 6, Wk : 8, Hk : 8, dilationW : 8, dilationH : 8;
    std::uint64_t filterW : 1, filterH : 1, transpose : 1, fmatrixCtrl : 1, sizeChannel : 16;
};
struct SetFMatrixBitModeConfig0 {
    std::uint64_t l1H : 16, l1W : 16, padList0 : 8, padList1 : 8, padList2 : 8, padList3 : 8;
};
struct MmadBitModeConfig0 {
    std::uint64_t m : 12, k : 12, n : 12;
    std::uint64_t : 19;
    std::uint64_t unitFlag : 2;
    std::uint64_t : 4;
    std::uint64_t disableGemv : 1, cmatrixSource : 1, cmatrixInitVal : 1;
};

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

    ASCSIM_BIT_FIELD(MStartPosition, std::uint32_t, config0BitMode.mStartPosition)
    ASCSIM_BIT_FIELD(KStartPosition, std::uint32_t, config0BitMode.kStartPosition)
    ASCSIM_BIT_FIELD(MStep, std::uint16_t, config0BitMode.mStep)
    ASCSIM_BIT_FIELD(KStep, std::uint16_t, config0BitMode.kStep)
    ASCSIM_BIT_FIELD(SrcStride, std::int32_t, config1BitMode.srcStride)
    ASCSIM_BIT_FIELD(DstStride, std::uint16_t, config1BitMode.dstStride)
    void SetIfTranspose(bool value) { ifTranspose = value; }
    bool GetIfTranspose() const { return ifTranspose; }
    ASCSIM_BIT_FIELD(Config0, std::uint64_t, config0)
    ASCSIM_BIT_FIELD(Config1, std::uint64_t, config1)

    union {
        std::uint64_t config0 = 0;
        Load2DBitModeConfig0 config0BitMode;
    };
    union {
        std::uint64_t config1 = 0;
        Load2DBitModeConfig1 config1BitMode;
    };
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

    ASCSIM_BIT_FIELD(KExtension, std::uint16_t, config0BitMode.kStep)
    ASCSIM_BIT_FIELD(MExtension, std::uint16_t, config0BitMode.mStep)
    ASCSIM_BIT_FIELD(KStartPt, std::uint16_t, config0BitMode.kPos)
    ASCSIM_BIT_FIELD(MStartPt, std::uint16_t, config0BitMode.mPos)
    ASCSIM_BIT_FIELD(StrideW, std::uint8_t, config1BitMode.strideW)
    ASCSIM_BIT_FIELD(StrideH, std::uint8_t, config1BitMode.strideH)
    ASCSIM_BIT_FIELD(FilterW, std::uint8_t, config1BitMode.Wk)
    ASCSIM_BIT_FIELD(FilterH, std::uint8_t, config1BitMode.Hk)
    ASCSIM_BIT_FIELD(DilationFilterW, std::uint8_t, config1BitMode.dilationW)
    ASCSIM_BIT_FIELD(DilationFilterH, std::uint8_t, config1BitMode.dilationH)
    ASCSIM_BIT_FIELD(FilterSizeW, bool, config1BitMode.filterW)
    ASCSIM_BIT_FIELD(FilterSizeH, bool, config1BitMode.filterH)
    ASCSIM_BIT_FIELD(Transpose, bool, config1BitMode.transpose)
    ASCSIM_BIT_FIELD(FmatrixCtrl, bool, config1BitMode.fmatrixCtrl)
    ASCSIM_BIT_FIELD(FMatrixCtrl, bool, config1BitMode.fmatrixCtrl)
    ASCSIM_BIT_FIELD(ChannelSize, std::uint16_t, config1BitMode.sizeChannel)
    ASCSIM_BIT_FIELD(Config0, std::uint64_t, config0)
    ASCSIM_BIT_FIELD(Config1, std::uint64_t, config1)

    union {
        std::uint64_t config0 = 0;
        Load3DBitModeConfig0 config0BitMode;
    };
    union {
        std::uint64_t config1 = 0;
        Load3DBitModeConfig1 config1BitMode;
    };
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

    ASCSIM_BIT_FIELD(L1H, std::uint16_t, config0BitMode.l1H)
    ASCSIM_BIT_FIELD(L1W, std::uint16_t, config0BitMode.l1W)
    void SetPadList(const std::uint8_t pad_list[4]) {
        __builtin_memcpy(reinterpret_cast<std::uint8_t*>(&config0) + 4, pad_list, 4);
    }
    ASCSIM_BIT_FIELD(Config0, std::uint64_t, config0)

    union {
        std::uint64_t config0 = 0;
        SetFMatrixBitModeConfig0 config0BitMode;
    };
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

    ASCSIM_BIT_FIELD(M, std::uint16_t, config0BitMode.m)
    ASCSIM_BIT_FIELD(K, std::uint16_t, config0BitMode.k)
    ASCSIM_BIT_FIELD(N, std::uint16_t, config0BitMode.n)
    ASCSIM_BIT_FIELD(UnitFlag, std::uint8_t, config0BitMode.unitFlag)
    ASCSIM_BIT_FIELD(DisableGemv, bool, config0BitMode.disableGemv)
    ASCSIM_BIT_FIELD(CmatrixSource, bool, config0BitMode.cmatrixSource)
    ASCSIM_BIT_FIELD(CmatrixInitVal, bool, config0BitMode.cmatrixInitVal)
    ASCSIM_BIT_FIELD(Config0, std::uint64_t, config0)

    union {
        std::uint64_t config0 = 0;
        MmadBitModeConfig0 config0BitMode;
    };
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
