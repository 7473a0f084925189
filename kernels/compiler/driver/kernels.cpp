// Kernels and their launches.
#include <dlfcn.h>

#include <filesystem>
#include <optional>

#include "kernels/compiler/driver/outline.h"
#include "kernels/compiler/driver/parameters.h"
#include "kernels/compiler/driver/subprocess.h"
#include "kernels/compiler/driver/translator.h"
#include "kernels/compiler/marks.h"
#include "models/spec/text.h"

namespace ascsim::compiler {
namespace {

bool is_triple(const Tokens& tokens, std::size_t at, std::string_view mark) {
    return tokens[at].is(mark) && tokens[at + 1].is(mark) && tokens[at + 2].is(mark) &&
           tokens[at].text.data() + 2 == tokens[at + 2].text.data();
}

std::optional<std::string> stated_shape(const Tokens& tokens, std::size_t first, std::size_t end) {
    std::optional<std::string> shape;
    for (std::size_t i = first; i < end; ++i) {
        if (tokens[i].is("__vector__") || tokens[i].is("__cube__")) {
            return tokens[i].is("__cube__") ? "1, 0" : "0, 1";
        }
        if ((tokens[i].is("__mix__") || tokens[i].is("ascsim_task_type")) && tokens[i + 1].is("(")) {
            shape = shape.value_or(tokens.spelling(i + 2, tokens.closing(i + 1)));
        }
    }
    return shape;
}

// A type for the current tiling key comes before the kernel's own.
std::string shape_expression(const Tokens& tokens, std::size_t first, std::size_t end) {
    const std::optional<std::string> stated = stated_shape(tokens, first, end);
    std::string expression =
        stated ? "::ascsim::api::shape_of(" + *stated + ")" : "::ascsim::api::shape_for_work(ascsim_kernel_work())";
    for (std::size_t i = first; i < end; ++i) {
        if (tokens[i].is("ascsim_keyed_task_type") && tokens[i + 1].is("(")) {
            expression.insert(0, "::ascsim::api::shape_if(" + tokens.spelling(i + 2, tokens.closing(i + 1)) + ", ")
                .append(")");
        }
    }
    return expression;
}

// The type that ASCENDC_TPL_SEL gives to the kernel's template arguments comes before all others.
std::string selected_shape(const Tokens& tokens, std::size_t first, const Signature& kernel, const std::string& shape) {
    bool selects = false;
    for (std::size_t i = 0; i < first && !selects && kernel.is_template; ++i) {
        selects = tokens[i].is("select_kernel_type") && tokens.file_of(i).is_users;
    }
    std::string arguments;
    for (const Parameter& parameter : kernel.template_parameters) {
        selects = selects && !parameter.name.empty() && !parameter.is_pack;
        arguments += "::ascsim::tpl::code_of<" + parameter.name + ">(), ";
    }
    return selects ? "::ascsim::tpl::shape_for({" + arguments + "}, " + shape + ")" : shape;
}

void write_launch_header(const std::filesystem::path& folder, const Signature& kernel) {
    const std::filesystem::path path = folder / ("aclrtlaunch_" + kernel.name + ".h");
    const std::string signature = "// Written by ascsim-cc.\n";
    const std::string text =
        signature +
        "#pragma once\n#include \"acl/acl_base.h\"\n"
        "#ifndef ACLRT_LAUNCH_KERNEL\n#define ACLRT_LAUNCH_KERNEL(kernel) ASCSIM_AT(aclrtlaunch_##kernel)\n#endif\n"
        "extern \"C\" " +
        legacy_launcher_declaration(kernel) + ";\n";
    const std::string before = std::filesystem::exists(path) ? read_file(path) : "";
    if (!before.empty() && before.rfind(signature, 0) != 0) {
        throw UsageError(path.string() +
                         " is not ours, and would be overwritten; name another folder in --launch-headers");
    }
    // Another compile may be reading it.
    if (before != text) {
        write_file(path, text);
    }
}

// Statements that start the body. A parameter marked __kfc_workspace__ is the system workspace.
std::string preamble(const Signature& kernel) {
    std::vector<std::string> names;
    std::string adoption;
    for (const Parameter& parameter : kernel.parameters) {
        names.push_back(parameter.name.empty() ? "nullptr" : parameter.name + (parameter.is_pack ? "..." : ""));
        if (parameter.is_workspace && !parameter.name.empty()) {
            adoption = " ::ascsim::api::adopt_workspace(" + parameter.name + ");";
        }
    }
    return adoption + " ::ascsim::api::enter_kernel(" + join(names, ", ") + ");";
}

// With C linkage, a kernel called div or exp would clash with the C library's function, or take its place.
void avoid_c_library(Rewriter& rewriter, std::size_t first, std::size_t end, const Signature& kernel) {
    static void* const library = dlopen("libm.so.6", RTLD_LAZY);  // its lookups go on to libc
    if (kernel.is_template || library == nullptr || dlsym(library, kernel.name.c_str()) == nullptr) {
        return;
    }
    const Tokens& tokens = rewriter.tokens();
    for (std::size_t i = first; i < end; ++i) {
        if (tokens[i].is("static")) {
            return;
        }
        if (tokens[i].is("extern")) {
            rewriter.replace(i, i + (tokens[i + 1].kind == Token::Kind::Literal ? 2 : 1), "");
        }
    }
    rewriter.insert_before(first, "extern \"C++\" ");
}

}  // namespace

void rewrite_launches(Rewriter& rewriter) {
    const Tokens& tokens = rewriter.tokens();
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!is_triple(tokens, i, "<") || tokens[i - 1].is("operator") || rewriter.removed(i)) {
            continue;
        }
        std::size_t close = i + 3;
        while (!is_triple(tokens, close, ">") || !tokens[close + 3].is("(")) {
            if (close >= tokens.size() || tokens[close].is(";")) {
                tokens.fail(i, "this launch is incomplete; write kernel<<<blocks, 0, stream>>>(arguments)");
            }
            close = tokens[close].is("(") ? tokens.closing(close) + 1 : close + 1;
        }
        rewriter.insert_after(tokens.closing(close + 3),
                              ", ::ascsim::api::launch(" + tokens.spelling(i + 3, close) + ")");
        rewriter.replace(i, close + 3, "");
        i = close;
    }
}

void rewrite_kernels(Rewriter& rewriter, const TranslateOptions& options) {
    const Tokens& tokens = rewriter.tokens();
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!tokens[i].is("__global__") || rewriter.removed(i)) {
            continue;
        }
        std::size_t first = i;
        while (first > 0 && !tokens[first - 1].is(";") && !tokens[first - 1].is("}") && !tokens[first - 1].is("{") &&
               tokens[first - 1].kind != Token::Kind::Pragma) {
            --first;
        }
        std::size_t open = i;
        while (open < tokens.size() && !tokens[open].is("{") && !tokens[open].is(";")) {
            open = tokens[open].is("(") ? tokens.closing(open) + 1 : open + 1;
        }
        for (std::size_t j = first; j < open; ++j) {
            // The function itself runs on the host: only the closure is device code.
            rewriter.replace(j, j + (tokens[j].is("__aicore__") ? 1 : bracket_qualifier_at(tokens, j).tokens), "");
        }
        const Signature kernel = read_signature(tokens, first, open);
        avoid_c_library(rewriter, first, open, kernel);
        const bool has_body = tokens[open].is("{") && !rewriter.removed(open);
        // Its launch may be in the host's view alone.
        const bool is_kept = has_body && options.part == TranslateOptions::Part::Device;
        rewriter.replace(i, i + 1, attribute(marks::kKernel) + (is_kept ? "__attribute__((used)) " : ""));
        if (!has_body) {
            continue;
        }
        i = tokens.closing(open);
        rewriter.insert_after(open, " ::ascsim::api::stage(__func__, " +
                                        selected_shape(tokens, first, kernel, shape_expression(tokens, first, i)) +
                                        ", [=]() mutable {" + preamble(kernel));
        if (!options.launch_headers.empty() && !kernel.is_template) {
            write_launch_header(options.launch_headers, kernel);
            rewriter.insert_after(i, legacy_launcher_definition(kernel));
        }
        rewriter.insert_before(i, "}); ");
    }
}

}  // namespace ascsim::compiler
