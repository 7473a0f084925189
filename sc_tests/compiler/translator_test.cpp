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

TEST(Translator, ABracketQualifierIsToldFromASubscriptAndACapture) {
    const std::string text = "a[host] = b[aicore]; f([host]() {}, [aicore] mutable {}); auto [host, aicore] = c;";
    EXPECT_EQ(translate(text), text);
    EXPECT_EQ(translate("inline[aicore] void f();").find("aicore"), std::string::npos);
}

TEST(Translator, TheHostsPartLosesTheBodiesOfDeviceFunctionsAlone) {
    const std::string text = squeezed(translate(R"cpp(
                                                    namespace n {
                                                    template <int N = (1 > 0), typename T = A<int>>
                                                    struct S : B<N> {
                                                    public:
                                                        __aicore__ S(int a) : a_{a}, b_(2) { gone(); }
                                                        __aicore__ bool operator<(S b) const { gone(); }
                                                        int x{1};
                                                        enum E { k = f(2) };
                                                        __aicore__ constexpr int C() { kept(); }
                                                        int H(int y = {}) { kept(); }
                                                    };
                                                    }  // namespace n
                                                    template <>
                                                    __aicore__ std::enable_if_t<g(1), int> F<2>() {
                                                        gone();
                                                    }
                                                    __host__ __aicore__ int Both() { kept(); })cpp",
                                                {TranslateOptions::Part::Host}));
    EXPECT_EQ(text.find("gone"), std::string::npos) << text;
    for (const char* kept : {"a_{a},b_(2)", "C(){kept();}", "H(inty={}){kept();}", "Both(){kept();}"}) {
        EXPECT_NE(text.find(kept), std::string::npos) << kept;
    }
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
            translate(text, {static_cast<TranslateOptions::Part>(i % 3)});
            ++translated;
        } catch (const UsageError& error) {
            EXPECT_NE(std::string(error.what()).find(": "), std::string::npos);
        }
    }
    EXPECT_GT(translated, 1000);
}

}  // namespace
}  // namespace ascsim::compiler
