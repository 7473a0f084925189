// Runs a few cube calls on a known image of L1, and compares what comes out with a plain loop.
#pragma once

#include <cstring>
#include <functional>

#include "host.h"
#include "kernel_operator.h"

using namespace AscendC;
using Values = std::function<float(int, int)>;

constexpr bool kOld = ASCSIM_ARCH <= 2002, kNewest = ASCSIM_ARCH == 3510;
constexpr int kM = 32, kN = 32, kK = 64;
// Where the left matrix, the right one and anything else lie in the image.
constexpr uint32_t kLeft = 0, kRight = 8192, kExtra = 16384, kImage = 20480;
template <typename T>
constexpr int kC0 = 32 / sizeof(T);
template <typename T>
constexpr uint8_t kFractals = kM * kK * sizeof(T) / 512;

inline float Left(int m, int k) { return static_cast<float>((m * 37 + k * 11 + m * k) % 13 - 6); }
inline float Right(int n, int k) { return static_cast<float>((n * 17 + k * 5 + n * k) % 11 - 5); }
inline Values Transposed(const Values& v) {
    return [=](int row, int column) { return v(column, row); };
}
inline Values Product(const Values& left = Left, const Values& right = Right, int depth = kK) {
    return [=](int m, int n) {
        float sum = 0;
        for (int k = 0; k < depth; ++k) {
            sum += left(m, k) * right(n, k);
        }
        return sum;
    };
}

struct Image {
    std::vector<uint8_t> bytes = std::vector<uint8_t>(kImage);

    template <typename T>
    void Set(uint32_t address, int index, T value) {
        std::memcpy(&bytes.at(address + index * sizeof(T)), &value, sizeof value);
    }
    // Fractals of 16 rows by 32 bytes follow each other down the columns (Nz), or else along the rows (Zz).
    template <typename T>
    Image& Put(uint32_t address, int rows, int columns, const Values& values, bool nz = true) {
        for (int i = 0; i < rows * columns; ++i) {
            const int r = i / columns, c = i % columns;
            const int fractal = nz ? c / kC0<T> * (rows / 16) + r / 16 : r / 16 * (columns / kC0<T>)+c / kC0<T>;
            Set(address, (fractal * 16 + r % 16) * kC0<T> + c % kC0<T>, static_cast<T>(values(r, c)));
        }
        return *this;
    }
};

// Both matrices as L0A and L0B hold them.
template <typename T>
Image Operands(const Values& left = Left, const Values& right = Right) {
    return Image().Put<T>(kLeft, kM, kK, left, kNewest).template Put<T>(kRight, kN, kK, right);
}

template <typename T>
__aicore__ LocalTensor<T> At(TPosition position, uint32_t address = 0, uint32_t bytes = 8192) {
    return {position, address, static_cast<uint32_t>(bytes / sizeof(T))};
}
template <typename T>
__aicore__ LocalTensor<T> L1(uint32_t address) {
    return At<T>(TPosition::A1, address, kImage);
}
template <typename T>
__aicore__ LocalTensor<T> L0A() {
    return At<T>(TPosition::A2, 0, 16384);
}
template <typename T>
__aicore__ LocalTensor<T> L0B() {
    return At<T>(TPosition::B2, 0, 16384);
}
template <typename T>
__aicore__ LocalTensor<T> L0C() {
    return At<T>(TPosition::CO1);
}
template <typename T>
__aicore__ GlobalTensor<T> Gm(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor;
}
__aicore__ inline void Settle() { PipeBarrier<PIPE_ALL>(); }

template <typename T>
__aicore__ void LoadBoth() {
    LoadData(L0A<T>(), L1<T>(kLeft), LoadData2DParams(0, kFractals<T>, 1, 0, 0, false, 0));
    LoadData(L0B<T>(), L1<T>(kRight), LoadData2DParams(0, kFractals<T>, 1, 0, 0, false, 0));
    Settle();
}

template <typename T>
using SumOf = std::conditional_t<std::is_same_v<T, int8_t>, int32_t, float>;

template <typename T>
__aicore__ void Multiply(uint16_t depth = kK) {
    Settle();
    Mmad(L0C<SumOf<T>>(), L0A<T>(), L0B<T>(), MmadParams(kM, kN, depth, 0, false, true));
    Settle();
}

// Writes kM rows of kN results from an Nz matrix in UB.
template <typename T>
__aicore__ void StoreFromUb(GM_ADDR out) {
    constexpr uint16_t kBlocks = 16 / kC0<T>;
    Settle();
    for (int i = 0; i < kN / 16; ++i) {
        DataCopy(Gm<T>(out)[16 * i], At<T>(TPosition::VECIN)[16 * kM * i], DataCopyParams(kM, kBlocks, 0, kBlocks));
    }
}

template <typename T>
__aicore__ void Store(GM_ADDR out, uint16_t rows = kM) {
    Settle();
    if constexpr (kOld) {
        DataCopyEnhancedParams enhanced;
        enhanced.blockMode = BlockMode::BLOCK_MODE_MATRIX;
        DataCopy(At<T>(TPosition::VECIN), L0C<T>(), DataCopyParams(1, kM * kN / 256, 0, 0), enhanced);
        StoreFromUb<T>(out);
    } else {
        Fixpipe(Gm<T>(out), L0C<T>(), FixpipeParamsV220(kN, rows, (rows + 15) / 16 * 16, kN, false));
    }
}

template <typename Body>
__global__ __cube__ void OnCube(GM_ADDR in, GM_ADDR out, Body body) {
    DataCopy(L1<uint8_t>(0), Gm<uint8_t>(in), kImage);
    Settle();
    body(in, out);
}

inline int failures = 0;

// run(in, out) must leave `rows` rows of kN results.
template <typename T, typename Run>
void Compare(const char* name, const Image& image, const Values& want, int rows, Run run) {
    test::Buffer<uint8_t> in(image.bytes);
    test::Buffer<T> out(std::vector<T>(rows * kN));
    run(in.Bytes(), out.Bytes());
    bool good = aclrtSynchronizeDevice() == ACL_SUCCESS;
    const std::vector<T> got = out.Read();
    int i = 0;
    for (; good && i < rows * kN; i += good) {
        good = static_cast<float>(got[i]) == static_cast<float>(static_cast<T>(want(i / kN, i % kN)));
    }
    if (!good) {
        ++failures;
        std::printf("%s is wrong at (%d, %d): %g, not %g\n", name, i / kN, i % kN, static_cast<float>(got[i]),
                    want(i / kN, i % kN));
    }
}

template <typename T, typename Body>
void Expect(const char* name, const Image& image, const Values& want, Body body, int rows = kM) {
    Compare<T>(name, image, want, rows, [&](uint8_t* in, uint8_t* out) { OnCube<<<1>>>(in, out, body); });
}

inline int Verdict() {
    std::puts(failures == 0 ? "PASS" : "FAIL");
    return failures != 0;
}
