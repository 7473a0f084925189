#include "kernels/compiler/driver/tokens.h"

#include <algorithm>
#include <charconv>

#include "kernels/compiler/driver/build_error.h"
#include "kernels/compiler/marks.h"
#include "platforms/loader/installation.h"

namespace ascsim::compiler {
namespace {

// Four times what clang takes by default. Some rewrites look at every bracket around a token.
constexpr std::size_t kMaxDepth = 1024;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || is_digit(c) ||
           static_cast<unsigned char>(c) >= 0x80;
}

std::size_t end_of_quoted(std::string_view source, std::size_t at) {
    const char quote = source[at];
    for (++at; at < source.size() && source[at] != quote && source[at] != '\n'; ++at) {
        at += source[at] == '\\' ? 1 : 0;
    }
    return std::min(at + 1, source.size());
}

std::size_t end_of_raw_string(std::string_view source, std::size_t quote) {
    const std::size_t open = source.find('(', quote);
    if (open == std::string_view::npos || open - quote > 17) {
        return quote + 1;
    }
    const std::string ending = ")" + std::string(source.substr(quote + 1, open - quote - 1)) + "\"";
    const std::size_t close = source.find(ending, open);
    return close == std::string_view::npos ? source.size() : close + ending.size();
}

// clang escapes a backslash, a quote, and in octal every byte that is not printable ASCII.
std::string unescape(std::string_view text) {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned code = 0;
        if (text[i] == '\\' && i + 3 < text.size() &&
            std::from_chars(&text[i + 1], &text[i + 1] + 3, code, 8).ptr == &text[i + 1] + 3) {
            result += static_cast<char>(code);
            i += 3;
        } else {
            i += text[i] == '\\' && i + 1 < text.size() ? 1 : 0;
            result += text[i];
        }
    }
    return result;
}

}  // namespace

Tokens::Tokens(std::string_view source) {
    tokens_.reserve(source.size() / 5);
    std::size_t depth = 0;
    for (std::size_t at = 0; at < source.size();) {
        const char c = source[at];
        std::size_t end = at + 1;
        Token::Kind kind = Token::Kind::Mark;
        if (c == '\n' || c == ' ' || c == '\t' || c == '\r') {
            line_ += c == '\n' ? 1 : 0;
            ++at;
            continue;
        }
        if (c == '#' && (at == 0 || source[at - 1] == '\n')) {
            end = std::min(source.find('\n', at), source.size());
            read_directive(source.substr(at, end - at));
            at = end;
            continue;
        }
        if (is_word(c)) {
            kind = is_digit(c) ? Token::Kind::Literal : Token::Kind::Word;
            while (end < source.size() &&
                   (is_word(source[end]) || (is_digit(c) && (source[end] == '\'' || source[end] == '.')))) {
                ++end;
            }
            if (end < source.size() && source[end] == '"' && source[end - 1] == 'R' && end - at <= 3) {
                end = end_of_raw_string(source, end);
                kind = Token::Kind::Literal;
            }
        } else if (c == '"' || c == '\'') {
            end = end_of_quoted(source, at);
            kind = Token::Kind::Literal;
        }
        const std::string_view text = source.substr(at, end - at);
        tokens_.push_back({text, line_, open_files_.back(), kind});
        depth += c == '(' || c == '[' || c == '{' ? 1 : 0;
        depth -= (c == ')' || c == ']' || c == '}') && depth > 0 ? 1 : 0;
        if (depth > kMaxDepth) {
            fail(tokens_.size() - 1, "brackets may be nested 1024 deep at most; check that each is closed");
        }
        line_ +=
            kind == Token::Kind::Literal ? static_cast<std::uint32_t>(std::count(text.begin(), text.end(), '\n')) : 0;
        at = end;
    }
}

// # LINE "FILE" FLAGS: 1 enters a file, 2 returns to one, 3 marks a system header.
void Tokens::read_directive(std::string_view text) {
    const std::size_t open = text.find('"');
    const std::size_t close = text.rfind('"');
    if (text.size() < 3 || !is_digit(text[2]) || open == close) {
        tokens_.push_back({text, line_, open_files_.back(), Token::Kind::Pragma});
        return;
    }
    std::from_chars(text.data() + 2, text.data() + text.size(), line_);
    --line_;  // the directive's own line break is still to come
    const std::string_view flags = text.substr(close);
    const auto has = [&](char flag) { return flags.find(flag) != std::string_view::npos; };
    if (has('2') && open_files_.size() > 1) {
        open_files_.pop_back();
    }
    if (has('1')) {
        open_files_.push_back(0);
    }
    static const std::string own_folder = installation_root() / "include" / "";
    SourceFile file{unescape(text.substr(open + 1, close - open - 1))};
    file.is_users = file.path.rfind(own_folder, 0) != 0 && !(has('3') && marks::is_standard_header(file.path));
    if (has('1') || files_[open_files_.back()].path != file.path) {
        open_files_.back() = static_cast<std::uint32_t>(files_.size());
        files_.push_back(std::move(file));
    }
}

std::size_t Tokens::closing(std::size_t open) const {
    std::size_t depth = 0;
    for (std::size_t i = open; i < tokens_.size(); ++i) {
        const char c = tokens_[i].kind == Token::Kind::Mark ? tokens_[i].text[0] : ' ';
        depth += c == '(' || c == '[' || c == '{' ? 1 : 0;
        if ((c == ')' || c == ']' || c == '}') && --depth == 0) {
            return i;
        }
    }
    fail(open, "this " + std::string((*this)[open].text) + " is never closed");
}

std::string Tokens::spelling(std::size_t first, std::size_t end) const {
    std::string text;
    for (std::size_t i = first; i < end && i < tokens_.size(); ++i) {
        const bool touches = i == first || tokens_[i - 1].text.end() == tokens_[i].text.begin();
        text.append(touches ? "" : " ").append(tokens_[i].text);
    }
    return text;
}

void Tokens::fail(std::size_t index, const std::string& message) const {
    throw DialectError(file_of(index).path + ":" + std::to_string((*this)[index].line) + ": " + message);
}

}  // namespace ascsim::compiler
