// c = a b with the Matmul library, in the older style: the library's tiling is a field of the host's class.
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(ProductTiling)
TILING_DATA_FIELD_DEF(uint32_t, before);
TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube);
TILING_DATA_FIELD_DEF(uint32_t, after);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Product, ProductTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
    using namespace matmul_tiling;
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const gert::Shape& a = context->GetInputShape(0)->GetOriginShape();
    const gert::Shape& b = context->GetInputShape(1)->GetOriginShape();
    MatmulApiTiling search(platform);
    search.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    search.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT16);
    search.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
    search.SetShape(a[0], b[1], a[1]);
    search.SetOrgShape(a[0], b[1], a[1]);
    ProductTiling tiling;
    if (search.GetTiling(tiling.cube) == -1) {
        return ge::GRAPH_FAILED;
    }
    tiling.set_after(7);
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize();
    return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

class Product : public OpDef {
public:
    explicit Product(const char* name) : OpDef(name) {
        Input("a").DataType({ge::DT_FLOAT16});
        Input("b").DataType({ge::DT_FLOAT16});
        Output("c").DataType({ge::DT_FLOAT});
        SetInferShape([](gert::InferShapeContext*) { return ge::GRAPH_SUCCESS; });  // it infers nothing
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};

OP_ADD(Product);

}  // namespace ops
