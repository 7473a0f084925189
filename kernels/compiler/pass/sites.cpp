#include "kernels/compiler/pass/sites.h"

#include <llvm/IR/Constants.h>

#include <cstdlib>

#include "kernels/compiler/marks.h"

namespace ascsim::pass {
namespace {

constexpr llvm::StringRef kHighLevelFolder = "/highlevel_api/";

llvm::Constant* device_field(llvm::Module& module, unsigned index) {
    llvm::LLVMContext& context = module.getContext();
    auto* type = llvm::StructType::get(llvm::PointerType::getUnqual(context), llvm::Type::getInt64Ty(context),
                                       llvm::Type::getInt64Ty(context));
    llvm::Constant* indices[] = {llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), 0),
                                 llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), index)};
    return llvm::ConstantExpr::getInBoundsGetElementPtr(type, module.getOrInsertGlobal("ascsim_device", type), indices);
}

}  // namespace

Sites::Sites(llvm::Module& module) : module_(module) {
    const char* folder = std::getenv("ASCSIM_INCLUDE_FOLDER");
    include_folder_ = std::string(folder != nullptr ? folder : "") + "/";
}

bool Sites::is_high_level(const llvm::DIScope* scope) const {
    return scope != nullptr && scope->getFilename().starts_with(include_folder_) &&
           scope->getFilename().contains(kHighLevelFolder);
}

Author Sites::author_of(const llvm::DILocation* location) const {
    return location == nullptr ? Author::BasicApi : author_of(location->getFilename());
}

Author Sites::author_of(llvm::StringRef file) const {
    if (file.starts_with(include_folder_)) {
        return file.contains(kHighLevelFolder) ? Author::Library : Author::BasicApi;
    }
    return marks::is_standard_header(file) ? Author::Library : Author::User;
}

const llvm::DILocation* Sites::users_location(const llvm::DILocation* location) const {
    while (location != nullptr && (author_of(location) != Author::User || location->getLine() == 0)) {
        location = location->getInlinedAt();
    }
    return location;
}

llvm::Constant* Sites::site_of(const llvm::DILocation* location, bool in_library, const std::string& call) {
    llvm::LLVMContext& context = module_.getContext();
    for (const llvm::DILocation* users = users_location(location); location != users;
         location = location->getInlinedAt()) {
        in_library = in_library || is_high_level(location->getScope());
    }
    llvm::Constant* null = llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(context));
    if (location == nullptr) {
        return null;
    }
    const std::string file = location->getFilename().str();
    llvm::Constant*& site = sites_[{file, location->getLine(), in_library, call}];
    if (site == nullptr) {
        const auto global = [&](llvm::Constant* value, bool constant) {
            return new llvm::GlobalVariable(module_, value->getType(), constant, llvm::GlobalValue::PrivateLinkage,
                                            value, "ascsim.site");
        };
        const auto text = [&](const std::string& letters) {
            llvm::Constant*& known = texts_[letters];
            return known =
                       known != nullptr ? known : global(llvm::ConstantDataArray::getString(context, letters), true);
        };
        auto* word = llvm::Type::getInt32Ty(context);
        site =
            global(llvm::ConstantStruct::getAnon(
                       {text(file), llvm::ConstantInt::get(word, location->getLine()), llvm::ConstantInt::get(word, 0),
                        llvm::ConstantInt::get(word, in_library ? 1 : 0), call.empty() ? null : text(call), null}),
                   false);
    }
    return site;
}

llvm::Constant* Sites::current_site() const { return device_field(module_, 0); }
llvm::Constant* Sites::budget() const { return device_field(module_, 1); }
llvm::Constant* Sites::classes() const { return device_field(module_, 2); }

std::string place_of(const llvm::Function& function, const llvm::DILocation* location) {
    const llvm::DISubprogram* source = function.getSubprogram();
    return location != nullptr ? (location->getFilename() + ":" + llvm::Twine(location->getLine())).str()
           : source != nullptr ? (source->getFilename() + ":" + llvm::Twine(source->getLine())).str()
                               : function.getName().str();
}

void refuse(const llvm::Function& function, const llvm::DILocation* location, const char* message, const char* fix) {
    // clang would put its own idea of the place before the text.
    llvm::errs() << place_of(function, location) << ":1: error: [unsupported] " << message << "; " << fix << "\n";
    function.getContext().emitError("the device cannot run this code");
}

}  // namespace ascsim::pass
