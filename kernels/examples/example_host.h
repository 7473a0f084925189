// The host side that the examples share: a device session, device arrays, inputs and a verdict.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"

namespace example {

inline void require(aclError status) {
    if (status != ACL_SUCCESS) {
        std::fprintf(stderr, "an ACL call failed with %d\n", status);
        std::exit(1);
    }
}

class Session {
public:
    Session() {
        require(aclInit(nullptr));
        require(aclrtSetDevice(0));
        require(aclrtCreateStream(&stream));
    }
    ~Session() {
        aclrtDestroyStream(stream);
        aclrtResetDevice(0);
        aclFinalize();
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    aclrtStream stream = nullptr;
};

template <typename T>
class DeviceArray {
public:
    explicit DeviceArray(size_t count) : bytes_(count * sizeof(T)) {
        require(aclrtMalloc(&data_, bytes_, ACL_MEM_MALLOC_HUGE_FIRST));
    }
    explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
        require(aclrtMemcpy(data_, bytes_, values.data(), bytes_, ACL_MEMCPY_HOST_TO_DEVICE));
    }
    ~DeviceArray() { aclrtFree(data_); }
    DeviceArray(const DeviceArray&) = delete;
    DeviceArray& operator=(const DeviceArray&) = delete;

    T* data() const { return static_cast<T*>(data_); }
    std::vector<T> read() const {
        std::vector<T> values(bytes_ / sizeof(T));
        require(aclrtMemcpy(values.data(), bytes_, data_, bytes_, ACL_MEMCPY_DEVICE_TO_HOST));
        return values;
    }

private:
    size_t bytes_;
    void* data_ = nullptr;
};

// Whole numbers from -4 to 3, so that sums of products are exact in any order.
template <typename T>
std::vector<T> small_numbers(size_t count, uint32_t seed) {
    T table[8];
    for (int i = 0; i < 8; ++i) {
        table[i] = static_cast<T>(i - 4);
    }
    std::vector<T> values(count);
    for (T& value : values) {
        seed = seed * 1664525U + 1013904223U;
        value = table[seed >> 29U];
    }
    return values;
}

// Row-major (m x k) times (k x n), in plain loops.
template <typename T>
std::vector<float> product(const std::vector<T>& a, const std::vector<T>& b, size_t m, size_t k, size_t n) {
    const std::vector<float> right(b.begin(), b.end());
    std::vector<float> c(m * n);
    for (size_t i = 0; i < m * k; ++i) {
        const float left = static_cast<float>(a[i]);
        float* sums = &c[i / k * n];
        const float* row = &right[i % k * n];
        for (size_t j = 0; j < n; ++j) {
            sums[j] += left * row[j];
        }
    }
    return c;
}

// Prints PASS or FAIL, and returns the exit status.
template <typename T, typename Expected>
int verdict(const std::vector<T>& got, Expected expected) {
    for (size_t i = 0; i < got.size(); ++i) {
        if (!(got[i] == static_cast<T>(expected(i)))) {
            std::printf("element %zu is %g, not %g\nFAIL\n", i, static_cast<double>(got[i]),
                        static_cast<double>(expected(i)));
            return 1;
        }
    }
    std::puts("PASS");
    return 0;
}

}  // namespace example
