// Kernels and their launches.
#include <filesystem>
#include <optional>
#include <set>

#include "kernels/compiler/driver/parameters.h"
#include "kernels/compiler/driver/subprocess.h"
#include "kernels/compiler/driver/translator.h"
#include "models/spec/text.h"

namespace ascsim::compiler {
namespace {

bool is_triple(const Tokens& tokens, std::size_t at, std::string_view mark) {
    return tokens[at].is(mark) && tokens[at + 1].is(mark) && tokens[at + 2].is(mark) &&
           tokens[at].text.data() + 2 == tokens[at + 2].text.data();
}

// For a kernel that states no type: which units the user's own code names.
std::string infer_shape(const Tokens& tokens) {
    static const std::set<std::string_view> cube_names{
        "A1", "A2",   "B1",       "B2",      "CO1",    "L0A",        "L0B",      "L0C",
        "L1", "Mmad", "LoadData", "Fixpipe", "Matmul", "MatmulImpl", "__cbuf__", "CreateCubeResGroup"};
    static const std::set<std::string_view> vector_names{
        "VECIN", "VECOUT", "VECCALC", "UB", "__ubuf__", "ascsim_matmul_server", "CreateCubeResGroup"};
    bool cube = false;
    bool vector = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].kind == Token::Kind::Word && !tokens.file_of(i).is_system) {
            // A1 and the like are common names for other things.
            const bool qualified = tokens[i].text.size() > 3 || tokens[i - 1].is(":");
            cube = cube || (qualified && cube_names.count(tokens[i].text) != 0);
            vector = vector || (qualified && vector_names.count(tokens[i].text) != 0);
        }
    }
    return !cube ? "0, 1" : vector ? "1, 2" : "1, 0";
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
std::string shape_expression(const Tokens& tokens, std::size_t first, std::size_t end, const std::string& shape) {
    std::string expression = "::ascsim::api::shape_of(" + shape + ")";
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
        selects = tokens[i].is("select_kernel_type") && !tokens.file_of(i).is_system;
    }
    std::string arguments;
    for (const Parameter& parameter : kernel.template_parameters) {
        selects = selects && !parameter.name.empty() && !parameter.is_pack;
        arguments += "::ascsim::tpl::code_of<" + parameter.name + ">(), ";
    }
    return selects ? "::ascsim::tpl::shape_for({" + arguments + "}, " + shape + ")" : shape;
}

std::string capture_all(const Signature& kernel) {
    std::string text = " ::ascsim::api::capture(0";
    for (const Parameter& parameter : kernel.parameters) {
        text += parameter.name.empty() ? "" : ", " + parameter.name + (parameter.is_pack ? "..." : "");
    }
    return text + ");";
}

void write_launch_header(const std::filesystem::path& folder, const Signature& kernel) {
    const std::filesystem::path path = folder / ("aclrtlaunch_" + kernel.name + ".h");
    const std::string text =
        "// Written by ascsim-cc.\n#pragma once\n#include \"acl/acl_base.h\"\n"
        "#ifndef ACLRT_LAUNCH_KERNEL\n#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel\n#endif\n"
        "extern \"C\" " +
        legacy_launcher_declaration(kernel) + ";\n";
    // Another compile may be reading it.
    if (!std::filesystem::exists(path) || read_file(path) != text) {
        write_file(path, text);
    }
}

// Statements that start the body: the marked parameter is the system workspace.
std::string preamble(const Tokens& tokens, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
        if (tokens[i].is("__kfc_workspace__")) {
            while (i + 1 < end && !tokens[i + 1].is(",") && !tokens[i + 1].is(")")) {
                ++i;
            }
            return " ::ascsim::api::adopt_workspace(" + std::string(tokens[i].text) + ");";
        }
    }
    return {};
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
    std::optional<std::string> inferred;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!tokens[i].is("__global__") || rewriter.removed(i)) {
            continue;
        }
        std::size_t first = i;
        while (first > 0 && !tokens[first - 1].is(";") && !tokens[first - 1].is("}") && !tokens[first - 1].is("{")) {
            --first;
        }
        std::size_t open = i;
        while (open < tokens.size() && !tokens[open].is("{") && !tokens[open].is(";")) {
            open = tokens[open].is("(") ? tokens.closing(open) + 1 : open + 1;
        }
        const bool has_body = tokens[open].is("{");
        for (std::size_t j = first; j < open; ++j) {
            // The function itself runs on the host: only the closure is device code.
            if (tokens[j].is("__aicore__")) {
                rewriter.replace(j, j + 1, "");
            }
        }
        i = has_body ? tokens.closing(open) : open;
        if (!has_body) {
            continue;
        }
        std::optional<std::string> shape = stated_shape(tokens, first, i);
        if (!shape) {
            shape = inferred = inferred ? *inferred : infer_shape(tokens);
        }
        const Signature kernel = read_signature(tokens, first, open);
        rewriter.insert_after(open,
                              " ::ascsim::api::stage(__func__, " +
                                  selected_shape(tokens, first, kernel, shape_expression(tokens, open, i, *shape)) +
                                  ", [=]() mutable {" + (options.one_of_two ? capture_all(kernel) : "") +
                                  preamble(tokens, first, open));
        if (!options.launch_headers.empty() && !kernel.is_template) {
            write_launch_header(options.launch_headers, kernel);
            rewriter.insert_after(i, legacy_launcher_definition(kernel));
        }
        rewriter.insert_before(i, "}); ");
    }
}

}  // namespace ascsim::compiler
