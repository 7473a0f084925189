// The name and the parameters of a kernel, read from its declaration.
#pragma once

#include "kernels/compiler/driver/tokens.h"

namespace ascsim::compiler {

struct Parameter {
    std::string type;
    std::string name;  // empty if it has none
    bool is_pack = false;
    bool is_workspace = false;  // marked __kfc_workspace__
};

struct Signature {
    std::string name;
    std::vector<Parameter> parameters;
    bool is_template = false;
    std::vector<Parameter> template_parameters;
};

// The declaration is tokens [first, body).
Signature read_signature(const Tokens& tokens, std::size_t first, std::size_t body);

// The C declaration of aclrtlaunch_NAME, which takes pointers as void* and structs by address.
std::string legacy_launcher_declaration(const Signature& kernel);
std::string legacy_launcher_definition(const Signature& kernel);

}  // namespace ascsim::compiler
