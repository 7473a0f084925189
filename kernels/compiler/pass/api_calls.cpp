#include "kernels/compiler/pass/api_calls.h"

#include <llvm/Demangle/Demangle.h>

#include <cstdlib>
#include <memory>

#include "models/isa/capabilities/calls.h"

namespace ascsim::pass {
namespace {

std::string take(char* text) {
    const std::unique_ptr<char, void (*)(void*)> owner(text, std::free);
    return text != nullptr ? text : "";
}

// Of a list in parentheses.
unsigned count_parameters(std::string_view list) {
    unsigned count = list == "()" ? 0 : 1;
    int depth = 0;
    for (const char letter : list) {
        depth += letter == '(' || letter == '<' ? 1 : letter == ')' || letter == '>' ? -1 : 0;
        count += letter == ',' && depth == 1 ? 1 : 0;
    }
    return count;
}

std::string spelling_of(const llvm::Function& function) {
    constexpr llvm::StringRef kNamespace = "AscendC::";
    const std::string mangled = function.getName().str();
    llvm::ItaniumPartialDemangler name;
    if (!function.getName().contains("7AscendC") || name.partialDemangle(mangled.c_str())) {
        return "";
    }
    std::string scope = take(name.getFunctionDeclContextName(nullptr, nullptr));
    scope = scope.substr(0, scope.find('<')) + "::";
    if (!llvm::StringRef(scope).starts_with(kNamespace)) {
        return "";
    }
    return scope.substr(kNamespace.size()) + take(name.getFunctionBaseName(nullptr, nullptr)) + "/" +
           std::to_string(count_parameters(take(name.getFunctionParameters(nullptr, nullptr))));
}

}  // namespace

ApiCalls::ApiCalls(const llvm::Module& module, const Sites& sites) : sites_(sites) {
    // asctile's output says that it is generated: its calls are a library's.
    const char* arch = std::getenv("ASCSIM_TARGET_ARCH");
    if (arch != nullptr && module.getNamedGlobal("ascsim_generated") == nullptr) {
        arch_ = std::strtoull(arch, nullptr, 10);
    }
}

const ApiCalls::Call& ApiCalls::of(const llvm::Function* callee) {
    const auto [entry, added] = calls_.try_emplace(callee);
    if (!added || callee == nullptr || arch_ == 0) {
        return entry->second;
    }
    // A function that is only declared lies in the runtime.
    const llvm::DISubprogram* source = callee->getSubprogram();
    if (callee->isDeclaration() || (source != nullptr && sites_.author_of(source->getFilename()) == Author::BasicApi)) {
        const std::string name = spelling_of(*callee);
        entry->second = {name, isa::needs_check(name, isa::instruction_set(arch_))};
    }
    return entry->second;
}

}  // namespace ascsim::pass
