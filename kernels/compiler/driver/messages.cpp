#include "kernels/compiler/driver/messages.h"

#include <algorithm>
#include <iostream>
#include <sstream>

namespace ascsim::compiler {
namespace {

// A static_assert cannot format its message. If `note` says that it lies in `f<A::B, ...>`, then B and the like take
// the places of the message's braces.
void fill_in_names(std::string& text, const std::string& note) {
    const std::size_t list = std::min(note.find('<'), note.size());
    std::istringstream names(note.substr(list, note.find('>', list) - list));
    for (std::string name; std::getline(names, name, ',') && text.find("{}") != std::string::npos;) {
        text.replace(text.find("{}"), 2, name.substr(name.find_last_of(":< ") + 1));
    }
}

// These folders of the toolkit have too many headers to refuse one by one.
std::string explain_missing_header(const std::string& text) {
    const std::size_t end = text.find("' file not found");
    for (const auto& [folder, owner] :
         {std::pair{"'aclnnop/", "built-in operators"}, {"'atvoss/", "ATVOSS templates"}}) {
        if (text.rfind(folder, 0) == 0 && end != std::string::npos) {
            return "[unsupported] " + text.substr(1, end - 1) + " belongs to the toolkit's " + owner +
                   ", which ascsim does not model; use an operator whose host code and kernel are all in its project";
        }
    }
    return text;
}

}  // namespace

std::vector<Message> read_messages(const std::string& output) {
    std::vector<Message> messages;
    std::istringstream lines(output);
    bool follows_error = false;
    for (std::string text; std::getline(lines, text);) {
        // FILE:LINE:COLUMN: KIND: TEXT
        const std::size_t error = std::min(text.find(": error: "), text.find(": fatal error: "));
        const std::size_t warning = text.find(": warning: ");
        const std::size_t kind = std::min({error, warning, text.find(": note: ")});
        if (kind == std::string::npos || text.find(" | ") < kind) {
            continue;
        }
        follows_error = kind == error || (follows_error && kind != warning);
        const std::size_t line = text.rfind(':', text.rfind(':', kind - 1) - 1);
        if (follows_error && line < kind) {
            messages.push_back({text.substr(0, line),
                                static_cast<unsigned>(std::strtoul(text.c_str() + line + 1, nullptr, 10)),
                                kind == error, explain_missing_header(text.substr(text.find(": ", kind + 2) + 2))});
        }
    }
    return messages;
}

std::vector<BuildError::BrokenRule> find_broken_rules(const std::vector<Message>& messages,
                                                      const std::string& own_folder) {
    std::vector<BuildError::BrokenRule> found;
    for (const Message& message : messages) {
        const std::string text = ": " + message.text;
        const bool asserts = message.text.rfind("static assertion failed", 0) == 0;
        const std::size_t open = !message.is_error ? std::string::npos : text.rfind(": [", asserts ? text.size() : 0);
        const std::size_t close = open == std::string::npos ? open : text.find("] ", open);
        if (close != std::string::npos) {
            const std::size_t split = std::min(text.find("; ", close), text.size());
            found.push_back({text.substr(open + 3, close - open - 3),
                             {},
                             0,
                             text.substr(close + 2, split - close - 2),
                             text.substr(std::min(split + 2, text.size()))});
        }
        const bool leads_there = close != std::string::npos || message.text.rfind("in instantiation", 0) == 0;
        if (leads_there && close == std::string::npos && !found.empty() && found.back().file.empty()) {
            fill_in_names(found.back().message, message.text);
        }
        if (leads_there && !found.empty() && found.back().file.empty() && message.file.rfind(own_folder, 0) != 0) {
            found.back().file = message.file;
            found.back().line = message.line;
        }
    }
    return found;
}

void print(const std::vector<BuildError::BrokenRule>& rules) {
    for (const BuildError::BrokenRule& broken : rules) {
        std::cerr << broken.file << ':' << broken.line << ": error: " << broken.message << " [" << broken.rule << "]\n"
                  << broken.file << ':' << broken.line << ": note: " << broken.fix << '\n';
    }
}

std::vector<std::string> take_search_folders(std::string& output) {
    constexpr std::string_view kEnd = "End of search list.\n";
    const std::size_t begin = output.find("clang -cc1 version");
    const std::size_t end = output.find(kEnd);
    if (end == std::string::npos || begin > end) {
        return {};
    }
    std::vector<std::string> folders;
    std::istringstream lines(output.substr(begin, end - begin));
    for (std::string text; std::getline(lines, text);) {
        if (const std::size_t quote = text.find('"'); text.rfind("ignoring ", 0) == 0) {
            folders.push_back(text.substr(quote + 1, text.size() - quote - 2));
        } else if (text.rfind(' ', 0) == 0) {
            folders.push_back(text.substr(1));
        }
    }
    output.erase(begin, end + kEnd.size() - begin);
    return folders;
}

}  // namespace ascsim::compiler
