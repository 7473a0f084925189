// y = the sum of weights[i] * x[i], plus the bias if there is one. It has a list, an optional input, tiling classes
// for two keys, and a workspace.
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {

constexpr int kMaxTerms = 3;

BEGIN_TILING_DATA_DEF(Extent)
TILING_DATA_FIELD_DEF(bool, is_set);
TILING_DATA_FIELD_DEF(size_t, count);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(ExtentOp, Extent)

BEGIN_TILING_DATA_DEF(SumTiling)
TILING_DATA_FIELD_DEF(uint8_t, terms);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, unused);
TILING_DATA_FIELD_DEF_ARR(float, kMaxTerms, weights);
TILING_DATA_FIELD_DEF_STRUCT(Extent, extent);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(WeightedSum, SumTiling)

BEGIN_TILING_DATA_DEF(BiasedTiling)
TILING_DATA_FIELD_DEF(int16_t, marker);
TILING_DATA_FIELD_DEF_STRUCT(SumTiling, sum);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(WeightedSum_2, BiasedTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
    BiasedTiling biased;
    SumTiling& sum = biased.sum;
    const auto* weights = context->GetAttrs()->GetListFloat(0);
    sum.set_terms(context->GetIrInputInstanceInfo(0)->GetInstanceNum());
    if (sum.get_terms() > kMaxTerms) {
        throw std::length_error("too many terms");
    }
    for (size_t i = 0; i < sum.get_terms(); ++i) {
        sum.get_weights()[i] = i < weights->GetSize() ? weights->GetData()[i] : 1;
    }
    sum.extent.set_count(context->GetDynamicInputShape(0, 0)->GetStorageShape().GetShapeSize());
    const bool has_bias = context->GetOptionalInputShape(1) != nullptr;
    gert::TilingData* data = context->GetRawTilingData();
    has_bias ? biased.SaveToBuffer(data->GetData(), data->GetCapacity())
             : sum.SaveToBuffer(data->GetData(), data->GetCapacity());
    data->SetDataSize(has_bias ? biased.GetDataSize() : sum.GetDataSize());
    context->SetTilingKey(has_bias ? 2 : 1);
    context->GetWorkspaceSizes(1)[0] =
        platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize() +
        sum.extent.get_count() * sizeof(float);
    return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

class WeightedSum : public OpDef {
public:
    explicit WeightedSum(const char* name) : OpDef(name) {
        Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Version(1);
        Attr("weights").AttrType(OPTIONAL).ListFloat({});
        Output("y").Follow("x");
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};

OP_ADD(WeightedSum);

}  // namespace ops
