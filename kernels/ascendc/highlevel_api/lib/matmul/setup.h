// The calls that describe a product: tiling, shapes and inputs.
#pragma once

#include "lib/matmul/job.h"
#pragma ascsim on_demand MatmulType* MatmulImpl

namespace ascsim::matmul {

template <class Traits>
class Setup {
    using A = typename Traits::A;
    using B = typename Traits::B;
    using C = typename Traits::C;
    static constexpr MatmulConfig kConfig = Traits::kConfig;

public:
    using SrcAT = typename A::T;
    using SrcBT = typename B::T;
    using SrcT = SrcAT;
    using DstT = typename C::T;
    using BiasT = typename Traits::Bias::T;

    void Init(const TCubeTiling* tiling, TPipe* /*pipe*/ = nullptr) {
        TCubeTiling& t = tiling_;
        t = tiling != nullptr ? *tiling : TCubeTiling{};
#define ASCSIM_OVERRIDE(name) t.name = Traits::kTiling.name >= 0 ? Traits::kTiling.name : t.name;
        ASCSIM_CUBE_TILING_FIELDS(ASCSIM_OVERRIDE)
#undef ASCSIM_OVERRIDE
        if (tiling == nullptr) {
            SetOrgShape(t.singleCoreM, t.singleCoreN, t.singleCoreK);
        }
        const auto count = [](std::int32_t value) {
            return static_cast<std::int16_t>(most(least(value, INT16_MAX), 1));
        };
        const auto small = [](std::int32_t value) { return static_cast<std::int8_t>(most(value & 0x7f, 1)); };
        const bool ordered =
            kConfig.scheduleType == ScheduleType::OUTER_PRODUCT && kConfig.iterateOrder != IterateOrder::UNDEF;
        job_.blocking = {count(t.baseM),
                         count(t.baseN),
                         count(t.baseK),
                         count(t.depthA1),
                         count(t.depthB1),
                         count(t.stepM),
                         count(t.stepN),
                         count(t.stepKa),
                         count(t.stepKb),
                         small(t.mxTypePara),
                         small(t.mxTypePara >> 8),
                         ordered ? kConfig.iterateOrder == IterateOrder::ORDER_N : t.iterateOrder == 1,
                         small(t.dbL0A),
                         small(t.dbL0B),
                         small(t.dbL0C)};
        org_c_ = 0;
        SetSingleShape(t.singleCoreM, t.singleCoreN, t.singleCoreK);
    }

    void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
    void SetOrgShape(int m, int n, int ka, int kb, int c_columns = 0) {
        tiling_.M = m;
        tiling_.N = n;
        tiling_.Ka = ka;
        tiling_.Kb = kb;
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
        SetSingleShape(m < 0 ? job_.m : m, n < 0 ? job_.n : n, k < 0 ? job_.k : k);
    }

    void SetTensorA(const GlobalTensor<SrcAT>& a, bool transposed = false) {
        set(job_.a, a, transposed != (A::format == CubeFormat::COLUMN_MAJOR));
    }
    void SetTensorA(const LocalTensor<SrcAT>& a, bool transposed = false) { set(job_.a, a, transposed); }
    void SetTensorA(SrcAT value) { set(job_.a, Place::Scalar, api::bits_in(value), false); }
    void SetTensorB(const GlobalTensor<SrcBT>& b, bool transposed = false) {
        set(job_.b, b, transposed != (B::format == CubeFormat::COLUMN_MAJOR));
    }
    void SetTensorB(const LocalTensor<SrcBT>& b, bool transposed = false) { set(job_.b, b, transposed); }
    void SetTensorB(SrcBT value) { set(job_.b, Place::Scalar, api::bits_in(value), false); }

    template <template <typename> class Tensor>
    void SetTensorScaleA(const Tensor<fp8_e8m0_t>& scales, bool transposed = false) {
        set(job_.side_a, scales, transposed);
    }
    template <template <typename> class Tensor>
    void SetTensorScaleB(const Tensor<fp8_e8m0_t>& scales, bool transposed = true) {
        set(job_.side_b, scales, transposed);
    }
    void SetSparseIndex(const GlobalTensor<std::uint8_t>& indices) { set(job_.side_b, indices, true); }

    void SetBias(const GlobalTensor<BiasT>& bias) { set(job_.bias, bias, false); }
    void SetBias(const LocalTensor<BiasT>& bias) { set(job_.bias, bias, false); }
    void DisableBias() { job_.bias.place = Place::None; }
    void ClearBias() { DisableBias(); }

    void SetQuantScalar(std::uint64_t scale) {
        job_.scale = scale;
        job_.has_scale = true;
        job_.scales.place = Place::None;
    }
    void SetQuantVector(const GlobalTensor<std::uint64_t>& scales) { set(job_.scales, scales, false); }
    void SetQuantVector(const LocalTensor<std::uint64_t>& scales) { set(job_.scales, scales, false); }
    void SetAntiQuantScalar(SrcT /*offset*/, SrcT /*scale*/) { port::not_modelled("Matmul::SetAntiQuantScalar"); }
    void SetAntiQuantVector(const LocalTensor<SrcT>& /*offsets*/, const LocalTensor<SrcT>& /*scales*/) {
        port::not_modelled("Matmul::SetAntiQuantVector");
    }

    void SetHF32(bool enable = false, std::int32_t ties_away = 0) { job_.hf32 = !enable ? 0 : ties_away != 0 ? 2 : 1; }
    void SetUserDefInfo(std::uint64_t info) { job_.user_info = info; }
    void SetSelfDefineData(std::uint64_t data) { job_.user_data = data; }
    void SetBatchNum(std::int32_t a, std::int32_t b) {
        batch_a_ = a;
        batch_b_ = b;
    }
    void SetSubBlockIdx(std::uint8_t index) { vector_core_ = index; }
    std::uint8_t GetSubBlockIdx() const { return vector_core_; }

protected:
    // Starts a pass over the tiles: checks the job, and gives each input its strides and a new version.
    void begin_pass() {
        const TCubeTiling& t = tiling_;
        if (t.baseM <= 0 || t.baseN <= 0 || t.baseK <= 0 || job_.m < 0 || job_.n < 0 || job_.k < 0) {
            port::fail(Rule::Parameter, "pass REGIST_MATMUL_OBJ or Init the tiling that GetTiling filled",
                       "Matmul has the shape %d x %d x %d and the base block %d x %d x %d", job_.m, job_.n, job_.k,
                       t.baseM, t.baseN, t.baseK);
        }
        if (job_.a.place == Place::None || job_.b.place == Place::None ||
            (A::kScaled && job_.side_a.place == Place::None) ||
            ((B::kScaled || B::kSparse) && job_.side_b.place == Place::None)) {
            port::fail(Rule::Parameter,
                       "call SetTensorA and SetTensorB first, and set the scales or indices that their types ask for",
                       "Matmul lacks an input");
        }
        if (job_.bias.place != Place::None && t.isBias == 0) {
            port::report(Rule::Parameter, "call EnableBias(true) on the tiler",
                         "Matmul is given a bias, but its tiling has isBias = 0");
        }
        const int unit_m = job_.a.transposed ? most(kSide, kC0<SrcAT>) : kSide;
        const int unit_n = job_.b.transposed ? kSide : most(kSide, kC0<SrcBT>);
        const int unit_k = A::kScaled || B::kSparse                  ? 64
                           : job_.a.transposed || !job_.b.transposed ? most(kSide, kC0<SrcAT>)
                                                                     : kC0<SrcAT>;
        if ((job_.m > t.baseM && t.baseM % unit_m != 0) || (job_.n > t.baseN && t.baseN % unit_n != 0) ||
            (job_.k > t.baseK && t.baseK % unit_k != 0)) {
            port::fail(Rule::Parameter, "tell the tiler which inputs are transposed, or round the base block",
                       "Matmul's base block %d x %d x %d is no multiple of %d x %d x %d", t.baseM, t.baseN, t.baseK,
                       unit_m, unit_n, unit_k);
        }
        if (B::kSparse && !job_.b.transposed) {
            port::fail(Rule::Unsupported, "store B as N rows, and pass true to SetTensorB",
                       "a sparse B must be transposed");
        }
        if (!kHasFixpipe && sizeof(SrcAT) == 1 && (job_.a.transposed || !job_.b.transposed)) {
            port::fail(Rule::Unsupported, "store both matrices with K along their rows, and pass true to SetTensorB",
                       "Matmul cannot transpose 8-bit inputs on this product");
        }
        ++passes_;
        lay_out<SrcAT>(job_.a, job_.a.transposed, t.M, t.Ka, job_.m, job_.k, A::ibShare);
        lay_out<SrcBT>(job_.b, !job_.b.transposed, t.N, t.Kb / (B::kSparse ? 2 : 1), job_.n, job_.k, B::ibShare);
        job_.side_a.inner = parts(job_.side_a.place == Place::GM ? t.Ka : job_.k, 64);
        job_.side_b.inner = parts(job_.side_b.place == Place::GM ? t.Kb : job_.k, 64);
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
        if (atomic != 0) {
            port::fail(Rule::Unsupported, "write to GM, or add on the vector unit",
                       "Matmul cannot write atomically to a LocalTensor");
        }
        return {c.operand().address,
                org_c_ != 0 ? org_c_ : job_.n,
                up(job_.m, kSide),
                place_of(c),
                sequential ? Target::Order::AtStart : Target::Order::InPlace,
                0,
                vector_core_};
    }

    // Gives the inputs and the result the strides of their batch layouts.
    Batch lay_out_batch(Target& to, int loops, int count_a, int count_b, std::int64_t step_a, std::int64_t step_b) {
        const TCubeTiling& t = tiling_;
        if (count_a <= 0 || count_b <= 0 || most(count_a, count_b) % least(count_a, count_b) != 0) {
            port::fail(Rule::Parameter, "make one a positive multiple of the other",
                       "IterateBatch has batchA = %d and batchB = %d", count_a, count_b);
        }
        const auto dense = [](Source& s, auto type, bool k_major, int x, int k) {
            const bool nz = decltype(type)::format == CubeFormat::NZ;
            s.inner = up(k_major ? x : k, nz ? kC0<typename decltype(type)::T> : 1);
            s.outer = up(k_major ? k : x, nz ? kSide : 1);
        };
        dense(job_.a, A{}, job_.a.transposed, job_.m, job_.k);
        dense(job_.b, B{}, !job_.b.transposed, job_.n, job_.k);
        to.inner = up(job_.n, C::format == CubeFormat::NZ ? kSide : C::format == CubeFormat::ND_ALIGN ? kC0<DstT> : 1);
        to.outer = up(job_.m, C::format == CubeFormat::NZ ? kSide : 1);
        Batch batch{stride(A::layout, job_.a.inner, job_.a.outer, t.ALayoutInfoB, t.ALayoutInfoN * t.ALayoutInfoG,
                           t.ALayoutInfoD, step_a),
                    stride(B::layout, job_.b.inner, job_.b.outer, t.BLayoutInfoB, t.BLayoutInfoN * t.BLayoutInfoG,
                           t.BLayoutInfoD, step_b),
                    stride(to.place == Place::GM ? C::layout : LayoutMode::NORMAL, to.inner, to.outer, t.CLayoutInfoB,
                           t.CLayoutInfoN * t.CLayoutInfoG, t.CLayoutInfoS2, 0),
                    count_a,
                    count_b,
                    loops};
        const int groups = most(t.ALayoutInfoG, t.BLayoutInfoG);
        batch.summed = t.CLayoutInfoG == 1 && groups > 1 ? least(groups, most(count_a, count_b)) : 1;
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

    // The vector cores' passes get the same version only for an input that they share.
    std::uint32_t version(bool shared) const { return 2 * passes_ + (shared ? 0 : vector_core_); }

    // In GM an input is a part of the whole matrix; elsewhere it stands alone, in rows of whole blocks.
    template <typename T>
    void lay_out(Source& s, bool k_major, int all_x, int all_k, int x, int k, bool shared) const {
        const bool whole = s.place == Place::GM;
        s.inner = whole ? (k_major ? all_x : all_k) : up(k_major ? x : k, kC0<T>);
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
