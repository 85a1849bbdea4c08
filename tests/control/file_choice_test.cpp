#include "control/file_choice.h"

#include "core/fail.h"
#include "core/files.h"
#include "support.h"

namespace easel::control {
namespace {

using Step = FileChoice::Step;

std::string name_given(const fs::path& file) { return file.filename(); }

TEST(ChoosingAFile, FoldersComeFirstAndOtherKindsOnlyWhenAskedFor) {
    const TemporaryFolder folder;
    for (const char* name : {"B.CU", "a.cu", "notes.md", ".hidden.cu"}) write_file(folder / name, "12345");
    fs::create_directory(folder / "z");
    FileChoice choice({.extensions = {".cu"}}, folder.path());
    ASSERT_EQ(choice.entries().size(), 3);
    EXPECT_EQ(choice.entries()[0].name, "z");
    EXPECT_EQ(choice.entries()[1].name, "a.cu");
    EXPECT_EQ(choice.entries()[2].size_bytes, 5);
    choice.list_all(true);
    EXPECT_EQ(choice.entries().size(), 5);

    EXPECT_EQ(choice.submit("gone/"), Step::refused);
    EXPECT_NE(choice.objection().find("gone"), std::string::npos);
    EXPECT_EQ(choice.submit("z"), Step::entered_folder);
    EXPECT_EQ(choice.submit(".."), Step::entered_folder);
    EXPECT_EQ(choice.folder(), fs::canonical(folder.path()));
}

TEST(ChoosingAFile, SavingAddsTheExtensionAndAsksBeforeItReplaces) {
    const TemporaryFolder folder;
    write_file(folder / "old.npy", "");
    FileChoice choice({.purpose = FileRequest::Purpose::save, .extensions = {".npy", ".exr"}, .act = name_given},
                      folder.path());
    EXPECT_EQ(choice.submit("old"), Step::asks);
    EXPECT_EQ(choice.carry_out(), std::nullopt);
    choice.keep();
    EXPECT_EQ(choice.carry_out(), std::nullopt);
    EXPECT_EQ(choice.submit("old.npy"), Step::asks);
    choice.replace();
    EXPECT_EQ(choice.carry_out(), "old.npy");
    EXPECT_EQ(choice.submit("old.exr"), Step::chosen);
    EXPECT_EQ(choice.carry_out(), "old.exr");
    EXPECT_EQ(choice.submit("gone/new"), Step::refused);
    EXPECT_NE(choice.objection().find("does not exist"), std::string::npos);
}

TEST(ChoosingAFile, AFailureBecomesTheObjectionAndIsNotTriedAgain) {
    int tries = 0;
    FileChoice choice({.act = [&](const fs::path&) -> std::string { fail("try {}", ++tries); }}, "/no such folder");
    EXPECT_EQ(choice.folder(), fs::current_path());
    EXPECT_EQ(choice.submit("a.cu"), Step::chosen);
    EXPECT_EQ(choice.carry_out(), std::nullopt);
    EXPECT_EQ(choice.carry_out(), std::nullopt);
    EXPECT_EQ(choice.objection(), "try 1");
}

}  // namespace
}  // namespace easel::control
