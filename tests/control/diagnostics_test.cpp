#include "control/diagnostics.h"

#include <gmock/gmock.h>

#include "core/text.h"

namespace easel::control {
namespace {

// What GCC 12 and NVRTC 13.0 say of one file, and GCC of another, as `easel info` prints it.
// clang-format off
constexpr std::string_view gcc_log = R"log(t.cu:8:37: error: no match for 'operator*' (operand types are 'float3' and 'float2')
    8 |     float3 c = make_float3(1, 2, 3) * uv;
      |                ~~~~~~~~~~~~~~~~~~~~ ^ ~~
      |                           |           |
      |                           float3      float2
t.cu:9:31: error: no matching function for call to 'blend(float2&)'
    9 |     return outer(uv.x) + blend(uv) + oops;
      |                          ~~~~~^~~~
t.cu:4:8: note: candidate: 'float blend(float, float)'
    4 | __device__ float blend(float a, float b) { return a + b; }
      |        ^~~~~
t.cu:4:8: note:   candidate expects 2 arguments, 1 provided
t.cu:5:8: note: candidate: 'float blend(int, int, int)'
    5 | __device__ float blend(int a, int b, int c) { return a + b; }
      |        ^~~~~
t.cu:5:8: note:   candidate expects 3 arguments, 1 provided
t.cu:9:38: error: 'oops' was not declared in this scope
    9 |     return outer(uv.x) + blend(uv) + oops;
      |                                      ^~~~
t.cu: In instantiation of 'T twice(T) [with T = float]':
t.cu:3:47:   required from 'T outer(T) [with T = float]'
t.cu:9:17:   required from here
t.cu:2:44: error: request for member 'nope' in 'x', which is of non-class type 'float'
    2 | template <class T> __device__ T twice(T x) { return x.nope + x; }
      |                                          ~~^~~~)log";

constexpr std::string_view nvrtc_log = R"log(t.cu:8: error: no operator "*" matches these operands
            operand types are: float3 * float2
      float3 c = make_float3(1, 2, 3) * uv;
                                      ^
t.cu:8: note #3328-D: built-in operator*(<promoted arithmetic>, <promoted arithmetic>) does not match because argument #1 does not match parameter
      float3 c = make_float3(1, 2, 3) * uv;
                                      ^
t.cu:9: error: no instance of overloaded function "blend" matches the argument list
            argument types are: (float2)
      return outer(uv.x) + blend(uv) + oops;
                           ^
t.cu:5: note #3322-D: number of parameters of function "blend(int, int, int)" does not match the call
  __attribute__((device)) float blend(int a, int b, int c) { return a + b; }
                                ^
t.cu:4: note #3322-D: number of parameters of function "blend(float, float)" does not match the call
  __attribute__((device)) float blend(float a, float b) { return a + b; }
                                ^
t.cu:9: error: identifier "oops" is undefined
      return outer(uv.x) + blend(uv) + oops;
                                       ^
t.cu:2: error: expression must have class type but it has type "float"
  template <class T> __attribute__((device)) T twice(T x) { return x.nope + x; }
                                                                   ^
          detected during:
            instantiation of "T twice(T) [with T=float]" at line 3
            instantiation of "T outer(T) [with T=float]" at line 9)log";

constexpr std::string_view substitution_log = R"log(v.cu:3:35: error: no matching function for call to 'f(float&)'
    3 | __device__ float pixel(float2 uv) { return f(uv.x); }
      |                                  ~^~~~~~
v.cu:2:67: note: candidate: 'template<class T, class> T f(T)'
    2 | template <class T, class = typename only<sizeof(T) == 1>::type> __device__ T f(T x) { return x; }
      |                                                                   ^
v.cu:2:67: note:   template argument deduction/substitution failed:
v.cu:2:20: error: no type named 'type' in 'struct only<false>'
    2 | template <class T, class = typename only<sizeof(T) == 1>::type> __device__ T f(T x) { return x; }
      |                    ^~~~~)log";
// clang-format on

std::size_t lines_in(const std::vector<Diagnostic>& all) {
    std::size_t count = 0;
    for (const Diagnostic& one : all) {
        count += split(one.headline, '\n').size() + one.folded.size();
        count += one.excerpt.empty() ? 0 : split(one.excerpt, '\n').size();
    }
    return count;
}

TEST(Diagnostics, GccsCandidatesFoldUnderTheErrorBeforeAndItsTracesUnderTheOneAfter) {
    const std::vector<Diagnostic> all = fold_diagnostics(gcc_log);
    ASSERT_EQ(all.size(), 4);
    EXPECT_THAT(all[0].headline, testing::StartsWith("t.cu:8:37: error: no match for 'operator*'"));
    EXPECT_THAT(all[0].excerpt, testing::EndsWith("float3      float2"));
    EXPECT_EQ(all[1].folded.size(), 8);
    EXPECT_EQ(all[1].folded[0], "t.cu:4:8: note: candidate: 'float blend(float, float)'");
    EXPECT_TRUE(all[2].folded.empty());
    EXPECT_THAT(all[3].headline, testing::StartsWith("t.cu:2:44: error: request for member 'nope'"));
    EXPECT_EQ(all[3].folded.size(), 3);
    EXPECT_EQ(all[3].used_at, "t.cu:9:17");
    EXPECT_EQ(lines_in(all), split(gcc_log, '\n').size());
}

TEST(Diagnostics, NvrtcsOperandTypesStayInSightAndItsNotesAndTracesFold) {
    const std::vector<Diagnostic> all = fold_diagnostics(nvrtc_log);
    ASSERT_EQ(all.size(), 4);
    EXPECT_THAT(all[0].excerpt, testing::HasSubstr("operand types are: float3 * float2"));
    EXPECT_EQ(all[0].folded.size(), 3);
    EXPECT_EQ(all[1].folded.size(), 6);
    EXPECT_EQ(all[2].headline, "t.cu:9: error: identifier \"oops\" is undefined");
    EXPECT_THAT(all[3].excerpt, testing::EndsWith("^"));
    EXPECT_EQ(all[3].folded.size(), 3);
    EXPECT_EQ(all[3].used_at, "line 9");
    EXPECT_EQ(lines_in(all), split(nvrtc_log, '\n').size());
}

TEST(Diagnostics, AnErrorThatOnlyExplainsACandidateIsFolded) {
    const std::vector<Diagnostic> all = fold_diagnostics(std::string(substitution_log) + "\nv.cu:9:1: error: another");
    ASSERT_EQ(all.size(), 2);
    EXPECT_THAT(all[0].folded, testing::Contains(testing::HasSubstr("error: no type named 'type'")));
    EXPECT_EQ(all[1].headline, "v.cu:9:1: error: another");
}

TEST(Diagnostics, AdviceAndMessagesThatNoCompilerWroteAreNeverFolded) {
    const std::vector<Diagnostic> all = fold_diagnostics(std::string(gcc_log) + "\nAdd its folder\nwith -I.");
    EXPECT_FALSE(all.back().is_error);
    EXPECT_EQ(all.back().headline, "Add its folder\nwith -I.");
    for (const char* message : {"a.cu:4: parameter \"speed\" is 12", "  indented\nand not", "a.cu:1: warning: alone"}) {
        ASSERT_EQ(fold_diagnostics(message).size(), 1);
        EXPECT_EQ(fold_diagnostics(message)[0].headline, message);
    }
    EXPECT_TRUE(fold_diagnostics("").empty());
}

TEST(Diagnostics, AWarningGivesWayToTheFirstErrorAndALongErrorIsCut) {
    const std::string error = "a.cu:2: error: no match for " + join(std::vector<std::string>(99, "pair<int, int>"));
    const std::vector<Diagnostic> all = fold_diagnostics("a.cu:1: warning: unused\n    int a;\n" + error);
    ASSERT_EQ(all.size(), 1);
    EXPECT_THAT(all[0].headline,
                testing::AllOf(testing::StartsWith("a.cu:2: error"), testing::SizeIs(testing::Lt(310))));
    EXPECT_THAT(all[0].folded, testing::ElementsAre("a.cu:1: warning: unused", "    int a;", error));
}

}  // namespace
}  // namespace easel::control
