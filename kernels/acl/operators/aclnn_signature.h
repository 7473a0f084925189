// The parameters of aclnnXGetWorkspaceSize, which follow from the OpDef.
#pragma once

#include "kernels/acl/operators/operator.h"

namespace ascsim::operators {

struct AclnnParameter {
    enum class Role : std::uint8_t { Input, Attribute, Output };
    enum class Kind : std::uint8_t {
        Tensor,
        TensorList,
        Scalar,
        ScalarList,
        BoolArray,
        IntArray,
        FloatArray,
        Bool,
        Int,
        Float,
        Text
    };

    Role role;
    std::size_t index;  // in the OpDef
    std::string name;
    Kind kind;
    bool is_optional;
    bool is_in_place = false;
};

// Version 0 has no number in its name. Each later one adds the optional inputs and attributes that name it.
std::vector<AclnnParameter> aclnn_parameters(const Operator& op, unsigned version);

}  // namespace ascsim::operators
