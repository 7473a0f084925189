#include "kernels/compiler/driver/rewriter.h"

#include <algorithm>

namespace ascsim::compiler {

void Rewriter::replace(std::size_t first, std::size_t end, std::string text) {
    for (std::size_t i = first; i < end && i < removed_.size(); ++i) {
        if (!removed_[i]) {
            // Padding keeps the columns of clang's messages right.
            text.resize(std::max(text.size(), tokens_[i].text.size()), ' ');
            edits_.push_back({offset_of(i), tokens_[i].text.size(), std::move(text)});
            text = {};
            removed_[i] = true;
        }
    }
}

void Rewriter::cut(std::size_t first, std::size_t end) {
    std::fill(removed_.begin() + static_cast<std::ptrdiff_t>(first),
              removed_.begin() + static_cast<std::ptrdiff_t>(end), true);
    edits_.push_back({offset_of(first), offset_of(end - 1) + tokens_[end - 1].text.size() - offset_of(first), {}});
}

void Rewriter::insert_before(std::size_t index, std::string text) {
    edits_.push_back({offset_of(index), 0, std::move(text)});
}

void Rewriter::insert_after(std::size_t index, std::string text) {
    edits_.push_back({offset_of(index) + tokens_[index].text.size(), 0, std::move(text)});
}

std::string Rewriter::result() {
    std::stable_sort(edits_.begin(), edits_.end(), [](const Edit& a, const Edit& b) {
        return a.offset != b.offset ? a.offset < b.offset : a.length < b.length;
    });
    std::string text;
    text.reserve(source_.size());
    std::size_t done = 0;
    for (const Edit& edit : edits_) {
        if (edit.offset >= done) {
            text.append(source_.substr(done, edit.offset - done)).append(edit.text);
            done = edit.offset + edit.length;
        }
    }
    return text.append(source_.substr(done));
}

}  // namespace ascsim::compiler
