#include "compile/sources.h"

#include <gmock/gmock.h>

#include "compile/compiler.h"
#include "engine/loader.h"
#include "support.h"

namespace easel::compile {
namespace {

constexpr std::string_view quote_macro = "#define QUOTE_AS_IS(x) #x\n#define QUOTE(x) QUOTE_AS_IS(x)\n";

class Headers : public testing::Test {
protected:
    void write(const std::string& name, const std::string& text = "") const {
        fs::create_directories((folder / name).parent_path());
        write_file(folder / name, text);
    }

    TemporaryFolder folder;
};

TEST_F(Headers, AreListedAsTheRecordsOfPicturesHashThem) {
    write("k.cu",
          "\xef\xbb\xbf#include \"b.h\" /* first */\r\n/*\n  # include<sub//c.h>\n*/\n#if 0\n#include \"a.h\"\n#endif\n"
          "/* */ #include \"d.h\"\n#include /* */ \"e.h\"\n#include F\n#include \"absent.h\"\n#include <vector>\n// "
          "#include \"g.h\"");
    write("b.h", "#include \"inner.h\"\n#include \"b.h\"");
    for (const char* name : {"a.h", "inner.h", "more/sub/c.h", "d.h", "e.h", "f.h", "g.h"}) write(name);
    const Sources sources =
        gather_sources({.files = {folder / "k.cu"}, .include_folders = {folder / "more"}, .defines = {"F=\"f.h\""}});
    std::vector<std::string> names;
    names.reserve(sources.files.size());
    for (const SourceFile& file : sources.files) names.push_back(file.path.lexically_relative(folder.path()));
    EXPECT_THAT(names, testing::ElementsAre("k.cu", "b.h", "inner.h", "more/sub/c.h", "a.h"));
    EXPECT_EQ(sources.other_paths, (std::vector{folder / "d.h", folder / "e.h", folder / "f.h", folder / "absent.h"}));
}

TEST_F(Headers, AreSoughtInCodeThatIsHalfWritten) {
    write("k.cu", std::string(quote_macro) +
                      "#define A QUOTE(A\n#include A\n#define B(\n#include B()\n#include\n#include \"\n#include <");
    EXPECT_EQ(gather_sources({.files = {folder / "k.cu"}}).files.size(), 1U);
}

/// Each test changes the type of the argument `gain` through a header, on every compiler in the build.
class Dependencies : public Headers, public testing::WithParamInterface<const char*> {
protected:
    void TearDown() override { unsetenv("CPATH"); }

    static bool is(std::string_view name) { return GetParam() == name; }

    void open(const std::string& includes) {
        write("k.cu", includes + "\n__global__ void k(float* out, GAIN gain) { out[threadIdx.x] = gain; }\n" +
                          (is("nvcc") ? "#include <initializer_list>\n#include <cstring>\nint main() {}\n" : ""));
        if (!compiler) compiler = is("cpu") ? make_cpu_compiler() : make_cuda_compiler(80);
        loader.emplace(engine::Request{folder / "k.cu"}, *compiler);
    }

    std::string load_gain() { return loader->load()->plan.passes.at(0).steps.at(0).function.arguments.at(1).type.name; }

    /// The second loader finds its code in the cache, where that is allowed.
    void expect_to_follow(const std::string& includes, const std::string& header) {
        write(header, "#define GAIN float");
        for (int i = 0; i < 2; ++i) {
            open(includes);
            EXPECT_EQ(load_gain(), "float");
            EXPECT_FALSE(loader->is_stale());
        }
        write(header, "#define GAIN int");
        EXPECT_TRUE(loader->is_stale());
        EXPECT_EQ(load_gain(), "int");
    }

    void expect_to_wait_for(const std::string& includes, const std::string& header) {
        open(includes);
        EXPECT_FAILS_WITH("gain.h", load_gain());
        EXPECT_FALSE(loader->is_stale());
        write(header, "#define GAIN int");
        EXPECT_TRUE(loader->is_stale());
        EXPECT_EQ(load_gain(), "int");
    }

    std::unique_ptr<Compiler> compiler;
    std::optional<engine::Loader> loader;
};

TEST_P(Dependencies, IncludeAHeaderAfterAComment) { expect_to_follow("/* gain */ #include \"gain.h\"", "gain.h"); }

TEST_P(Dependencies, IncludeAHeaderThatAMacroNames) {
    expect_to_follow(std::string(quote_macro) +
                         "#if 1\n#define NAME sub/gain.h\n#else\n#define NAME other.h\n#endif\n#include QUOTE(NAME)",
                     "sub/gain.h");
}

TEST_P(Dependencies, IncludeAHeaderThatOnlyTheCompilerCanName) {
    if (is("nvrtc")) return;
    write("a #$b/outer.h", std::string(quote_macro) + "#include QUOTE(__CHAR_BIT__.h)");
    expect_to_follow("#include \"a #$b/outer.h\"", "a #$b/8.h");
}

TEST_P(Dependencies, IncludeAQuotedHeaderThatIsMissing) { expect_to_wait_for("#include \"gain.h\"", "gain.h"); }

// Only the CPU's GCC reads the user's CPATH.
TEST_P(Dependencies, IncludeHeadersOnCpath) {
    if (!is("cpu")) return;
    setenv("CPATH", (folder / "one").c_str(), 1);
    expect_to_follow("#include <gain.h>", "one/gain.h");
    setenv("CPATH", (folder / "two").c_str(), 1);
    write("two/gain.h", "#define GAIN double");
    EXPECT_EQ(load_gain(), "double");
    write("two/outer.h", "#include \"sub/gain.h\"");
    expect_to_wait_for("#include <outer.h>", "two/sub/gain.h");
}

#if EASEL_HAS_CUDA
constexpr std::array header_readers{"cpu", "nvrtc", "nvcc"};
#else
constexpr std::array header_readers{"cpu"};
#endif
INSTANTIATE_TEST_SUITE_P(, Dependencies, testing::ValuesIn(header_readers.begin(), header_readers.end()),
                         [](const auto& test) { return std::string(test.param); });

}  // namespace
}  // namespace easel::compile
