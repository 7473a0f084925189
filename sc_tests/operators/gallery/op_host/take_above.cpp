// Moves the elements of x that exceed a limit into `taken`, whose shape the kernel gives, and leaves 0 in their place.
// `flags` starts as all 5, and becomes 1 at those places.
#include "register/op_def_registry.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
    *context->GetRawTilingData() << context->GetInputTensor(0)->GetShapeSize();
    context->SetTilingKey(*context->GetAttrs()->GetInt(0));
    return context->SetBlockDim(1);
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
    *context->GetOutputShape(1) = {-1};
    *context->GetOutputShape(2) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferRange(gert::InferShapeRangeContext* context) {
    *context->GetOutputShapeRange(1)->GetMax() = {context->GetInputShapeRange(0)->GetMax()->GetShapeSize()};
    return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class TakeAbove : public OpDef {
public:
    explicit TakeAbove(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_INT32, ge::DT_INT32});
        Input("limit").DataType({ge::DT_INT32, ge::DT_INT32}).Scalar().To("x");
        Attr("key").AttrType(OPTIONAL).Int(1);
        Output("x").DataType({ge::DT_INT32, ge::DT_INT32});
        Output("taken").DataType({ge::DT_INT32, ge::DT_INT32}).OutputShapeDependOnCompute();
        Output("flags")
            .DataType({ge::DT_INT16, ge::DT_INT64})
            .InitValue({{ScalarType::INT16, 5}, {ScalarType::INT64, 5}});
        SetInferShape(InferShape).SetInferShapeRange(InferRange);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};

OP_ADD(TakeAbove);

}  // namespace ops
