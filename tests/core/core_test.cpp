#include <cmath>

#include <csignal>
#include <thread>

#include "core/display.h"
#include "core/files.h"
#include "core/numbers.h"
#include "core/process.h"
#include "easel/host_array.h"
#include "support.h"

namespace easel {
namespace {

TEST(Format, NamesRoundTrip) {
    for (const char* name : {"r8", "rg16", "rgb8u", "rgba16u", "r32u", "rg32i", "rgba16f", "rgb32f", "bgr8", "bgra8"}) {
        EXPECT_EQ(Format::parse(name).name(), name);
    }
    EXPECT_EQ(Format::parse("rgb32f").element_bytes(), 12U);
    EXPECT_FAILS_WITH("\"rgba32\" is not a format", std::ignore = Format::parse("rgba32"));
}

TEST(Numbers, EveryHalfSurvivesARoundTrip) {
    for (unsigned bits = 0; bits < 65536; ++bits) {
        const auto half = static_cast<std::uint16_t>(bits);
        const double value = load_scalar(reinterpret_cast<const std::byte*>(&half), Scalar::f16);
        std::uint16_t again = 0;
        store_scalar(reinterpret_cast<std::byte*>(&again), Scalar::f16, value);
        ASSERT_EQ(again, std::isnan(value) ? 0x7E00 : half);
    }
    EXPECT_EQ(half_to_float(0x3C00), 1.0f);
    EXPECT_EQ(half_to_float(0x0001), 0x1p-24f);
}

TEST(Display, ClampsRoundsAndTurnsNanToBlack) {
    const std::array values{-1.0f, 0.5f, 2.0f, NAN, 0.998f, 0.002f};
    std::array<std::uint32_t, 6> shown{};
    convert_for_display(values.data(), {{3, 2}, 2, Format::parse("r32f")}, {.flip = true}, shown.data());
    EXPECT_EQ(shown,
              (std::array<std::uint32_t, 6>{0xFF000000, 0xFFFEFEFE, 0xFF010101, 0xFF000000, 0xFF808080, 0xFFFFFFFF}));
}

TEST(HostArray, ConvertsBetweenNormalizedFormats) {
    HostArray pixel({{1, 1}, 2, Format::parse("bgra8")});
    pixel.bytes()[0] = std::byte{51};
    const HostArray wide = pixel.converted(Format::parse("rgb16"));
    EXPECT_EQ(wide.at(0, 0, 0, 2), 13107);
    EXPECT_EQ(wide.at(0, 0, 0, 0), 0);
    EXPECT_FAILS_WITH("outside an array", std::ignore = wide.at(1));
}

TEST(Files, WritesThroughALinkAndLeavesNothingElse) {
    const TemporaryFolder folder;
    write_file(folder / "real", "old");
    fs::create_symlink("real", folder / "link");
    write_file(folder / "link", "new");
    EXPECT_EQ(read_file(folder / "real"), "new");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
    EXPECT_FAILS_WITH("No space left", write_file("/dev/full", "text"));
    EXPECT_FAILS_WITH("the limit is 2", std::ignore = read_file(folder / "real", 2));
}

TEST(Process, GivesItsExitCodeWhereSigchldIsIgnored) {
    const auto before = std::signal(SIGCHLD, SIG_IGN);
    EXPECT_EQ(run({{"sh", "-c", "exit 3"}}).exit_code, 3);
    EXPECT_EQ(run({{"sh", "-c", "kill -SEGV $$"}}).exit_code, 128 + SIGSEGV);
    EXPECT_EQ(run({{"true"}}).exit_code, 0);
    std::signal(SIGCHLD, before);
}

TEST(Process, BlocksInterruptsOnlyIfAsked) {
    const auto blocked = [](bool asked) {
        return run({.arguments = {"grep", "SigBlk", "/proc/self/status"}, .ignores_interrupts = asked}).output;
    };
    EXPECT_EQ(blocked(false), "SigBlk:\t0000000000000000\n");
    EXPECT_EQ(blocked(true), "SigBlk:\t0000000000004003\n");
}

TEST(Process, IsEndedWithItsOwner) {
    pid_t id = 0;
    {
        const Process sleeper({{"sh", "-c", "echo $$; exec sleep 1000"}});
        while (!sleeper.output().ends_with('\n')) std::this_thread::yield();
        id = std::stoi(sleeper.output());
        EXPECT_FALSE(sleeper.has_ended());
    }
    EXPECT_NE(kill(id, 0), 0);
}

TEST(Process, PassesArgumentsAsText) {
    const Outcome outcome = run({{"sh", "-c", "printf '%s %s' \"$0\" \"$A\"; exit 3", "$(id); *"}, {"A=b"}});
    EXPECT_EQ(outcome.output, "$(id); * b");
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_FAILS_WITH("not installed", run({{"no-such-program"}}));
}

}  // namespace
}  // namespace easel
