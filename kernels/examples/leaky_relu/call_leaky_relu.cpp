// Calls the operator through aclnn, as a program for the card does.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_leaky_relu.h"

static void check(int status) {
    if (status != ACL_SUCCESS) {
        std::exit(1);
    }
}

int main() {
    const int64_t shape[] = {3, 1001};
    const float slope = 0.25F;
    std::vector<float> x(shape[0] * shape[1]);
    std::vector<float> y(x.size());
    const size_t bytes = x.size() * sizeof(float);
    for (size_t i = 0; i < x.size(); ++i) {
        x[i] = static_cast<float>(i % 17) - 8;
    }

    check(aclInit(nullptr));
    check(aclrtSetDevice(0));
    void* x_data = nullptr;
    void* y_data = nullptr;
    check(aclrtMalloc(&x_data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    check(aclrtMalloc(&y_data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    check(aclrtMemcpy(x_data, bytes, x.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
    aclTensor* x_tensor = aclCreateTensor(shape, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, shape, 2, x_data);
    aclTensor* y_tensor = aclCreateTensor(shape, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, shape, 2, y_data);

    uint64_t workspace_bytes = 0;  // this operator needs none
    aclOpExecutor* executor = nullptr;
    check(aclnnLeakyReluGetWorkspaceSize(x_tensor, slope, y_tensor, &workspace_bytes, &executor));
    check(aclnnLeakyRelu(nullptr, workspace_bytes, executor, nullptr));
    check(aclrtSynchronizeStream(nullptr));
    check(aclrtMemcpy(y.data(), bytes, y_data, bytes, ACL_MEMCPY_DEVICE_TO_HOST));

    bool agrees = true;
    for (size_t i = 0; i < x.size(); ++i) {
        agrees = agrees && y[i] == (x[i] > 0 ? x[i] : slope * x[i]);
    }
    std::puts(agrees ? "PASS" : "FAIL");
    aclDestroyTensor(x_tensor);
    aclDestroyTensor(y_tensor);
    check(aclrtFree(x_data));
    check(aclrtFree(y_data));
    check(aclFinalize());
    return agrees ? 0 : 1;
}
