#include <algorithm>
#include <sstream>
#include <unordered_set>

#include "kernels/compiler/driver/translator.h"

namespace ascsim::compiler {
namespace {

constexpr std::string_view kPragma = "#pragma ascsim on_demand ";

struct Section {
    std::size_t first = 0;  // the pragma
    std::size_t end = 0;
    std::vector<std::string> names;
};

struct Vocabulary {
    std::unordered_set<std::string_view> all;
    std::unordered_set<std::string_view> called;  // by the program itself, as a global function
};

bool is_global_call(const Tokens& tokens, std::size_t at) {
    const bool member = tokens[at - 1].is(".") || (tokens[at - 1].is(">") && tokens[at - 2].is("-"));
    const bool scoped = tokens[at - 1].is(":") && tokens[at - 2].is(":") && !tokens[at - 3].is("return") &&
                        (tokens[at - 3].kind == Token::Kind::Word || tokens[at - 3].is(">"));
    return tokens[at + 1].is("(") && !member && !scoped && tokens.file_of(at).is_users;
}

// A section goes on to the last token of its file.
Section read_section(const Tokens& tokens, std::size_t pragma) {
    Section section{pragma, pragma + 1, {}};
    std::istringstream names{std::string(tokens[pragma].text.substr(kPragma.size()))};
    for (std::string name; names >> name;) {
        section.names.push_back(name);
    }
    // Further pragmas straight after it add names.
    for (; tokens[section.end].text.substr(0, kPragma.size()) == kPragma &&
           tokens[section.end].file == tokens[pragma].file;
         ++section.end) {
        std::istringstream more{std::string(tokens[section.end].text.substr(kPragma.size()))};
        for (std::string name; more >> name;) {
            section.names.push_back(name);
        }
    }
    while (section.end < tokens.size() && tokens[section.end].file == tokens[pragma].file) {
        ++section.end;
    }
    return section;
}

bool is_wanted(const Section& section, const Vocabulary& used, bool keeps_all) {
    return std::any_of(section.names.begin(), section.names.end(), [&](std::string_view name) {
        if (name.back() == ')') {
            return used.called.count(name.substr(0, name.find('('))) != 0;
        }
        if (keeps_all) {
            return true;
        }
        if (name.back() != '*') {
            return used.all.count(name) != 0;
        }
        name.remove_suffix(1);
        return std::any_of(used.all.begin(), used.all.end(),
                           [&](std::string_view word) { return word.substr(0, name.size()) == name; });
    });
}

}  // namespace

void drop_unused_headers(Rewriter& rewriter, bool keeps_all) {
    const Tokens& tokens = rewriter.tokens();
    std::vector<Section> unused;
    Vocabulary used;
    const auto use = [&](std::size_t index) {
        if (tokens[index].kind == Token::Kind::Word) {
            used.all.insert(tokens[index].text);
            if (is_global_call(tokens, index)) {
                used.called.insert(tokens[index].text);
            }
        }
    };
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].kind == Token::Kind::Pragma && tokens[i].text.substr(0, kPragma.size()) == kPragma) {
            i = unused.emplace_back(read_section(tokens, i)).end - 1;
        } else if (!rewriter.removed(i) &&
                   (tokens.file_of(i).is_users || tokens.file_of(i).path.find("/ascendc/") != std::string::npos)) {
            use(i);
        }
    }
    for (std::size_t before = 0; before != unused.size();) {
        before = unused.size();
        const auto wanted = std::partition(
            unused.begin(), unused.end(), [&](const Section& section) { return !is_wanted(section, used, keeps_all); });
        for (auto section = wanted; section != unused.end(); ++section) {
            for (std::size_t i = section->first; i < section->end; ++i) {
                use(i);
            }
        }
        unused.erase(wanted, unused.end());
    }
    for (const Section& section : unused) {
        rewriter.cut(section.first, section.end);
    }
}

}  // namespace ascsim::compiler
