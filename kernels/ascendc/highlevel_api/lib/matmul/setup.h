// The calls that describe a product: tiling, shapes and inputs.
#pragma once

#include "lib/matmul/rules.h"
#pragma ascsim on_demand MatmulType* MatmulImpl

namespace ascsim::matmul {

template <class Traits>
class Setup {
    using A = typename Traits::A;
    using B = typename Traits::B;
    using C = typename Traits::C;
    using Check = Rules<Traits>;
    static constexpr MatmulConfig kConfig = Traits::kConfig;

public:
    using AType = A;
    using BType = B;
    using CType = C;
    using BiasType = typename Traits::Bias;
    using CallBack = typename Traits::Calls;
    using SrcAT = typename A::T;
    using SrcBT = typename B::T;
    using SrcT = SrcAT;
    using DstT = typename C::T;
    using BiasT = typename Traits::Bias::T;

    void Init(const TCubeTiling* tiling, TPipe* /*pipe*/ = nullptr) {
        TCubeTiling& t = tiling_;
        t = tiling != nullptr ? *tiling : TCubeTiling{};
        Check::check_options();
        fit_depths(t);
#define ASCSIM_OVERRIDE(name) t.name = Traits::kTiling.name >= 0 ? Traits::kTiling.name : t.name;
        ASCSIM_CUBE_TILING_FIELDS(ASCSIM_OVERRIDE)
#undef ASCSIM_OVERRIDE
        if (tiling == nullptr) {
            set_original(t.singleCoreM, t.singleCoreN, t.singleCoreK, t.singleCoreK);
        }
        if constexpr (kConfig.enableL1CacheUB && kConfig.doMultiDataLoad && !kHasFixpipe) {
            t.depthA1 += t.depthAL1CacheUB;
            t.depthB1 += t.depthBL1CacheUB;
        }
        const auto count = [](std::int32_t value) { return larger(value, 1); };
        const auto buffers = [](std::int32_t value) { return static_cast<std::int8_t>(value == 2 ? 2 : 1); };
        const bool ordered = Traits::kOuter && kConfig.iterateOrder != IterateOrder::UNDEF;
        job_.blocking = {
            count(t.baseM),   count(t.baseN),
            count(t.baseK),   count(t.depthA1),
            count(t.depthB1), count(t.stepM),
            count(t.stepN),   count(t.stepKa),
            count(t.stepKb),  static_cast<std::uint32_t>(t.mxTypePara),
            buffers(t.dbL0A), buffers(t.dbL0B),
            buffers(t.dbL0C), ordered ? kConfig.iterateOrder == IterateOrder::ORDER_N : t.iterateOrder == 1};
        org_c_ = 0;
        SetSingleShape(t.singleCoreM, t.singleCoreN, t.singleCoreK);
    }

    void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
    void SetOrgShape(int m, int n, int ka, int kb, int c_columns = 0) {
        Check::check_enabled(kConfig.enableSetOrgShape, "SetOrgShape", "enableSetOrgShape");
        set_original(m, n, ka, kb);
        org_c_ = c_columns;
        restart();
    }
    void SetSingleShape(int m, int n, int k) {
        job_.m = m;
        job_.n = n;
        job_.k = k;
        restart();
    }
    void SetTail(int m = -1, int n = -1, int k = -1) {
        Check::check_enabled(kConfig.enableSetTail, "SetTail", "enableSetTail");
        SetSingleShape(m < 0 ? job_.m : m, n < 0 ? job_.n : n, k < 0 ? job_.k : k);
    }

    void SetTensorA(const GlobalTensor<SrcAT>& a, bool transposed = false) {
        set_input<A>(job_.a, a, transposed, "SetTensorA");
    }
    void SetTensorA(const LocalTensor<SrcAT>& a, bool transposed = false) {
        set_input<A>(job_.a, a, transposed, "SetTensorA");
    }
    // A scalar is its own transpose.
    void SetTensorA(SrcAT value, bool /*transposed*/ = false) {
        set(job_.a, Place::Scalar, api::bits_in(value), false);
    }
    void SetTensorB(const GlobalTensor<SrcBT>& b, bool transposed = false) {
        set_input<B>(job_.b, b, transposed, "SetTensorB");
    }
    void SetTensorB(const LocalTensor<SrcBT>& b, bool transposed = false) {
        set_input<B>(job_.b, b, transposed, "SetTensorB");
    }
    void SetTensorB(SrcBT value, bool /*transposed*/ = false) {
        set(job_.b, Place::Scalar, api::bits_in(value), false);
    }

    template <template <typename> class Tensor>
    void SetTensorScaleA(const Tensor<fp8_e8m0_t>& scales, bool transposed = false) {
        Check::check_single_master("SetTensorScaleA");
        set(job_.side_a, scales, transposed);
    }
    template <template <typename> class Tensor>
    void SetTensorScaleB(const Tensor<fp8_e8m0_t>& scales, bool transposed = true) {
        Check::check_single_master("SetTensorScaleB");
        set(job_.side_b, scales, transposed);
    }
    void SetSparseIndex(const GlobalTensor<std::uint8_t>& indices) { set(job_.side_b, indices, true); }

    void SetBias(const GlobalTensor<BiasT>& bias) { set_bias(bias); }
    void SetBias(const LocalTensor<BiasT>& bias) { set_bias(bias); }
    void DisableBias() { job_.bias.place = Place::None; }
    void ClearBias() { DisableBias(); }

    void SetQuantScalar(std::uint64_t scale) {
        Check::check_enabled(kConfig.enableQuantVector, "SetQuantScalar", "enableQuantVector");
        job_.scale = scale;
        job_.has_scale = true;
        job_.scales.place = Place::None;
    }
    void SetQuantVector(const GlobalTensor<std::uint64_t>& scales) { set_scales(scales); }
    void SetQuantVector(const LocalTensor<std::uint64_t>& scales) { set_scales(scales); }
    void SetHF32(bool enable = false, std::int32_t ties_away = 0) { job_.hf32 = !enable ? 0 : ties_away != 0 ? 2 : 1; }
    void SetUserDefInfo(std::uint64_t info) {
        Check::check_single_master("SetUserDefInfo");
        job_.user_info = info;
    }
    void SetSelfDefineData(std::uint64_t data) {
        Check::check_single_master("SetSelfDefineData");
        Check::check_enabled(kConfig.enableSetDefineData, "SetSelfDefineData", "enableSetDefineData");
        job_.user_data = data;
    }
    void SetBatchNum(std::int32_t a, std::int32_t b) {
        batch_a_ = a;
        batch_b_ = b;
    }
    void SetSubBlockIdx(std::uint8_t index) { vector_core_ = index; }
    std::uint8_t GetSubBlockIdx() const { return vector_core_; }

protected:
    // Starts a pass over the tiles: checks the job, and gives each input its strides and a new version.
    void begin_pass(bool may_pair) {
        const TCubeTiling& t = tiling_;
        Check::check_job(job_, t);
        ++passes_;
        lay_out<SrcAT>(job_.a, job_.a.transposed, t.M, t.Ka, job_.m, job_.k, A::ibShare);
        lay_out<SrcBT>(job_.b, !job_.b.transposed, t.N, t.Kb / (B::kSparse ? 2 : 1), job_.n, job_.k, B::ibShare);
        Check::check_pitch(job_.a, A::format, 'A');
        Check::check_pitch(job_.b, B::format, 'B');
        if constexpr (Traits::kMayPair) {
            choose_pairs(may_pair);
        }
        if constexpr (kConfig.doIBShareNorm && A::ibShare != B::ibShare) {
            keep_shared_input();
        }
        job_.side_a.inner = divide_up(job_.side_a.place == Place::GM ? t.Ka : job_.k, 64);
        job_.side_b.inner = divide_up(job_.side_b.place == Place::GM ? t.Kb : job_.k, 64);
        job_.side_a.outer = job_.side_a.place == Place::GM ? t.M : job_.m;
        job_.side_b.outer = job_.side_b.place == Place::GM ? t.N : job_.n;
        job_.side_a.version = job_.side_b.version = job_.bias.version = job_.scales.version = version(false);
    }

    template <typename T>
    Target target(const GlobalTensor<T>& c, std::uint8_t atomic, bool sequential) const {
        return {reinterpret_cast<std::uint64_t>(c.GetPhyAddr()),
                org_c_ != 0 ? org_c_ : tiling_.N,
                tiling_.M,
                Place::GM,
                sequential ? Target::Order::AtStart : Target::Order::InPlace,
                atomic,
                0,
                bypasses_l2(c)};
    }
    template <typename T>
    Target target(const LocalTensor<T>& c, std::uint8_t atomic, bool sequential) const {
        if (Traits::kJoint && !kNewest) {
            port::fail(Rule::Unsupported, "call IterateAll with a GlobalTensor",
                       "Matmul with both inputs shared cannot write to a LocalTensor on this product");
        }
        if (atomic != 0) {
            port::fail(Rule::Unsupported, "write to GM, or add on the vector unit",
                       "Matmul cannot write atomically to a LocalTensor");
        }
        return {c.operand().address,
                org_c_ != 0 ? org_c_ : job_.n,
                pad_to(job_.m, kSide),
                place_of(c),
                sequential ? Target::Order::AtStart : Target::Order::InPlace,
                0,
                vector_core_};
    }

    // Gives the inputs and the result the strides of their batch layouts.
    Batch lay_out_batch(Target& to, int loops, int count_a, int count_b, std::int64_t step_a, std::int64_t step_b) {
        const TCubeTiling& t = tiling_;
        if (count_a <= 0 || count_b <= 0 || larger(count_a, count_b) % smaller(count_a, count_b) != 0) {
            port::fail(Rule::Parameter, "make one a positive multiple of the other",
                       "IterateBatch has batchA = %d and batchB = %d", count_a, count_b);
        }
        const auto dense = [](Source& s, auto type, bool k_major, int x, int k) {
            const bool nz = decltype(type)::format == CubeFormat::NZ;
            s.inner = pad_to(k_major ? x : k, nz || s.place == Place::UB ? kC0<typename decltype(type)::T> : 1);
            s.outer = pad_to(k_major ? k : x, nz ? kSide : 1);
        };
        dense(job_.a, A{}, job_.a.transposed, job_.m, job_.k);
        dense(job_.b, B{}, !job_.b.transposed, job_.n, job_.k);
        to.inner = pad_to(job_.n, C::format == CubeFormat::NZ         ? kSide
                                  : C::format == CubeFormat::ND_ALIGN ? kC0<DstT>
                                                                      : 1);
        to.outer = pad_to(job_.m, C::format == CubeFormat::NZ ? kSide : 1);
        Batch batch{stride(A::layout, job_.a.inner, job_.a.outer, t.ALayoutInfoB, t.ALayoutInfoN * t.ALayoutInfoG,
                           t.ALayoutInfoD, step_a),
                    stride(B::layout, job_.b.inner, job_.b.outer, t.BLayoutInfoB, t.BLayoutInfoN * t.BLayoutInfoG,
                           t.BLayoutInfoD, step_b),
                    stride(to.place == Place::GM ? C::layout : LayoutMode::NORMAL, to.inner, to.outer, t.CLayoutInfoB,
                           t.CLayoutInfoN * t.CLayoutInfoG, t.CLayoutInfoS2, 0),
                    count_a,
                    count_b,
                    loops};
        Check::check_pitch(job_.a, A::format, 'A');
        Check::check_pitch(job_.b, B::format, 'B');
        const int groups = larger(t.ALayoutInfoG, t.BLayoutInfoG);
        batch.summed = t.CLayoutInfoG == 1 && groups > 1 ? smaller(groups, larger(count_a, count_b)) : 1;
        batch.bias_step = kConfig.isBiasBatch ? job_.n : 0;
        return batch;
    }

    void restart() { tile_ = {}; }

    TCubeTiling tiling_;
    Job job_ = [] {
        Job job;
        job.scale = 0x3f800000U | std::uint64_t{1} << 46;  // one, signed
        return job;
    }();
    Tile tile_;
    int org_c_ = 0, batch_a_ = 1, batch_b_ = 1;
    std::uint8_t vector_core_ = 0;

private:
    template <typename T>
    static bool bypasses_l2(const GlobalTensor<T>& tensor) {
        return (tensor.operand().flags & isa::Operand::kBypassL2) != 0;
    }
    template <typename T>
    static Place place_of(const LocalTensor<T>& tensor) {
        const Space space = tensor.operand().space;
        if (space != Space::L1 && space != Space::UB) {
            port::fail(Rule::Unsupported, "use a tensor at TSCM, VECIN or VECOUT", "Matmul is given a tensor in %s",
                       name_of(space));
        }
        return space == Space::L1 ? Place::L1 : Place::UB;
    }

    void set(Source& source, Place place, std::uint64_t address, bool transposed, bool bypass = false) {
        source = {address, 0, 0, 0, place, transposed, bypass};
        restart();
    }
    template <typename T>
    void set(Source& source, const GlobalTensor<T>& tensor, bool transposed) {
        set(source, Place::GM, reinterpret_cast<std::uint64_t>(tensor.GetPhyAddr()), transposed, bypasses_l2(tensor));
    }
    template <typename T>
    void set(Source& source, const LocalTensor<T>& tensor, bool transposed) {
        set(source, place_of(tensor), tensor.operand().address, transposed);
    }

    template <class Type, typename Tensor>
    void set_input(Source& source, const Tensor& tensor, bool transposed, const char* call) {
        // The fractals of 16-bit elements are square, so they take the same room in L1 either way.
        Check::check_transposition(Type::isTrans || sizeof(typename Type::T) == 2, transposed, call);
        set(source, tensor, transposed != (Type::format == CubeFormat::COLUMN_MAJOR));
    }
    template <typename Tensor>
    void set_bias(const Tensor& bias) {
        Check::check_enabled(kConfig.enableSetBias, "SetBias", "enableSetBias");
        set(job_.bias, bias, false);
    }
    template <typename Tensor>
    void set_scales(const Tensor& scales) {
        Check::check_enabled(kConfig.enableQuantVector, "SetQuantVector", "enableQuantVector");
        set(job_.scales, scales, false);
    }
    void set_original(int m, int n, int ka, int kb) {
        tiling_.M = m;
        tiling_.N = n;
        tiling_.Ka = ka;
        tiling_.Kb = kb;
    }

    // The tiler does not know a constant base block, and may have filled L1 with smaller ones.
    static void fit_depths(TCubeTiling& t) {
        constexpr MatmulApiStaticTiling kFixed = Traits::kTiling;
        const auto fit = [](int fixed, int planned, std::int32_t& step, std::int32_t& depth) {
            const int ratio = planned > 0 ? divide_up(fixed, planned) : 1;
            step = larger(step / ratio, 1);
            depth = larger(depth / ratio, 1);
        };
        if constexpr (kFixed.baseK > 0 && kFixed.depthA1 < 0) {
            fit(kFixed.baseM * kFixed.baseK, t.baseM * t.baseK, t.stepKa, t.depthA1);
            fit(kFixed.baseN * kFixed.baseK, t.baseN * t.baseK, t.stepKb, t.depthB1);
        }
    }

    // Two tiles are computed together if L0C holds them. SpecialMDL has its pairs along N.
    void choose_pairs(bool may_pair) {
        Blocking& b = job_.blocking;
        if (!Traits::kOuter) {
            b.n_first = tiling_.iterateOrder == 1 && !(may_pair && b.step_n > 1);
        }
        const int unit = larger(kSide, kC0<SrcAT>);
        job_.pairs = may_pair && 2 * pad_to(b.base_m, unit) * pad_to(b.base_n, unit) * sizeof(typename Traits::Sum) <=
                                     ASCSIM_L0C_BYTES;
    }

    // IBShare keeps all of the shared input in L1, and the other input makes room.
    void keep_shared_input() {
        constexpr int kReserve = 16 * 1024;  // for a bias, scales and padding
        Blocking& b = job_.blocking;
        const int blocks =
            (A::ibShare ? divide_up(job_.m, b.base_m) : divide_up(job_.n, b.base_n)) * divide_up(job_.k, b.base_k);
        const auto bytes = [&](int x) {
            return static_cast<int>(api::byte_count<SrcAT>(pad_to(x, kC0<SrcAT>) * pad_to(b.base_k, kSide)));
        };
        const int kept =
            smaller(blocks, kMaxSlots) * bytes(A::ibShare ? b.base_m : b.base_n) * (kConfig.enableDoubleCache ? 2 : 1);
        const int others =
            (static_cast<int>(ASCSIM_L1_BYTES) - kReserve - kept) / bytes(A::ibShare ? b.base_n : b.base_m);
        const bool fits = blocks <= kMaxSlots && others > 0;
        const int copies = kConfig.enableDoubleCache ? 2 : 1;
        (A::ibShare ? b.depth_a : b.depth_b) =
            fits ? blocks : larger((A::ibShare ? tiling_.depthA1 : tiling_.depthB1) / copies, 1);
        (A::ibShare ? b.depth_b : b.depth_a) =
            smaller(A::ibShare ? tiling_.depthB1 : tiling_.depthA1, fits ? others : INT32_MAX);
    }

    // The vector cores' passes get the same version only for an input that they share.
    std::uint32_t version(bool shared) const { return 2 * passes_ + (shared ? 0 : vector_core_); }

    // In GM an input is a part of the whole matrix, and so it is in L1 for MDL on architecture 3510. Elsewhere it
    // stands alone, in rows of whole blocks.
    template <typename T>
    void lay_out(Source& s, bool k_major, int all_x, int all_k, int x, int k, bool shared) const {
        const bool whole = s.place == Place::GM || (s.place == Place::L1 && kNewest && kConfig.doMultiDataLoad);
        s.inner = whole ? (k_major ? all_x : all_k) : pad_to(k_major ? x : k, kC0<T>);
        s.outer = whole ? (k_major ? all_k : all_x) : k_major ? k : x;
        s.version = version(shared);
    }

    // In BSNGD and SBNGD the matrices of a batch are interleaved row by row.
    static BatchStride stride(LayoutMode layout, std::int32_t& inner, int outer, int batches, int heads, int width,
                              std::int64_t given) {
        if (layout != LayoutMode::BSNGD && layout != LayoutMode::SBNGD) {
            return {0, given != 0 ? given : std::int64_t{inner} * outer, 1};
        }
        if (heads <= 0 || width <= 0) {
            port::fail(Rule::Parameter, "call SetALayout, SetBLayout and SetCLayout on the tiler",
                       "IterateBatch finds no layout in the tiling");
        }
        inner = (layout == LayoutMode::SBNGD ? batches : 1) * heads * width;
        return {width, layout == LayoutMode::SBNGD ? heads * width : std::int64_t{inner} * outer, heads};
    }

    std::uint32_t passes_ = 0;
};

}  // namespace ascsim::matmul
