// LeakyRelu: y = x where x is above 0, and slope * x elsewhere.
#include "../op_kernel/leaky_relu_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace {

constexpr uint32_t kBuffers = 4;  // two for x and two for y
constexpr uint32_t kLeastShareBytes = 4096;

ge::graphStatus Tile(gert::TilingContext* context) {
    const int64_t count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    OP_CHECK_IF(count > INT32_MAX, OP_LOGE(context, "x has %ld elements, which is too many", count),
                return ge::GRAPH_FAILED);
    const uint32_t size = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    uint64_t ub_bytes = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);

    using Ops::Base::CeilAlign, Ops::Base::CeilDiv, Ops::Base::FloorAlign;
    auto* tiling = context->GetTilingData<LeakyReluTiling>();
    tiling->count = count;
    tiling->share = CeilAlign(CeilDiv(tiling->count, platform.GetCoreNumAiv()), kLeastShareBytes / size);
    tiling->tile = std::min(tiling->share, FloorAlign<uint32_t>(ub_bytes / kBuffers, 512) / size);
    tiling->slope = *context->GetAttrs()->GetFloat(0);
    return context->SetBlockDim(CeilDiv(tiling->count, tiling->share));
}

}  // namespace

namespace ops {

class LeakyRelu : public OpDef {
public:
    explicit LeakyRelu(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).Follow("x");
        Attr("slope").AttrType(OPTIONAL).Float(0.01F);
        AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend950");
    }
};

OP_ADD(LeakyRelu);

}  // namespace ops
