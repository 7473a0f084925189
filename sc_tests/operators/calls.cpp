// Calls the gallery's operators through aclnn, and its tiling helpers directly.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "acl/acl.h"
#include "aclnn_repeat.h"
#include "aclnn_take_above.h"
#include "aclnn_weighted_sum.h"
#include "op_host/infershape_broadcast_util.h"
#include "tiling/context/context_builder.h"
#include "util/math_util.h"

#define EXPECT(condition) ((condition) ? void() : (std::printf("line %d: FAIL\n", __LINE__), std::exit(1)))

template <typename T>
struct Buffer {
    Buffer(aclDataType type, const std::vector<T>& values) : size(static_cast<int64_t>(values.size())) {
        aclrtMalloc(&data, size * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemcpy(data, size * sizeof(T), values.data(), size * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE);
        tensor = aclCreateTensor(&size, 1, type, nullptr, 0, ACL_FORMAT_ND, &size, 1, data);
    }
    bool holds(const std::vector<T>& expected) const {
        std::vector<T> values(expected.size());
        aclrtSynchronizeStream(nullptr);
        aclrtMemcpy(values.data(), size * sizeof(T), data, values.size() * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST);
        return values == expected;
    }

    int64_t size;
    void* data = nullptr;
    aclTensor* tensor;
};

uint64_t bytes = 0;
aclOpExecutor* executor = nullptr;

void lists_versions_and_repeatable_executors() {
    const Buffer<float> a(ACL_FLOAT, {1, 2}), b(ACL_FLOAT, {10, 20}), bias(ACL_FLOAT, {100}), y(ACL_FLOAT, {0, 0});
    const aclTensor* terms[] = {a.tensor, b.tensor};
    aclTensorList* x = aclCreateTensorList(terms, 2);
    const float weights[] = {2, 3};
    EXPECT(aclnnWeightedSumGetWorkspaceSize(x, nullptr, y.tensor, &bytes, &executor) == OK);
    void* workspace = nullptr;
    aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    EXPECT(aclnnWeightedSum(workspace, bytes - 1, executor, nullptr) == ACLNN_ERR_PARAM_INVALID);
    EXPECT(aclnnWeightedSum(workspace, bytes, executor, nullptr) == OK && y.holds({11, 22}));
    EXPECT(aclnnWeightedSum(workspace, bytes, executor, nullptr) == ACLNN_ERR_PARAM_INVALID);

    EXPECT(aclnnWeightedSumV1GetWorkspaceSize(x, bias.tensor, aclCreateFloatArray(weights, 2), y.tensor, &bytes,
                                              &executor) == OK);
    EXPECT(aclSetAclOpExecutorRepeatable(executor) == OK);
    EXPECT(aclnnWeightedSumV1(workspace, bytes, executor, nullptr) == OK && y.holds({132, 164}));
    EXPECT(aclSetDynamicInputTensorAddr(executor, 0, 0, x, b.data) == OK);
    EXPECT(aclnnWeightedSumV1(workspace, bytes, executor, nullptr) == OK && y.holds({150, 200}));
    EXPECT(aclDestroyAclOpExecutor(executor) == OK && aclDestroyTensorList(x) == OK);
    EXPECT(aclDestroyTensor(a.tensor) == ACLNN_ERR_PARAM_INVALID);
}

void arrays_views_and_refusals() {
    const Buffer<int32_t> x(ACL_INT32, {7, 8, 9, 10}), y(ACL_INT32, std::vector<int32_t>(6));
    const int64_t two = 2, three = 3, five = 5;
    const aclIntArray* times = aclCreateIntArray(&three, 1);
    aclTensor* middle = aclCreateTensor(&two, 1, ACL_INT32, nullptr, 1, ACL_FORMAT_NCHW, &x.size, 1, x.data);
    EXPECT(aclnnRepeatGetWorkspaceSize(middle, times, "reversed", y.tensor, &bytes, &executor) == OK && bytes == 0);
    EXPECT(aclnnRepeat(nullptr, 0, executor, nullptr) == OK && y.holds({9, 8, 9, 8, 9, 8}));

    aclTensor* strided = aclCreateTensor(&two, 1, ACL_INT32, &two, 0, ACL_FORMAT_ND, &x.size, 1, x.data);
    EXPECT(aclnnRepeatGetWorkspaceSize(strided, times, nullptr, y.tensor, &bytes, &executor) ==
           ACLNN_ERR_PARAM_INVALID);
    EXPECT(aclnnRepeatGetWorkspaceSize(nullptr, times, nullptr, y.tensor, &bytes, &executor) ==
           ACLNN_ERR_PARAM_NULLPTR);
    EXPECT(aclnnRepeatGetWorkspaceSize(middle, aclCreateIntArray(&five, 1), nullptr, y.tensor, &bytes, &executor) ==
           ACLNN_ERR_INNER_TILING_ERROR);
}

void scalars_and_computed_shapes() {
    const Buffer<int32_t> x(ACL_INT32, {1, 9, 2, 8}), taken(ACL_INT32, {0, 0, 0, 0});
    const Buffer<int16_t> flags(ACL_INT16, {0, 0, 0, 0});
    double limit = 4;
    EXPECT(aclnnTakeAboveGetWorkspaceSize(x.tensor, aclCreateScalar(&limit, ACL_DOUBLE), 1, taken.tensor, flags.tensor,
                                          &bytes, &executor) == OK);
    EXPECT(aclnnTakeAbove(nullptr, 0, executor, nullptr) == OK);
    int64_t* shape = nullptr;
    uint64_t rank = 0;
    EXPECT(aclGetViewShape(taken.tensor, &shape, &rank) == OK && rank == 1 && shape[0] == 2);
    delete[] shape;
    EXPECT(x.holds({1, 0, 2, 0}) && taken.holds({9, 8}) && flags.holds({5, 1, 5, 1}));
}

ge::graphStatus tile(gert::TilingContext* context) {
    EXPECT(context->GetOptionalInputShape(1) == nullptr && context->GetInputShape(3) == nullptr);
    EXPECT(context->GetDynamicInputShape(2, 1) == context->GetInputShape(2) &&
           context->GetDynamicInputShape(2, 2) == nullptr);
    EXPECT(context->GetAttrs()->GetListListInt(1)->Get(1)->GetSize() == 2 && context->GetAttrs()->GetInt(2) == nullptr);
    return context->SetTilingKey(*context->GetDynamicInputTensor(2, 1)->GetData<int64_t>() +
                                 *context->GetAttrs()->GetInt(0));
}
IMPL_OP_OPTILING(ByHand).Tiling(tile);

void a_context_by_hand() {
    int64_t value = 40;
    const auto holder = context_ascendc::ContextBuilder()
                            .NodeIoNum(3, 1)
                            .IrInstanceNum({1, 0, 2})
                            .AddInputTd(0, ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND, {{2, 3}, {2, 3}})
                            .AddInputTd(1, ge::DT_INT64, ge::FORMAT_ND, ge::FORMAT_ND, {{1}, {1}})
                            .AddInputTd(2, ge::DT_INT64, ge::FORMAT_ND, ge::FORMAT_ND, {{1}, {1}}, &value)
                            .AddOutputTd(0, ge::DT_FLOAT, ge::FORMAT_ND, ge::FORMAT_ND, {{6}, {6}})
                            .AddAttr("offset", int64_t{2})
                            .AddAttr("pads", std::vector<std::vector<int64_t>>{{1}, {2, 3}})
                            .BuildTilingContext();
    auto* context = holder->GetContext<gert::TilingContext>();
    EXPECT(context_ascendc::OpTilingRegistry().GetTilingFunc("ByHand")(context) == ge::GRAPH_SUCCESS);
    EXPECT(context->GetTilingKey() == 42);
}

void helpers_agree_with_their_formulas() {
    std::mt19937 random(1);
    for (int i = 0; i < 1000; ++i) {
        const int a = static_cast<int>(random() % 2001) - 1000;
        const int b = static_cast<int>(random() % 40) + 1;
        EXPECT(Ops::Base::CeilDiv(a, b) == std::ceil(1.0 * a / b) &&
               Ops::Base::CeilDiv(a, -b) == std::ceil(-1.0 * a / b));
        EXPECT(Ops::Base::CeilAlign(a, b) == std::ceil(1.0 * a / b) * b);
    }
    const gert::Shape first{4, 1, 3}, second{5, 1};
    gert::Shape whole;
    EXPECT(Ops::Base::BroadcastShape(&first, &second, &whole) && whole == gert::Shape({4, 5, 3}));
    const int axes[] = {-1, 0};
    EXPECT(Ops::Base::ReduceDimsWithKeepDims(&whole, axes, 2, &whole) == ge::GRAPH_SUCCESS &&
           whole == gert::Shape({1, 5, 1}));
}

int main() {
    aclnnInit(nullptr);
    lists_versions_and_repeatable_executors();
    arrays_views_and_refusals();
    scalars_and_computed_shapes();
    a_context_by_hand();
    helpers_agree_with_their_formulas();
    std::puts("PASS");
}
