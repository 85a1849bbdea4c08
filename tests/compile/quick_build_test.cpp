#include <gmock/gmock.h>

#include <algorithm>

#include "compile/compiler.h"
#include "compile/cpu_rewrite.h"
#include "compile/gcc_preludes.h"
#include "compile/nvrtc_preamble.h"
#include "compile/ptx_pieces.h"
#include "core/text.h"
#include "support.h"

namespace easel::compile {
namespace {

using testing::HasSubstr;

std::string ptx_function(int number, const std::string& start, const std::string& statement) {
    return fmt::format("{0}()\n{{\n\t.loc\t1 {1} 0\n$L__BB{1}_1:\n\t{2};\n\t@%p1 bra $L__BB{1}_1;\n\tret;\n}}\n", start,
                       number, statement);
}

std::vector<std::string> cut_module(const std::string& text) {
    return cut_ptx(".version 8.0\n.target sm_80, debug\n.address_size 64\n" + text);
}

TEST(PtxPieces, ChangeOnlyWhereAFunctionDid) {
    const auto cut = [](int first_number, const std::string& last_statement) {
        std::string text = ptx_function(first_number, ".func unused", "trap");
        for (int i = 0; i < 40; ++i) {
            text += ptx_function(first_number + 1 + i, fmt::format("{} f{}", i == 0 ? ".entry" : ".func", i),
                                 i == 39 ? last_statement : fmt::format("call.uni f{}", i + 1));
        }
        return cut_module(text);
    };
    const std::vector<std::string> before = cut(0, "exit");
    ASSERT_GT(before.size(), 4U);
    EXPECT_THAT(join(before), testing::Not(testing::AnyOf(HasSubstr("unused"), HasSubstr("debug"), HasSubstr(".loc"))));
    std::vector<std::string> changed = cut(7, "brkpt");
    std::erase_if(changed, [&](const std::string& piece) { return std::ranges::count(before, piece) > 0; });
    EXPECT_THAT(changed, testing::ElementsAre(HasSubstr("brkpt")));
}

TEST(PtxPieces, KeepOnlyTheLabelsThatAreJumpedTo) {
    const std::string piece =
        cut_module(ptx_function(0, ".entry k", "st.param.b8 [r+0], %rs1;\n$L__tmp7:\nexit")).at(0);
    EXPECT_EQ(std::ranges::count(piece, ':'), 1) << piece;
    EXPECT_THAT(piece, HasSubstr("%rs1;\nexit"));
}

TEST(PtxPieces, AreNotCutFromCodeWhoseStackHasNoKnownDepth) {
    const auto with = [](const std::string& statement) {
        return cut_module(ptx_function(0, ".entry k", "call.uni f") + ptx_function(1, ".func f", statement));
    };
    EXPECT_FALSE(with("exit").empty());
    EXPECT_TRUE(with("call.uni f").empty());
    EXPECT_TRUE(with("prototype_0 : .callprototype ()_ ()").empty());
}

TEST(Preamble, HasOnlyTheIncludesThatPrecedeAllOfTheUsersCode) {
    const TemporaryFolder folder;
    fs::create_directory(folder / "toolkit");
    for (const char* name : {"toolkit/a.h", "toolkit/b.h", "toolkit/c.h"}) write_file(folder / name, "");
    write_file(folder / "own.h", "#pragma once\n#include <b.h>\n#define OPTION\n#include <c.h>\n");
    const auto preamble = [&](const std::string& text) {
        write_file(folder / "k.cu", text);
        const Sources sources = gather_sources({.files = {folder / "k.cu"}});
        return preamble_of("prelude\n" + unit_text(sources.code), sources, {.include_folders = {folder / "toolkit"}});
    };
    EXPECT_EQ(preamble("/* easel */\n#include <a.h>\n#include \"own.h\"\n#include <c.h>"),
              "prelude\n#include <a.h>\n#include <b.h>\n");
    EXPECT_EQ(preamble("#define OPTION\n#include <a.h>"), "");
    EXPECT_EQ(preamble("#include <easel/kernel.h>"), "");
}

TEST(CpuRewrite, StartsAtTheFirstWordAfterAPrecompiledPrelude) {
    EXPECT_EQ(rewrite_for_cpu("#pragma GCC pch_preprocess \"a.gch\"\n__shared__ int a;"),
              "#pragma GCC pch_preprocess \"a.gch\"\nthread_local int a;");
}

/// Has a cache of its own.
class PrecompiledPrelude : public testing::Test {
protected:
    PrecompiledPrelude() {
        if (const char* cache = std::getenv("XDG_CACHE_HOME")) old_cache = cache;
        setenv("XDG_CACHE_HOME", folder.path().c_str(), 1);
        fs::create_directory(folder / "runtime");
        write_file(folder / "system.h", "#define LEVEL 1\n");
        write_file(folder / "runtime/prelude.h", fmt::format("#include \"{}\"\n", (folder / "system.h").string()));
    }
    ~PrecompiledPrelude() override {
        old_cache ? setenv("XDG_CACHE_HOME", old_cache->c_str(), 1) : unsetenv("XDG_CACHE_HOME");
    }

    /// As a new process has them.
    [[nodiscard]] GccPreludes preludes() const { return {gcc_name(), "", folder / "runtime/prelude.h"}; }

    [[nodiscard]] bool is_used(const std::string& option = "-O1", const std::vector<fs::path>& includes = {}) const {
        const TemporaryFolder work;
        const GccPreludes kept = preludes();
        std::vector<std::string> arguments{gcc_name(), option, "-E", "-xc++", "/dev/null"};
        std::ranges::copy(kept.offer({option}, work.path(), includes, {}), std::back_inserter(arguments));
        return contains(run({arguments, {}, work.path()}).output, "pch_preprocess");
    }

    TemporaryFolder folder;
    std::optional<std::string> old_cache;
};

TEST_F(PrecompiledPrelude, IsMadeOnceItWouldHavePaidAndOnlyServesItsOwnOptionsAndHeaders) {
    for (int compile = 0; compile < 3; ++compile) EXPECT_FALSE(is_used());
    EXPECT_TRUE(is_used());
    EXPECT_TRUE(is_used("-O1", {folder / "runtime"}));
    EXPECT_FALSE(is_used("-O1", {folder.path()}));
    EXPECT_FALSE(is_used("-O2"));
    write_file(folder / "system.h", "#define LEVEL 20\n");
    EXPECT_FALSE(is_used());
}

TEST_F(PrecompiledPrelude, IsOnlyMissedWhenDamaged) {
    preludes().precompile({"-O1"}, {});
    EXPECT_TRUE(is_used());
    const fs::path file = fs::directory_iterator(folder / "easel/preludes")->path();
    std::string bytes = read_file(file);
    ++bytes[bytes.size() / 2];
    write_file(file, bytes);
    EXPECT_FALSE(is_used());
}

#if EASEL_HAS_CUDA
TEST(CudaSignatures, TakeNoBracedValueForAVariableNorItsNumberForAChange) {
    const TemporaryFolder folder;
    const auto compiler = make_cuda_compiler(80);
    const auto read = [&](const std::string& before) {
        write_file(folder / "k.cu", "#include <easel/kernel.h>\n" + before +
                                        "\n__device__ float3 pixel(float x) { return easel::splat<float3>(x); }");
        return compiler->read_signatures(gather_sources({.files = {folder / "k.cu"}}), {"pixel"}).functions.at(0);
    };
    const plugin::Function alone = read("");
    EXPECT_THAT(alone.blank_variables, testing::IsEmpty());
    EXPECT_EQ(alone.where.line, 3);
    EXPECT_EQ(read("__device__ float2 other(float x) { return easel::splat<float2>(x); }").code_hash, alone.code_hash);
}
#endif

}  // namespace
}  // namespace easel::compile
