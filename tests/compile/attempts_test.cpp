#include "compile/attempts.h"

#include <gmock/gmock.h>

#include "support.h"

namespace easel::compile {
namespace {

NvrtcError nvrtc_error(const std::string& log, bool broke_on_macros = false, bool has_nvcc = true) {
    NvrtcError error(log);
    error.log = log;
    error.broke_on_macros = broke_on_macros;
    error.has_nvcc = has_nvcc;
    return error;
}

/// The table, with a compiler that fails as it is told to.
class Attempts : public testing::Test {
protected:
    template <class... Errors>
    Output run(const std::string& code, Attempt first, const Errors&... errors) {
        write_file(folder / "k.cu", code);
        first.program = gather_sources({.files = {folder / "k.cu"}});
        const std::vector<std::exception_ptr> failures{std::make_exception_ptr(errors)...};
        tried.clear();
        return try_attempts(std::move(first), [&](const Attempt& attempt) {
            tried.emplace_back(attempt.name)
                .append(attempt.route.nvcc ? "*" : "")
                .append(attempt.device_code ? "+" : "");
            ending = attempt.ending();
            if (tried.size() <= failures.size()) std::rethrow_exception(failures[tried.size() - 1]);
            return Output{};
        });
    }

    TemporaryFolder folder;
    /// With `*` for nvcc, and `+` for the device code alone.
    std::vector<std::string> tried;
    std::string ending;
};

TEST_F(Attempts, GoFromNvrtcToNvccAndThenStartAgainWithTheDeviceCode) {
    const Output output = run("int main() {}", {}, nvrtc_error("error: invalid redeclaration of type name \"int64_t\""),
                              nvrtc_error("", true), nvrtc_error("", true), Error("k.cu:1: fatal error: no GL"),
                              nvrtc_error("error: host"));
    EXPECT_THAT(tried, testing::ElementsAre("as it is", "libcu++ integers", "macros expanded by GCC", "nvcc*",
                                            "device code only+", "nvcc*+"));
    EXPECT_EQ(output.guess, "the kernels are taken not to need the host code, left out because of: k.cu:1: no GL");
}

TEST_F(Attempts, SpareNvccASyntaxErrorAndNeedItToBeThere) {
    EXPECT_FAILS_WITH("expected", run("", {}, nvrtc_error("k.cu(1): error: expected a \";\"")));
    EXPECT_EQ(tried.size(), 1U);
    EXPECT_FAILS_WITH("host", run("", {}, nvrtc_error("error: host", false, false)));
    EXPECT_EQ(tried.size(), 1U);
}

TEST_F(Attempts, ReportTheWholeProgramsErrorWithAnotherInItsDeviceCode) {
    EXPECT_FAILS_WITH("error: two\nThat is without the host code. The whole program fails with:\n  error: one",
                      run("int main() {}", {}, Error("error: one"), Error("error: two")));
}

TEST_F(Attempts, DropOnlyTheNamesThatAreRefused) {
    run("int main() {}", {.names = {"good", "bad"}}, nvrtc_error("easel_named_1:1: error: no bad"));
    EXPECT_THAT(tried, testing::ElementsAre("as it is", "names dropped"));
    EXPECT_EQ(ending, signatures_text({"good", ""}));
}

TEST_F(Attempts, NameExportsByTheirTypesOnce) {
    plugin::Exports exports;
    exports.entries.emplace_back().function = "k";
    const Error overloaded("generated code:1: error: overloaded");
    EXPECT_FAILS_WITH("overloaded",
                      run("int main() {}", {.exports = exports}, overloaded, overloaded, overloaded, overloaded));
    EXPECT_THAT(tried, testing::ElementsAre("as it is", "device code only+", "exports by types", "device code only+"));
    EXPECT_EQ(ending, exports_text(exports, Naming::by_types));
}

}  // namespace
}  // namespace easel::compile
