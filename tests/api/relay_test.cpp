#include "easel/relay.h"

#include "easel/viewer.h"
#include "support.h"

namespace easel::tests {
namespace {

/// Takes updates until one satisfies `is_wanted`.
Relay::Update update_with(Relay& relay, const std::function<bool(Relay::Update&)>& is_wanted) {
    for (int tries = 0; tries < 2000; ++tries) {
        if (Relay::Update update = relay.take(0.05); is_wanted(update)) return update;
    }
    throw Error("it never came");
}

TEST(Relay, CarriesAViewersPageBothWaysWithNoPort) {
    Relay relay;
    Viewer viewer("relayed", {.relay = relay});
    EXPECT_EQ(viewer.address(), "");
    EXPECT_FAILS_WITH("has had a viewer", Viewer("second", {.relay = relay}));
    int level = 1;
    viewer.slider("level", level, 0, 9);
    viewer.show("picture", view(&level, {1, 1}));
    std::ignore = update_with(relay, [](Relay::Update& update) { return update.picture.starts_with("\x89PNG"); });

    relay.give(R"({"type": "set", "name": "level", "value": [7]})");
    std::ignore = update_with(relay, [&](Relay::Update&) { return viewer.slider("level", level, 0, 9); });
    EXPECT_EQ(level, 7);
    relay.give("nonsense");
    std::ignore = update_with(relay, [](Relay::Update& update) { return update.messages.contains("notice"); });
    EXPECT_FAILS_WITH("may take 4096 bytes", relay.give(std::string(5000, ' ')));

    viewer.close();
    EXPECT_TRUE(relay.take(1e9).has_ended);
    for (int i = 0; i < 1000; ++i) relay.give("{}");
}

}  // namespace
}  // namespace easel::tests
