// The pace of pictures, over a simulated link and clock.
#include "support.h"
#include "web/codec_choice.h"
#include "web/outbox.h"

namespace easel::web {
namespace {

Parcel parcel_of(Parcel::Kind kind, std::size_t bytes, bool is_follow_up = false) {
    return {kind, std::make_shared<const std::string>(bytes, 'x'), {0, 0}, is_follow_up};
}

/// A link with a queue of any length, and a page that draws each picture as soon as it has come.
struct SimulatedLink {
    double bytes_per_ms = 1250;
    double round_trip_ms = 80;
    double page_stall_ms = 0;  ///< In each tenth of a second.

    double return_queue_ms = 0;

    Outbox outbox{true};
    double now_ms = 0;
    double free_at_ms = 0;
    struct Answer {
        double arrival_ms = 0;
        double return_ms = 0;
        bool ends_picture = false;
    };
    std::deque<Answer> answers{};

    struct Outcome {
        double pictures_per_second = 0;
        double share_used = 0;
        double longest_queue_ms = 0;
    };

    /// Offers 60 pictures a second, each as large as an encoder would make it.
    Outcome stream(int duration_ms) {
        Outcome outcome;
        double next_picture_ms = now_ms;
        for (int step = 0; step < duration_ms; ++step) {
            const Room room = outbox.room(now_ms);
            if (now_ms >= next_picture_ms && room.pictures > 0) {
                outbox.add(parcel_of(Parcel::Kind::later_frame,
                                     static_cast<std::size_t>(0.9 * room.bytes_per_ms * 1000 / 60)));
                next_picture_ms = std::max(next_picture_ms + 1000.0 / 60, now_ms);
                outcome.pictures_per_second += 1000.0 / duration_ms;
            }
            outcome.share_used += tick() / bytes_per_ms / duration_ms;
            outcome.longest_queue_ms = std::max(outcome.longest_queue_ms, free_at_ms - now_ms);
        }
        return outcome;
    }

    /// One millisecond. Returns the bytes that left.
    double tick() {
        double bytes = 0;
        for (; !answers.empty() && answers.front().return_ms <= now_ms && std::fmod(now_ms, 100) >= page_stall_ms;
             answers.pop_front()) {
            outbox.note_received(answers.front().arrival_ms + (now_ms - answers.front().return_ms) + 12345, now_ms);
            if (answers.front().ends_picture) outbox.note_drawn(now_ms);
        }
        while (const std::optional<Outbox::Message> message = outbox.take(now_ms)) {
            const std::string& piece = *message->bytes;
            std::array<std::uint32_t, 2> place{};
            std::memcpy(place.data(), &piece[1], sizeof place);
            bytes += static_cast<double>(piece.size());
            free_at_ms = std::max(free_at_ms, now_ms) + static_cast<double>(piece.size()) / bytes_per_ms;
            const bool is_last = place[0] + piece.size() - Outbox::header_bytes == place[1];
            answers.push_back({free_at_ms + round_trip_ms / 2, free_at_ms + round_trip_ms + return_queue_ms,
                               is_last && piece[0] < static_cast<char>(Parcel::Kind::download)});
        }
        ++now_ms;
        return bytes;
    }
};

TEST(Outbox, FillsAnyLinkWithoutAQueue) {
    for (const double mbit_s : {0.5, 2.0, 10.0, 100.0}) {
        for (const double round_trip_ms : {2.0, 80.0, 300.0}) {
            SCOPED_TRACE(fmt::format("{} Mbit/s, {} ms", mbit_s, round_trip_ms));
            SimulatedLink link{125 * mbit_s, round_trip_ms};
            link.stream(15000);
            const SimulatedLink::Outcome outcome = link.stream(60000);
            EXPECT_GT(outcome.pictures_per_second, 55);
            EXPECT_GT(outcome.share_used, 0.75);
            EXPECT_LT(outcome.longest_queue_ms, 80 + round_trip_ms / 4);
        }
    }
}

TEST(Outbox, FollowsALinkThatSlowsAndRecovers) {
    SimulatedLink link;
    link.stream(10000);
    link.bytes_per_ms /= 8;
    link.stream(5000);
    const SimulatedLink::Outcome slow = link.stream(10000);
    EXPECT_GT(slow.pictures_per_second, 55);
    EXPECT_LT(slow.longest_queue_ms, 100);
    link.bytes_per_ms *= 8;
    link.stream(10000);
    EXPECT_GT(link.stream(10000).share_used, 0.75);
}

TEST(Outbox, TakesNoBusyPageLongerRouteOrUploadForAQueue) {
    SimulatedLink busy{.page_stall_ms = 30};
    busy.stream(10000);
    EXPECT_GT(busy.stream(20000).share_used, 0.7);

    SimulatedLink uploading;
    uploading.stream(10000);
    uploading.return_queue_ms = 100;
    EXPECT_GT(uploading.stream(4000).share_used, 0.7);

    SimulatedLink moved;
    moved.stream(10000);
    moved.round_trip_ms = 200;
    moved.stream(30000);
    EXPECT_GT(moved.stream(20000).share_used, 0.7);
}

TEST(Outbox, ANewPictureOvertakesAnExactCopyAndADownload) {
    SimulatedLink link;
    link.stream(10000);
    link.outbox.add(parcel_of(Parcel::Kind::png, 5000000, true));
    link.outbox.add(parcel_of(Parcel::Kind::download, 1000000));
    for (int step = 0; step < 300; ++step) link.tick();
    ASSERT_TRUE(link.outbox.room(link.now_ms).is_downloading);
    ASSERT_GT(link.outbox.room(link.now_ms).pictures, 0);

    link.outbox.add(parcel_of(Parcel::Kind::later_frame, 100));
    double bytes = link.tick();
    EXPECT_TRUE(std::ranges::any_of(link.answers, &SimulatedLink::Answer::ends_picture));
    EXPECT_LT(link.free_at_ms - link.now_ms, 40);
    for (int step = 0; step < 6000; ++step) bytes += link.tick();
    EXPECT_FALSE(link.outbox.room(link.now_ms).is_downloading);
    EXPECT_LT(bytes, 1100000) << "the exact copy was not given up";
}

TEST(Outbox, ADownloadGetsItsShareBesidePicturesThatWouldFillTheLink) {
    SimulatedLink link;
    link.stream(10000);
    link.outbox.add(parcel_of(Parcel::Kind::download, 1250000));
    EXPECT_GT(link.stream(4000).pictures_per_second, 30);
    EXPECT_FALSE(link.outbox.room(link.now_ms).is_downloading);
}

TEST(Outbox, APageThatReadsNothingIsSentLittle) {
    SimulatedLink link{.round_trip_ms = INFINITY};
    EXPECT_LT(link.stream(10000).pictures_per_second * 10, 5);
}

TEST(Outbox, TheOutcomeFollowsTheLastTextsPastAFullLinkAndIsHeardOnceConfirmed) {
    Outbox outbox(true);
    outbox.add(parcel_of(Parcel::Kind::key_frame, 10000000));
    int unconfirmed = 0;
    while (outbox.take(0)) ++unconfirmed;
    const auto add = [&](Topic topic, const char* text) { outbox.add(topic, std::make_shared<std::string>(text)); };
    add(Topic::plots, "plots");
    ASSERT_FALSE(outbox.take(0));

    add(Topic::state, "state");
    add(Topic::outcome, "outcome");
    std::vector<std::string> sent;
    for (; const std::optional<Outbox::Message> message = outbox.take(0); ++unconfirmed)
        sent.push_back(*message->bytes);
    EXPECT_EQ(sent, (std::vector<std::string>{"state", "plots", "outcome"}));
    for (; unconfirmed > 0; --unconfirmed) {
        EXPECT_FALSE(outbox.room(80).has_heard_outcome);
        outbox.note_received(40, 80);
    }
    EXPECT_TRUE(outbox.room(80).has_heard_outcome);
    add(Topic::state, "too late");
    EXPECT_FALSE(outbox.take(80));
}

constexpr Room far_link{.bytes_per_ms = 1000, .is_at_limit = true, .round_trip_ms = 80};

TEST(CodecChoice, SmallGridsAreLosslessWhileTheLinkCarriesThem) {
    const CodecChoice::Situation grid{{512, 512}, false, true, 16};
    CodecChoice choice;
    EXPECT_EQ(choice.choose({{513, 512}, false, true, 16}, far_link, 0), Codec::video);
    EXPECT_EQ(choice.choose({{400, 300}, true, true, 16}, far_link, 0), Codec::video);
    EXPECT_EQ(choice.choose({{400, 300}, true, false, 16}, far_link, 0), Codec::jpeg);
    const auto after = [&](const CodecChoice::Situation& situation, std::size_t bytes, double start_ms) {
        std::ignore = choice.choose(situation, far_link, start_ms);
        for (const double later_ms : {0, 600, 1200}) choice.note_file(bytes, far_link, start_ms + later_ms);
        return choice.choose(situation, far_link, start_ms + 1200);
    };
    EXPECT_EQ(after(grid, 33000, 0), Codec::png);
    EXPECT_EQ(after(grid, 34000, 2000), Codec::video);
    EXPECT_EQ(after({{128, 128}, false, true, 16}, 60000, 4000), Codec::png);
    choice.mode = PictureMode::lossless;
    EXPECT_EQ(after(grid, 900000, 6000), Codec::png);
}

TEST(CodecChoice, JpegStandsInForSlowVideoOnlyOnALocalLinkThatCarriesIt) {
    const CodecChoice::Situation large{{1920, 1080}, true, true, 16};
    CodecChoice choice;
    EXPECT_EQ(choice.choose(large, {}, 0), Codec::video);
    for (int frame = 0; frame < 60; ++frame) choice.note_video(25);
    EXPECT_EQ(choice.choose(large, far_link, 0), Codec::video);
    EXPECT_EQ(choice.choose(large, {}, 0), Codec::jpeg);

    const Room wireless{.bytes_per_ms = 4000, .is_at_limit = true, .round_trip_ms = 3};
    const auto finds_link_slow = [&](double start_ms) {
        for (const double later_ms : {0, 1000}) choice.note_file(300000, wireless, start_ms + later_ms);
    };
    finds_link_slow(0);
    EXPECT_EQ(choice.choose(large, wireless, 60000), Codec::video);
    EXPECT_EQ(choice.choose(large, wireless, 62000), Codec::jpeg);
    finds_link_slow(62000);
    EXPECT_EQ(choice.choose(large, wireless, 240000), Codec::video);
}

}  // namespace
}  // namespace easel::web
