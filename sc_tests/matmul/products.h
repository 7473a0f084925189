// Seeded products: the tiler and Matmul against a plain loop.
#pragma once

#include <random>

#include "host.h"
#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "tiling/tiling_api.h"

using namespace AscendC;
namespace mt = matmul_tiling;

inline std::mt19937 generator(7);
inline int failures = 0;
inline int Pick(int least, int most) { return least + static_cast<int>(generator() % (most - least + 1)); }
constexpr int Up(int value, int unit) { return (value + unit - 1) / unit * unit; }

template <typename T>
constexpr mt::DataType kType = std::is_same_v<T, half>           ? mt::DataType::DT_FLOAT16
                               : std::is_same_v<T, float>        ? mt::DataType::DT_FLOAT
                               : std::is_same_v<T, bfloat16_t>   ? mt::DataType::DT_BF16
                               : std::is_same_v<T, int8_t>       ? mt::DataType::DT_INT8
                               : std::is_same_v<T, fp8_e4m3fn_t> ? mt::DataType::DT_FLOAT8_E4M3FN
                                                                 : mt::DataType::DT_INT32;

// Where an element of a matrix lies. An NZ matrix is made of columns that are `width` elements wide.
struct Storage {
    bool nz, transposed;
    int rows, columns, width;
    int unit = 16;  // inputs have whole fractals, but a result has just its own rows

    __host__ __aicore__ int At(int row, int column) const {
        const int r = transposed ? column : row, c = transposed ? row : column;
        return nz ? (c / width * Up(transposed ? columns : rows, unit) + r) * width + c % width
                  : r * (transposed ? rows : columns) + c;
    }
    int Size() const {
        return !nz          ? rows * columns
               : transposed ? Up(columns, 16) * Up(rows, width)
                            : Up(rows, 16) * Up(columns, width);
    }
};

struct Arguments {
    uint8_t *a, *b, *bias, *c;
    Storage in_a, in_b, out;
    bool by_tiles;
    TCubeTiling tiling;
};

constexpr MatmulConfig OptionsOf(const MatmulConfig& config) { return config; }
constexpr MatmulConfig OptionsOf(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

// The configuration with one more option switched on.
constexpr MatmulConfig With(MatmulConfig config, bool MatmulConfig::* option) {
    config.*option = true;
    return config;
}

template <typename In, typename Out, CubeFormat kIn, CubeFormat kOut, const auto& kConfig>
struct Kind {
    using T = In;
    using C = Out;
    using Sum = std::conditional_t<std::is_same_v<In, int8_t>, int32_t, float>;
    using Input = MatmulType<TPosition::GM, kIn, In, true>;
    using Object = Matmul<Input, Input, MatmulType<TPosition::GM, kOut, Out>,
                          MatmulType<TPosition::GM, CubeFormat::ND, Sum>, kConfig>;
    static constexpr bool kNzIn = kIn == CubeFormat::NZ, kNzOut = kOut == CubeFormat::NZ;
    static constexpr MatmulConfig kOptions = OptionsOf(kConfig);
};

template <typename T>
__aicore__ GlobalTensor<T> Global(uint8_t* address, int offset) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address) + offset);
    return tensor;
}

template <typename K>
__aicore__ void MultiplyShare(typename K::Object& mm, const Arguments& x) {
    const TCubeTiling& t = x.tiling;
    const int along_m = Up(t.M, t.singleCoreM) / t.singleCoreM;
    const int row = GetBlockIdx() % along_m * t.singleCoreM, column = GetBlockIdx() / along_m * t.singleCoreN;
    if (column >= t.N) {
        return;
    }
    mm.SetTensorA(Global<typename K::T>(x.a, x.in_a.At(row, 0)), x.in_a.transposed);
    mm.SetTensorB(Global<typename K::T>(x.b, x.in_b.At(0, column)), x.in_b.transposed);
    if (t.isBias != 0) {
        mm.SetBias(Global<typename K::Sum>(x.bias, column));
    }
    mm.SetTail(std::min(t.singleCoreM, t.M - row), std::min(t.singleCoreN, t.N - column), t.Ka);
    const auto c = Global<typename K::C>(x.c, x.out.At(row, column));
    while (x.by_tiles && mm.Iterate()) {
        mm.GetTensorC(c);
    }
    if (!x.by_tiles) {
        mm.IterateAll(c);
    }
    mm.End();
}

template <typename T>
std::vector<T> LayOut(const std::vector<float>& values, const Storage& layout) {
    std::vector<T> result(layout.Size(), static_cast<T>(0.0f));
    for (size_t i = 0; i < values.size(); ++i) {
        result[layout.At(i / layout.columns, i % layout.columns)] = static_cast<T>(values[i]);
    }
    return result;
}

// Extents are multiples of `unit`. launch(cores, arguments) runs the kernel.
template <typename K, typename Launch>
void CheckProducts(const char* name, int count, int unit, Launch launch) {
    using T = typename K::T;
    for (int i = 0; i < count; ++i) {
        const int m = Up(Pick(1, i % 2 ? 40 : 200), unit), n = Up(Pick(1, 200), unit), k = Up(Pick(1, 300), unit);
        const bool biased = Pick(0, 1);
        Arguments x{};
        x.in_a = {K::kNzIn, Pick(0, 1) == 1, m, k, 32 / sizeof(T)};
        x.in_b = {K::kNzIn, Pick(0, 1) == 1, k, n, 32 / sizeof(T)};
        if (ASCSIM_ARCH <= 2002 && sizeof(T) == 1) {
            x.in_a.transposed = false;
        }
        x.out = {K::kNzOut, false, m, n, 16, 1};
        x.by_tiles = Pick(0, 2) == 0;

        mt::MultiCoreMatmulTiling tiler(*platform_ascendc::PlatformAscendCManager::GetInstance());
        const auto format = [](bool nz) { return nz ? mt::CubeFormat::NZ : mt::CubeFormat::ND; };
        tiler.SetDim(Pick(1, ASCSIM_ARCH == 3002 ? 1 : 6));
        tiler.SetAType(mt::TPosition::GM, format(K::kNzIn), kType<T>, x.in_a.transposed);
        tiler.SetBType(mt::TPosition::GM, format(K::kNzIn), kType<T>, x.in_b.transposed);
        tiler.SetCType(mt::TPosition::GM, format(K::kNzOut), kType<typename K::C>);
        tiler.SetBiasType(mt::TPosition::GM, mt::CubeFormat::ND, kType<typename K::Sum>);
        tiler.SetOrgShape(m, n, k);
        tiler.SetShape(m, n, k);
        tiler.EnableBias(biased);
        constexpr MatmulConfig kOptions = K::kOptions;
        if (kOptions.scheduleType == ScheduleType::OUTER_PRODUCT) {
            tiler.SetMatmulConfigParams(!kOptions.doNorm, false, mt::ScheduleType::OUTER_PRODUCT,
                                        kOptions.iterateOrder == IterateOrder::ORDER_M ? mt::MatrixTraverse::FIRSTM
                                                                                       : mt::MatrixTraverse::FIRSTN);
        } else {
            tiler.SetMatmulConfigParams(!kOptions.doNorm);
        }
        // Small buffers give these small products many tiles, and make L1 turn over.
        tiler.SetBufferSpace(Pick(0, 1) ? -1 : Pick(12, 60) * 1024,
                             Pick(0, 2) ? Pick(kOptions.iterateOrder == IterateOrder::UNDEF ? 4 : 8, 24) * 1024 : -1);
        tiler.SetSplitRange(-1, -1, Pick(0, 1) ? -1 : 32 * Pick(1, 2));
        bool good = tiler.GetTiling(x.tiling) == 0;

        const auto a = test::Numbers<float>(m * k, generator()), b = test::Numbers<float>(k * n, generator());
        const auto bias = test::Numbers<typename K::Sum>(Up(n, 16), generator());
        test::Buffer<T> left(LayOut<T>(a, x.in_a)), right(LayOut<T>(b, x.in_b));
        test::Buffer<typename K::Sum> row(bias);
        test::Buffer<typename K::C> c(x.out.Size());
        x.a = left.Bytes(), x.b = right.Bytes(), x.bias = row.Bytes(), x.c = c.Bytes();
        if (good) {
            launch(x.tiling.usedCoreNum, x);
            good = aclrtSynchronizeDevice() == ACL_SUCCESS;
        }
        const auto got = c.Read();
        const auto want = test::Product(a, b, m, k, n);
        for (int at = 0; good && at < m * n; ++at) {
            const auto rounded = static_cast<typename K::C>(want[at] + (biased ? bias[at % n] : 0));
            good = static_cast<float>(got[x.out.At(at / n, at % n)]) == static_cast<float>(rounded);
            if (!good) {
                std::printf("wrong element (%d, %d): %g, not %g\n", at / n, at % n,
                            static_cast<float>(got[x.out.At(at / n, at % n)]), static_cast<float>(rounded));
            }
        }
        if (!good) {
            ++failures;
            std::printf("%s: %d x %d x %d, transposed %d %d, bias %d, base %d x %d x %d on %d cores is wrong\n", name,
                        m, n, k, x.in_a.transposed, x.in_b.transposed, biased, x.tiling.baseM, x.tiling.baseN,
                        x.tiling.baseK, x.tiling.usedCoreNum);
        }
    }
}

inline int Verdict() {
    std::puts(failures == 0 ? "PASS" : "FAIL");
    return failures != 0;
}
