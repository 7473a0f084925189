// The Matmul object's calls that compute and fetch results.
#pragma once

#include "lib/matmul/requests.h"
#pragma ascsim on_demand MatmulType* MatmulImpl

namespace ascsim::matmul {

template <class Traits>
class Object : public Requests<Traits> {
    using Base = Requests<Traits>;
    using Base::job_, Base::tile_, Base::engine_, Base::structures_, Base::link_, Base::last_, Base::tiles_,
        Base::ahead_, Base::waiting_, Base::batches_ahead_, Base::tiles_per_batch_, Base::index_, Base::state_,
        Base::staged_, Base::follows_;
    using Base::kConfig, Base::kHasStructure;
    using Base::step, Base::defer_next, Base::oldest, Base::prepare_fetch, Base::begin, Base::message,
        Base::batch_message, Base::submit, Base::flush, Base::fetch, Base::deliver;
    using typename Base::Check, typename Base::Data, typename Base::Kind, typename Base::Out, typename Base::State,
        typename Base::T;

public:
    template <bool kSync = true>
    bool Iterate(bool accumulates = false) {
        Check::check_mode(ITERATE_MODE_NORMAL, "Iterate");
        const bool asynchronous = !kSync && link_ != nullptr && !kConfig.isCO1Shared;
        if (asynchronous && Traits::C::pos != TPosition::GM && !Traits::kSplits) {
            return iterate_ahead(accumulates);
        }
        const bool more = defer_next(accumulates);
        follows_ = asynchronous && more;
        return more;
    }

    template <bool kSync = true, typename Sum>
    bool Iterate(bool accumulates, const LocalTensor<Sum>& results) {
        Check::check_mode(ITERATE_MODE_NORMAL, "Iterate");
        if (link_ != nullptr) {
            port::fail(Rule::Unsupported, "define ASCENDC_CUBE_ONLY, and call it on the cube core",
                       "Iterate is given a tensor in L0C on a vector core");
        }
        const bool more = step();
        if (more) {
            engine_.compute(job_, tile_, {}, accumulates, false, results.operand().address);
        }
        return more;
    }

    template <bool kSync = true>
    void GetTensorC(const GlobalTensor<T>& c, std::uint8_t atomic = 0, bool sequential = false) {
        prepare_fetch();
        const Target to = this->target(c, atomic, sequential);
        if (ahead_ == 0) {
            this->template finish<kSync>(fetch(to));
            return;
        }
        pass_next_on(to, engine_.work.room());
        if (kSync) {
            order<HardEvent::MTE3_S>();
        }
    }

    template <bool kSync = true, bool kPads = false>
    void GetTensorC(const LocalTensor<T>& c, std::uint8_t atomic = 0, bool sequential = false,
                    std::uint32_t /*height*/ = 0, std::uint32_t /*width*/ = 0, std::uint32_t /*source_gap*/ = 0,
                    std::uint32_t /*destination_gap*/ = 0) {
        static_assert(!kPads,
                      "[unsupported] GetTensorC's doPad is deprecated and not modelled; use CubeFormat::ND_ALIGN");
        prepare_fetch();
        Target to = this->target(c, atomic, sequential);
        if (ahead_ != 0) {
            const GlobalTensor<T> tile = GetTensorC<false>();
            read_back<T>(to.address, reinterpret_cast<std::uint64_t>(tile.GetPhyAddr()), {0, 1, taken_size_, 0, 0, 0});
        } else {
            deliver(to, Out::patch(job_, tile_, to), [&](const Target& place) { return fetch(place); });
        }
        if (kSync) {
            WaitGetTensorC();
        }
    }

    template <bool kSync = true>
    void GetTensorC(const GlobalTensor<T>& c, const LocalTensor<T>& copy, std::uint8_t atomic = 0,
                    bool sequential = false) {
        prepare_fetch();
        const Target to = this->target(c, atomic, sequential);
        if (ahead_ != 0) {
            pass_next_on(to, copy.view());
            return;
        }
        const Patch patch = Out::patch(job_, oldest().tile, to);
        this->template finish<true>(fetch(to));
        const std::uint64_t from = to.address + patch.offset * sizeof(T);
        for (int run = 0; run < patch.runs; ++run) {
            read_back<T>(copy.operand().address + run * pad_to(patch.length, kC0<T>) * sizeof(T),
                         from + std::int64_t{run} * patch.stride * sizeof(T), {0, 1, patch.length, 0, 0, 0});
        }
        WaitGetTensorC();
    }

    // The next tile of an asynchronous Iterate, where the cube left it.
    template <bool kSync = true>
    GlobalTensor<T> GetTensorC(std::uint8_t /*atomic*/ = 0, bool /*sequential*/ = false) {
        if (ahead_ == 0) {
            port::fail(Rule::Parameter, "call Iterate<false> first, and fetch each tile once",
                       "GetTensorC finds no tile in the workspace");
        }
        --ahead_;
        Traits::next(job_, taken_);
        link_->mailbox.await(Mailbox::kTiles + index_, ++tiles_);
        taken_size_ = packed_size(taken_);
        next_tile_ += taken_size_ * sizeof(T);
        return global<T>(next_tile_ - taken_size_ * sizeof(T));
    }

    void AsyncGetTensorC(const LocalTensor<T>& c) { GetTensorC<false>(c); }
    void WaitGetTensorC() {
        if (link_ != nullptr || port::block().kind == CoreKind::Coupled) {
            order<HardEvent::MTE2_V>();
        }
    }

    template <bool kSync = true>
    void IterateAll(const GlobalTensor<T>& c, std::uint8_t atomic = 0, bool sequential = false, bool /*waits*/ = false,
                    bool pretends = false) {
        Target to = this->target(c, atomic, sequential);
        to.order = sequential ? Target::Order::Packed : to.order;
        Check::check_mode(ITERATE_MODE_ALL, "IterateAll");
        begin(!sequential || Traits::kOuter);
        Message request = message(Kind::All, to);
        request.batch.loops = pretends ? 0 : 1;
        this->template finish<kSync>(submit(request));
    }

    template <bool kSync = true>
    void IterateAll(const LocalTensor<T>& c, std::uint8_t atomic = 0) {
        const Target to = this->target(c, atomic, false);
        Check::check_mode(ITERATE_MODE_ALL, "IterateAll");
        begin(false);
        const int size = Out::kNz ? to.outer * pad_to(job_.n, Out::kColumn) : job_.m * pad_to(to.inner, Out::kRowUnit);
        deliver(to, {0, 1, size, 0, 0, 0}, [&](const Target& place) { return submit(message(Kind::All, place)); });
        WaitGetTensorC();
    }

    void WaitIterateAll() { this->template finish<true>(last_); }
    void WaitIterateBatch() { this->template finish<true>(last_); }

    template <bool kSync = true, bool kWaits = false>
    void IterateBatch(const GlobalTensor<T>& c, std::uint32_t count_a, std::uint32_t count_b, bool sequential,
                      std::uint32_t step_a = 0, std::uint32_t step_b = 0, std::uint32_t /*step_c*/ = 0,
                      bool accumulates = false, std::uint8_t atomic = 0) {
        Check::check_mode(ITERATE_MODE_BATCH, "IterateBatch");
        Message request = batch_message(this->target(c, atomic, false), 1, count_a, count_b, step_a, step_b);
        request.target.order = sequential ? Target::Order::Packed : Target::Order::InPlace;
        request.accumulates = accumulates;
        this->template finish<kSync>(submit(request));
    }

    template <bool kSync = true>
    void IterateBatch(const LocalTensor<T>& c, std::uint32_t count_a, std::uint32_t count_b, bool /*sequential*/,
                      std::uint32_t step_a = 0, std::uint32_t step_b = 0, std::uint32_t /*step_c*/ = 0,
                      bool accumulates = false, std::uint8_t atomic = 0) {
        Check::check_mode(ITERATE_MODE_BATCH, "IterateBatch");
        Message request = batch_message(this->target(c, atomic, false), 1, count_a, count_b, step_a, step_b);
        request.accumulates = accumulates;
        const auto size = static_cast<int>(request.batch.c.offset(larger(count_a, count_b) / request.batch.summed));
        deliver(request.target, {0, 1, size, 0, 0, 0}, [&](const Target& place) {
            request.target = place;
            return submit(request);
        });
        WaitGetTensorC();
    }

    // The cube core's form, with the counts of SetBatchNum. Only a real bool selects it.
    template <typename Tensor, typename Bool, typename = std::enable_if_t<std::is_same_v<Bool, bool>>>
    void IterateBatch(const Tensor& c, Bool accumulates, std::uint32_t atomic, bool sequential,
                      std::uint32_t step_a = 0, std::uint32_t step_b = 0, std::uint32_t step_c = 0) {
        IterateBatch(c, static_cast<std::uint32_t>(this->batch_a_), static_cast<std::uint32_t>(this->batch_b_),
                     sequential, step_a, step_b, step_c, accumulates, static_cast<std::uint8_t>(atomic));
    }

    template <bool kSync = true, bool kWaits = false>
    void IterateNBatch(std::uint32_t loops, std::uint32_t count_a, std::uint32_t count_b, bool sequential,
                       std::uint32_t step_a = 0, std::uint32_t step_b = 0, std::uint32_t /*step_c*/ = 0) {
        Check::check_mode(ITERATE_MODE_N_BATCH, "IterateNBatch");
        if (workspace_ == 0) {
            port::fail(Rule::Parameter, "call SetWorkspace first", "IterateNBatch has nowhere to put its results");
        }
        Message request =
            batch_message(this->target(global<T>(workspace_), 0, false), loops, count_a, count_b, step_a, step_b);
        request.target.order = sequential ? Target::Order::Packed : Target::Order::InPlace;
        batch_results_ = request.batch.c;
        batches_taken_ = 0;
        // The cube reports each tile, so that GetBatchTensorC need not wait for the later batches.
        if (!kSync && !kWaits && link_ != nullptr) {
            request.kind = Kind::Tiles;
            tiles_per_batch_ = 0;
            for (Tile tile; Traits::next(job_, tile);) {
                tiles_per_batch_ += larger(request.batch.count_a, request.batch.count_b) / request.batch.summed;
            }
            batches_ahead_ = request.batch.loops;
        }
        this->template finish<kSync>(submit(request));
    }

    template <bool kSync = true>
    GlobalTensor<T> GetBatchTensorC(std::uint32_t count_a, std::uint32_t count_b, bool /*sequential*/ = false) {
        if (batches_ahead_ != 0) {
            --batches_ahead_;
            link_->mailbox.await(Mailbox::kTiles + index_, tiles_ += tiles_per_batch_);
        } else {
            this->template finish<true>(last_);
        }
        return global<T>(workspace_)[batch_results_.offset(batches_taken_++ * larger(count_a, count_b))];
    }
    template <bool kSync = true>
    void GetBatchTensorC(const LocalTensor<T>& c, std::uint32_t count_a, std::uint32_t count_b,
                         bool /*sequential*/ = false) {
        const auto from = reinterpret_cast<std::uint64_t>(GetBatchTensorC(count_a, count_b).GetPhyAddr());
        read_back<T>(c.operand().address, from,
                     {0, 1, larger(count_a, count_b) * job_.m * pad_to(job_.n, Out::kRowUnit), 0, 0, 0});
        WaitGetTensorC();
    }
    template <bool kSync = true, typename... Arguments>
    decltype(auto) GetBatchC(const Arguments&... arguments) {
        return GetBatchTensorC<kSync>(arguments...);
    }

    template <typename U>
    void SetWorkspace(const GlobalTensor<U>& workspace) {
        SetWorkspace(workspace.GetPhyAddr(), 0);
    }
    template <typename U>
    void SetWorkspace(const U* workspace, int /*count*/) {
        Check::check_single_master("SetWorkspace");
        workspace_ = reinterpret_cast<std::uint64_t>(workspace);
    }
    void SetLocalWorkspace(const LocalTensor<std::uint8_t>& room) { engine_.work.given = room.view(); }

    using Base::SetSelfDefineData;
    template <typename Given, typename = std::enable_if_t<!std::is_convertible_v<Given, std::uint64_t>>>
    void SetSelfDefineData(const Given& data) {
        static_assert(std::is_same_v<Given, Data> || (!kHasStructure && sizeof data <= sizeof(std::uint64_t)),
                      "[parameter] no callback takes this structure; make it the type of their last parameter");
        static_assert(std::is_trivially_copyable_v<Given>,
                      "[parameter] SetSelfDefineData copies the bytes of its structure; give it plain members only");
        if (!kNewest) {
            port::fail(Rule::Unsupported, "keep the structure in GM, and pass its address as a uint64_t",
                       "SetSelfDefineData takes a structure only on architecture 3510");
        }
        std::uint64_t word = 0;
        if constexpr (!kHasStructure) {
            __builtin_memcpy(&word, &data, sizeof data);
        } else if (link_ == nullptr) {
            __builtin_memcpy(structures_[0], &data, sizeof data);
        } else {
            flush();
            link_->send_data(index_, &data, sizeof data);
            word = port::block().sub_index;
        }
        SetSelfDefineData(word);
    }

    void SetAntiQuantScalar(typename Base::SrcT offset, typename Base::SrcT scale) {
        set_anti_quant("SetAntiQuantScalar", kConfig.isPerTensor, Place::Scalar, api::bits_in(offset),
                       api::bits_in(scale));
    }
    void SetAntiQuantVector(const LocalTensor<typename Base::SrcT>& offsets,
                            const LocalTensor<typename Base::SrcT>& scales) {
        set_anti_quant("SetAntiQuantVector", !kConfig.isPerTensor, Place::UB, offsets.operand().address,
                       scales.operand().address);
    }

    template <bool kDebugs = true>
    MatrixOffset GetOffsetC() const {
        const int row = tile_.m * job_.blocking.base_m;
        const int column = tile_.n * job_.blocking.base_n;
        return {row * this->tiling_.N + column, tile_.m, tile_.n, Traits::height(job_, tile_),
                Traits::width(job_, tile_)};
    }

    void End() {
        // A tile that nobody fetched would keep the server from the other vector core.
        if (link_ != nullptr && (state_ == State::Computed || waiting_ != 0)) {
            submit(message(Kind::Drop, {}));
        }
        waiting_ = 0;
        follows_ = false;
        state_ = State::Idle;
        this->restart();
        if (port::block().kind != CoreKind::Vector) {
            engine_.release();
        }
    }

private:
    void set_anti_quant(const char* call, bool matches, Place place, std::uint64_t offset, std::uint64_t scale) {
        if (!Traits::kAntiQuant) {
            port::fail(Rule::Unsupported, "give A the type half and B the type int8_t, on architecture 2002",
                       "%s has no 8-bit B to convert", call);
        }
        Check::check_enabled(matches, call, "isPerTensor");
        engine_.work.offset = {offset, 0, 0, 0, place};
        engine_.work.scale = {scale, 0, 0, 0, place};
        this->restart();
    }

    Patch packed(const Tile& tile) const {
        Target target;
        target.order = Target::Order::Packed;
        return Out::patch(job_, tile, target);
    }
    int packed_size(const Tile& tile) const {
        const Patch p = packed(tile);
        return p.runs * p.stride;
    }

    // Takes the next tile of an asynchronous Iterate from the workspace to GM.
    void pass_next_on(const Target& to, const api::LocalView& room) {
        if constexpr (kHasFixpipe && Traits::C::pos != TPosition::GM) {
            const GlobalTensor<T> tile = GetTensorC<false>();
            pass_on<Out>(to, Out::patch(job_, taken_, to), tile, packed(taken_), room);
        }
    }

    // The first call sets the cube to work on every tile; each call then says whether one is left.
    bool iterate_ahead(bool accumulates) {
        if (tile_.m >= 0 && ahead_ == 0) {
            this->restart();
        } else if (tile_.m < 0) {
            begin(false);
            std::uint64_t elements = 0;
            link_->await_all();
            order<HardEvent::MTE2_S>();
            for (Tile tile; Traits::next(job_, tile); ++ahead_) {
                elements += packed_size(tile);
            }
            Target to;
            to.address = next_tile_ = workspace_ != 0 ? workspace_ : link_->reserve(elements * sizeof(T), !staged_);
            to.order = Target::Order::Packed;
            taken_ = {};
            Message request = message(Kind::Tiles, to);
            request.accumulates = accumulates;
            submit(request);
            tile_.m = 0;
        }
        return ahead_ != 0;
    }

    Tile taken_;
    BatchStride batch_results_;
    std::uint64_t workspace_ = 0, next_tile_ = 0;
    int taken_size_ = 0, batches_taken_ = 0;
};

}  // namespace ascsim::matmul

namespace AscendC {

template <class A, class B, class C, class Bias = C, const auto& kConfig = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>,
          template <const auto&, typename...> class Policy = Impl::Detail::MatmulPolicy>
using MatmulImpl =
    ascsim::matmul::Object<ascsim::matmul::Traits<A, B, C, Bias, kConfig, Callbacks, Policy<kConfig>::kKind>>;

template <class A, class B, class C, class Bias = C, const auto& kConfig = CFG_NORM,
          class Callbacks = MatmulCallBackFunc<>,
          template <const auto&, typename...> class Policy = Impl::Detail::MatmulPolicy>
using Matmul = MatmulImpl<A, B, C, Bias, kConfig, Callbacks, Policy>;

}  // namespace AscendC
