// Collects edits of tokens and applies them, keeping every token on its line.
#pragma once

#include "kernels/compiler/driver/tokens.h"

namespace ascsim::compiler {

class Rewriter {
public:
    explicit Rewriter(std::string_view source) : source_(source), tokens_(source), removed_(tokens_.size()) {}

    const Tokens& tokens() const { return tokens_; }
    bool removed(std::size_t index) const { return index < removed_.size() && removed_[index]; }

    // Tokens [first, end) give way to `text`. Tokens that are already gone stay gone.
    void replace(std::size_t first, std::size_t end, std::string text);
    // Removes tokens [first, end) with the lines between them; the source must go on with a line marker.
    void cut(std::size_t first, std::size_t end);
    void insert_before(std::size_t index, std::string text);
    void insert_after(std::size_t index, std::string text);

    std::string result();

private:
    struct Edit {
        std::size_t offset;
        std::size_t length;
        std::string text;
    };

    std::size_t offset_of(std::size_t index) const {
        return static_cast<std::size_t>(tokens_[index].text.data() - source_.data());
    }

    std::string_view source_;
    Tokens tokens_;
    std::vector<bool> removed_;
    std::vector<Edit> edits_;
};

}  // namespace ascsim::compiler
