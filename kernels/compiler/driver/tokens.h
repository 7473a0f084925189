// Splits preprocessed C++ into tokens that remember their file and line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ascsim::compiler {

struct Token {
    enum class Kind : std::uint8_t { Word, Literal, Mark, Pragma };  // a Mark is one character

    std::string_view text;  // lies in the source
    std::uint32_t line = 0;
    std::uint32_t file = 0;  // one number for each time that a file is entered
    Kind kind = Kind::Mark;

    bool is(std::string_view word) const { return text == word; }
};

struct SourceFile {
    std::string path;
    bool is_users = true;  // neither ours, nor the standard library's
};

class Tokens {
public:
    // Throws UsageError.
    explicit Tokens(std::string_view source);

    std::size_t size() const { return tokens_.size(); }
    // Beyond either end there are empty tokens.
    const Token& operator[](std::size_t index) const { return index < tokens_.size() ? tokens_[index] : none_; }
    const SourceFile& file_of(std::size_t index) const { return files_[(*this)[index].file]; }

    // The bracket that closes the one at `open`. Throws UsageError.
    std::size_t closing(std::size_t open) const;
    // Tokens [first, end) on one line.
    std::string spelling(std::size_t first, std::size_t end) const;
    // Throws UsageError with the token's file and line.
    [[noreturn]] void fail(std::size_t index, const std::string& message) const;

private:
    void read_directive(std::string_view text);

    std::vector<Token> tokens_;
    std::vector<SourceFile> files_{1};
    std::vector<std::uint32_t> open_files_{0};
    std::uint32_t line_ = 1;
    Token none_;
};

}  // namespace ascsim::compiler
