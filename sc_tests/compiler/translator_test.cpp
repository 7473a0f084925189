#include "kernels/compiler/driver/translator.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "models/spec/text.h"

namespace ascsim::compiler {
namespace {

std::string squeezed(std::string text) {
    text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
    return text;
}

TEST(Translator, ALaunchBecomesACallAndKeepsItsLines) {
    EXPECT_EQ(squeezed(translate("k<A<1>><<<n >> 1,\n0, s>>>(x,\ny);")),
              "k<A<1>>\n(x,\ny),::ascsim::api::launch(n>>1,0,s);");
}

TEST(Translator, LiteralsAndOperatorsAreLeftAlone) {
    const std::string text = R"cpp(f("<<<__gm__", '"', R"x(")<<<)x", 1'000);
                                   friend S& operator<< <T>(S&, T);)cpp";
    EXPECT_EQ(translate(text), text);
}

TEST(Translator, AnIncompleteLaunchNamesItsLine) {
    try {
        translate("# 7 \"my.asc\"\n\nk<<<1>>(x);");
        FAIL();
    } catch (const UsageError& error) {
        EXPECT_EQ(std::string(error.what()).substr(0, 9), "my.asc:8:");
    }
}

TEST(Translator, RandomTokensGiveTextOrAMessage) {
    const char* words[] = {"__global__",
                           "__mix__",
                           "__ubuf__",
                           "__simd_vf__",
                           "__VEC_SCOPE__",
                           "__kfc_workspace__",
                           "extern",
                           "<<<",
                           ">>>",
                           "(",
                           ")",
                           "{",
                           "}",
                           "[",
                           "]",
                           ";",
                           ",",
                           "k",
                           "\"",
                           "R\"(",
                           "\n",
                           "\n# 1 \"a\" 1\n",
                           "\n# 1 \"b\" 2\n",
                           "\n#pragma ascsim on_demand k\n",
                           "(k)",
                           "{k;}"};
    std::mt19937 random(2);
    int translated = 0;
    for (int i = 0; i < 5000; ++i) {
        std::string text;
        for (auto length = random() % 14; length > 0; --length) {
            text.append(words[random() % std::size(words)]).append(" ");
        }
        try {
            translate(text);
            ++translated;
        } catch (const UsageError& error) {
            EXPECT_NE(std::string(error.what()).find(": "), std::string::npos);
        }
    }
    EXPECT_GT(translated, 1000);
}

}  // namespace
}  // namespace ascsim::compiler
