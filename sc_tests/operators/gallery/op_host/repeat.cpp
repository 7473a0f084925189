// y = x, flattened and repeated. It has a tiling template, an input that the host reads, and a TilingParse.
#include "../op_kernel/repeat_key.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "util/const_util.h"

namespace {

struct Parsed {
    int64_t step = 0;
};

ge::graphStatus Parse(gert::TilingParseContext* context) {
    context->GetCompiledInfo<Parsed>()->step = 1;
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus Infer(gert::InferShapeContext* context) {
    int64_t times = 0;
    OP_CHECK_IF(!Ops::Base::GetConstInt(context, 1, times) || times < 0, OP_LOGE(context, "times is %ld", times),
                return ge::GRAPH_FAILED);
    *context->GetOutputShape(0) = {times, context->GetInputShape(0)->GetShapeSize()};
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
    const std::string order = context->GetAttrs()->GetStr(0);
    // x has no ValueDepend, so this crashes.
    const int64_t times = *context->GetInputTensor(order == "crash" ? 0 : 1)->GetData<int64_t>();
    *context->GetTilingData<RepeatTiling>() = {context->GetInputTensor(0)->GetShapeSize(),
                                               context->GetCompileInfo<Parsed>()->step};
    ASCENDC_TPL_SEL_PARAM(context, context->GetInputDesc(0)->GetDataType(), times, order == "reversed");
    return context->SetSimdNumBlocks(1);
}

IMPL_OP_INFERSHAPE(Repeat).InferShape(Infer);
IMPL_OP_OPTILING(Repeat).Tiling(Tile).TilingParse<Parsed>(Parse);

}  // namespace

namespace ops {

class Repeat : public OpDef {
public:
    explicit Repeat(const char* name) : OpDef(name) {
        Input("x").DataTypeList({ge::DT_FLOAT});
        Input("times").DataTypeList({ge::DT_INT64}).ValueDepend(REQUIRED);
        Attr("order").AttrType(OPTIONAL).String("forward");
        Output("y").Follow("x", FollowType::DTYPE);
        OpAICoreConfig config;
        config.ExtendCfgInfo("opFile.value", "repeat_entry").Input("x").DataTypeList({ge::DT_INT32, ge::DT_BF16});
        AICore().AddConfig("ascend910b", config);
    }
};

OP_ADD(Repeat);

}  // namespace ops
