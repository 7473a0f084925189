// Joins the compiles of one source: the cube cores' to the vector cores', and the device's to the host's.
#include <llvm/IR/InstIterator.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "kernels/compiler/marks.h"
#include "kernels/compiler/pass/sites.h"

namespace ascsim::pass {
namespace {

constexpr llvm::StringRef kSuffix = ".joined";

// The number that an annotation comes with, if any.
std::string argument_of(const llvm::ConstantStruct& entry) {
    const auto* list = llvm::dyn_cast<llvm::GlobalVariable>(entry.getOperand(4));
    const auto* number = llvm::dyn_cast_or_null<llvm::ConstantInt>(
        list != nullptr ? list->getInitializer()->getAggregateElement(0U) : nullptr);
    return number != nullptr ? std::to_string(number->getZExtValue()) : "";
}

// Annotations become attributes, so that they follow a function and do not keep an unused one.
void adopt_marks(llvm::Module& module) {
    llvm::GlobalVariable* annotations = module.getGlobalVariable("llvm.global.annotations");
    if (annotations == nullptr) {
        return;
    }
    for (const llvm::Use& use : annotations->getInitializer()->operands()) {
        const auto* entry = llvm::cast<llvm::ConstantStruct>(use.get());
        auto* function = llvm::dyn_cast<llvm::Function>(entry->getOperand(0));
        const auto* text = llvm::dyn_cast<llvm::ConstantDataArray>(
            llvm::cast<llvm::GlobalVariable>(entry->getOperand(1))->getInitializer());
        auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(entry->getOperand(0));
        if (function != nullptr && text != nullptr) {
            function->addFnAttr(text->getAsCString(), argument_of(*entry));
        } else if (variable != nullptr && text != nullptr) {
            variable->addAttribute(text->getAsCString());
        }
    }
    annotations->eraseFromParent();
}

std::unique_ptr<llvm::Module> load(const char* variable, llvm::LLVMContext& context) {
    const char* path = std::getenv(variable);
    if (path == nullptr || *path == 0) {
        return nullptr;
    }
    llvm::SMDiagnostic problem;
    std::unique_ptr<llvm::Module> module = llvm::parseIRFile(path, problem, context);
    module ? adopt_marks(*module) : context.emitError("cannot read another compile's code: " + problem.getMessage());
    return module;
}

// Brings functions of `part` into `whole`, with all that they use. Other functions and constants may differ between
// the two, so the part keeps its own. Variables are shared.
class Join {
public:
    Join(llvm::Module& whole, std::unique_ptr<llvm::Module> part) : whole_(whole), part_(std::move(part)) {}

    void run(llvm::function_ref<bool(const llvm::Function&)> is_wanted) {
        for (const char* name : {"llvm.global_ctors", "llvm.global_dtors", "llvm.used", "llvm.compiler.used"}) {
            if (llvm::GlobalVariable* list = part_->getGlobalVariable(name)) {
                list->eraseFromParent();
            }
        }
        for (llvm::GlobalVariable& variable : part_->globals()) {
            place(variable);
        }
        for (llvm::Function& function : *part_) {
            if (!function.isDeclarationForLinker()) {
                is_wanted(function) ? offer(function) : isolate(function);
            }
        }
        for (llvm::GlobalAlias& alias : part_->aliases()) {
            alias.setLinkage(llvm::GlobalValue::InternalLinkage);
        }
        keep_initializers();
        if (!llvm::Linker::linkModules(whole_, std::move(part_))) {  // or else the linker has reported why
            settle();
        }
    }

private:
    static void isolate(llvm::GlobalObject& object) {
        object.setComdat(nullptr);
        if (!object.hasLocalLinkage()) {
            object.setLinkage(llvm::GlobalValue::InternalLinkage);
        }
    }

    // It goes through the linker under a name that nothing else has.
    void offer(llvm::GlobalObject& object) {
        offers_.emplace_back(object.getName(), object.getLinkage());
        object.setName(object.getName() + kSuffix);
        object.setComdat(nullptr);
        object.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }

    void place(llvm::GlobalVariable& variable) {
        if (variable.isDeclarationForLinker() || variable.hasAppendingLinkage()) {
            return;
        }
        const llvm::GlobalVariable* same = whole_.getNamedGlobal(variable.getName());
        const bool is_defined = same != nullptr && !same->isDeclaration();
        const llvm::DataLayout& layout = whole_.getDataLayout();
        if (variable.isConstant() || variable.hasPrivateLinkage()) {
            if (is_defined || !variable.hasExternalLinkage()) {
                isolate(variable);
            }
        } else if (is_defined && !same->isConstant() &&
                   layout.getTypeAllocSize(same->getValueType()) == layout.getTypeAllocSize(variable.getValueType())) {
            variable.setInitializer(nullptr);
            offer(variable);
        } else {
            own_variables_.insert(&variable);
            if (is_defined) {
                isolate(variable);
            }
        }
    }

    // The whole initialises the variables that it shares.
    void keep_initializers() {
        const auto names_own_variable = [&](const llvm::Instruction& instruction) {
            return llvm::any_of(instruction.operand_values(), [&](const llvm::Value* operand) {
                return own_variables_.contains(operand->stripInBoundsOffsets());
            });
        };
        for (llvm::Function& function : *part_) {
            if (function.getName().starts_with("__cxx_global_var_init") &&
                llvm::any_of(llvm::instructions(function), names_own_variable)) {
                llvm::appendToGlobalCtors(*part_, &function, 65535);
            }
        }
    }

    void settle() {
        for (const auto& [name, linkage] : offers_) {
            llvm::GlobalValue* joined = whole_.getNamedValue(name + kSuffix.str());
            llvm::GlobalValue* own = whole_.getNamedValue(name);
            if (joined == nullptr) {
                continue;
            }
            if (llvm::isa<llvm::GlobalVariable>(joined)) {
                joined->replaceAllUsesWith(own);
                joined->eraseFromParent();
                continue;
            }
            if (own != nullptr) {
                own->replaceAllUsesWith(joined);
                own->eraseFromParent();
            }
            joined->setName(name);
            joined->setLinkage(linkage);
        }
    }

    llvm::Module& whole_;
    std::unique_ptr<llvm::Module> part_;
    std::vector<std::pair<std::string, llvm::GlobalValue::LinkageTypes>> offers_;
    llvm::SmallPtrSet<const llvm::Value*, 8> own_variables_;
};

void join_cube(llvm::Module& device) {
    if (std::unique_ptr<llvm::Module> cube = load("ASCSIM_CUBE_BITCODE", device.getContext())) {
        Join(device, std::move(cube)).run([&](const llvm::Function& function) {
            return function.getName().starts_with("_ZN6ascsim3api11run_on_cube") &&
                   device.getFunction(function.getName()) != nullptr;
        });
    }
}

bool is_device_only(const llvm::Function& function) {
    return function.hasFnAttribute(marks::kDevice) && !function.hasFnAttribute(marks::kHost);
}

void join_device(llvm::Module& host, std::unique_ptr<llvm::Module> device) {
    for (const llvm::Function& kernel : host) {
        const llvm::Function* real = device->getFunction(kernel.getName());
        if (kernel.hasFnAttribute(marks::kKernel) && !kernel.isDeclaration() &&
            (real == nullptr || real->isDeclaration())) {
            refuse(kernel, nullptr,
                   "this kernel exists only for the host, as the macros hide it or its launch from the device",
                   "keep the kernel, and the launch of a template, outside #if on __NPU_ARCH__ and its kin");
        }
    }
    Join(host, std::move(device)).run([&](const llvm::Function& function) {
        const bool is_entry = function.hasFnAttribute(marks::kKernel) || function.hasFnAttribute(marks::kLauncher);
        const llvm::Function* own = host.getFunction(function.getName());
        // The host may have a function of its own with this signature.
        return own != nullptr ? is_entry || (is_device_only(function) && is_device_only(*own))
                              : (is_entry || is_device_only(function)) && !function.isDiscardableIfUnused();
    });
}

}  // namespace

void join_views(llvm::Module& module) {
    adopt_marks(module);
    std::unique_ptr<llvm::Module> device = load("ASCSIM_DEVICE_BITCODE", module.getContext());
    join_cube(device ? *device : module);
    if (device) {
        join_device(module, std::move(device));
    }
}

}  // namespace ascsim::pass
