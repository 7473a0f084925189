#include "kernels/compiler/driver/sides.h"

#include <algorithm>
#include <map>

#include "kernels/compiler/driver/outline.h"

namespace ascsim::compiler {
namespace {

using Part = TranslateOptions::Part;

Line line_of(const Tokens& tokens, std::size_t at) { return {tokens.file_of(at).path, tokens[at].line}; }

bool has_body(const Tokens& tokens, const Function& function) { return tokens[function.body].is("{"); }

// An operator's kernel has none, and need not even compile with the host's macros.
bool has_host_code(const Tokens& tokens, const std::vector<Function>& functions, const std::set<Line>& but = {}) {
    return std::any_of(functions.begin(), functions.end(), [&](const Function& function) {
        return function.side == Side::Host && !function.is_inline && has_body(tokens, function) &&
               but.count(line_of(tokens, function.name)) == 0;
    });
}

// The user's tokens that the host's compile depends on.
std::vector<std::string_view> host_tokens(const Tokens& tokens, const std::vector<Function>& functions) {
    std::vector<std::string_view> kept;
    auto function = functions.begin();
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        function += function != functions.end() && i > function->last ? 1 : 0;
        const bool is_dropped =
            function != functions.end() && ((function->side == Side::Kernel && i >= function->body) ||
                                            (function->side == Side::Device && i >= function->first));
        if (!is_dropped && tokens.file_of(i).is_users) {
            kept.push_back(tokens[i].text);
        }
    }
    return kept;
}

// Among the functions that one error and its notes point at, those that have a namesake on the other side, or that tie
// with one for both sides.
void find_twins(const Tokens& tokens, const std::vector<Function>& functions, const std::vector<Message>& messages,
                Repairs& repairs) {
    std::multimap<Line, const Function*> declared;
    for (const Function& function : functions) {
        declared.emplace(line_of(tokens, function.name), &function);
    }
    std::vector<const Function*> named;
    bool ties = false;
    for (const Message& message : messages) {
        named.resize(message.is_error ? 0 : named.size());
        ties = message.is_error ? message.text.find("' is ambiguous") != std::string::npos : ties;
        for (auto [entry, end] = declared.equal_range({message.file, message.line}); entry != end; ++entry) {
            const Function& function = *entry->second;
            for (const Function* other : named) {
                if (!tokens[other->name].is(tokens[function.name].text)) {
                    continue;
                }
                const std::set sides{function.side, other->side};
                if (sides == std::set{Side::Host, Side::Device}) {
                    repairs.twins.insert({line_of(tokens, function.name), line_of(tokens, other->name)});
                } else if (ties && sides == std::set{Side::Both, Side::Device}) {
                    repairs.twins.insert(line_of(tokens, (function.side == Side::Device ? function : *other).name));
                    repairs.tied.emplace(tokens[function.name].text);
                }
            }
            named.push_back(&function);
        }
    }
}

void find_host_only(const Tokens& tokens, const std::vector<Function>& functions, const std::vector<Message>& messages,
                    std::set<Line>& host_only) {
    for (const Function& function : functions) {
        const auto lies_in_body = [&](const Message& message) {
            const Line line{message.file, message.line};
            return message.is_error && line >= line_of(tokens, function.body) && line <= line_of(tokens, function.last);
        };
        if (function.side == Side::Host && has_body(tokens, function) &&
            std::any_of(messages.begin(), messages.end(), lies_in_body)) {
            host_only.insert(line_of(tokens, function.name));
        }
    }
}

std::size_t occurrences(std::string_view text, std::string_view word) {
    std::size_t count = 0;
    for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        ++count;
    }
    return count;
}

// False if the error is about a name that no dropped header has.
bool may_need_header(const std::string& error, std::string_view preprocessed, std::string_view translated) {
    const std::size_t open = error.find('\'');
    if (open == std::string::npos || error.find("undeclared identifier") > open) {
        return true;
    }
    const std::string name = error.substr(open + 1, error.find('\'', open + 1) - open - 1);
    return occurrences(preprocessed, name) > occurrences(translated, name);
}

}  // namespace

bool has_host_code(std::string_view preprocessed) {
    const Tokens tokens(preprocessed);
    return has_host_code(tokens, outline(tokens));
}

bool host_code_differs(const Views& preprocessed) {
    if (preprocessed.host.empty()) {
        return false;
    }
    const Tokens host(preprocessed.host);
    const std::vector<Function> functions = outline(host);
    const Tokens device(preprocessed.device);
    const std::vector<Function> device_functions = outline(device);
    // Headers that host code shares may define the qualifiers away, which turns no kernel into host code.
    std::set<Line> on_device;
    for (const Function& function : device_functions) {
        if (function.side != Side::Host) {
            on_device.insert(line_of(device, function.name));
        }
    }
    return has_host_code(host, functions, on_device) &&
           host_tokens(host, functions) != host_tokens(device, device_functions);
}

bool find_repairs(const std::vector<Message>& messages, const Views& preprocessed, std::string_view translated,
                  Repairs& repairs) {
    if (messages.empty()) {
        return false;
    }
    const Tokens tokens(preprocessed.device);
    const std::vector<Function> functions = outline(tokens);
    const std::size_t known = repairs.twins.size() + repairs.host_only.size();
    const auto learned = [&] { return repairs.twins.size() + repairs.host_only.size() != known; };
    find_twins(tokens, functions, messages, repairs);
    if (!learned() && find_broken_rules(messages, "").empty()) {
        if (!repairs.all_headers && may_need_header(messages.front().text, preprocessed.device, translated)) {
            repairs.all_headers = true;
            return true;
        }
        if (!preprocessed.host.empty() && has_host_code(tokens, functions)) {
            find_host_only(tokens, functions, messages, repairs.host_only);
        }
    }
    repairs.separate_host = repairs.separate_host || learned();
    return learned();
}

std::string rename_host_templates(std::string_view preprocessed, std::set<Line>& twins) {
    Rewriter rewriter(preprocessed);
    const Tokens& tokens = rewriter.tokens();
    const std::vector<Function> functions = outline(tokens);
    std::set<std::string_view> names;
    for (const Function& function : functions) {
        const Token& before = tokens[function.name - 1];
        const bool may_construct = before.is(">") || before.is("explicit") || before.is(":");
        if (function.side == Side::Host && tokens[function.first].is("template") && !may_construct &&
            tokens[function.name + 1].is("(") && !tokens[function.name].is("operator") &&
            twins.erase(line_of(tokens, function.name)) != 0) {
            names.insert(tokens[function.name].text);
            rewriter.insert_after(function.name, "_on_host");
        }
    }
    for (const Function& function : functions) {
        for (std::size_t at = function.first; function.side == Side::Host && at < function.last; ++at) {
            if (tokens[at + 1].is("<") && names.count(tokens[at].text) != 0) {
                rewriter.insert_after(at, "_on_host");
            }
        }
    }
    return rewriter.result();
}

void drop_other_side(Rewriter& rewriter, const TranslateOptions& options) {
    if (options.part == Part::Whole) {
        return;
    }
    const Tokens& tokens = rewriter.tokens();
    const Side other = options.part == Part::Host ? Side::Device : Side::Host;
    for (const Function& function : outline(tokens)) {
        const Line line = line_of(tokens, function.name);
        const bool is_kernel = options.part == Part::Host && function.side == Side::Kernel;
        const bool needs_body =
            function.body_is_interface || (other == Side::Host && options.repairs.host_only.count(line) == 0);
        if (function.side == other && options.repairs.twins.count(line) != 0) {
            rewriter.replace(function.first, function.last + 1, "");
        } else if (has_body(tokens, function) && (is_kernel || (function.side == other && !needs_body))) {
            // The device pass puts the real one in its place.
            rewriter.replace(function.body, function.last + 1, "{ __builtin_trap(); }");
        } else if (options.part == Part::Device && function.side == Side::Device &&
                   options.repairs.tied.count(std::string(tokens[function.name].text)) != 0) {
            // clang ranks by this attribute after all the rules of C++.
            rewriter.insert_before(function.body, R"( __attribute__((enable_if(true, ""))) )");
        }
    }
}

}  // namespace ascsim::compiler
