#include "web/teller.h"

#include <algorithm>

namespace easel::web {
namespace {

/// The most that one topic takes of any link, and of one that is at its limit.
constexpr double topic_bytes_per_ms = 300;
constexpr double share_of_link = 0.05;
constexpr double shortest_stand_ms = 30;

double least_period_ms(Topic topic) {
    if (topic == Topic::log) return 250;
    return topic == Topic::plots || topic == Topic::profile ? 100 : 0;
}

}  // namespace

void Teller::repeat_watched(ClientId id) {
    for (const Topic topic : {Topic::inspector, Topic::profile, Topic::log}) told_[id].erase(topic);
}

void Teller::show_gallery(ClientId id) {
    const std::vector<engine::GalleryItem> items = engine::gallery();
    transport_.send(id, Topic::gallery, describe_gallery(items));
    for (const engine::GalleryItem& item : items) {
        if (fs::exists(item.thumbnail))
            transport_.send(id, named_parcel(Parcel::Kind::thumbnail, item.name, read_file(item.thumbnail)));
    }
}

void Teller::tell(const std::vector<Hearer>& hearers, const std::string& picture_error) {
    history_.follow(session_.status(), session_.controls().input.frame);
    const double now_ms = clock_.elapsed_ms();
    const std::string& outcome = session_.status().outcome;
    std::map<Topic, std::string> for_all;
    std::map<std::pair<int, int>, std::string> figures;
    for (const Hearer& hearer : hearers) {
        const Room link = transport_.room(hearer.id);
        const double bytes_per_ms =
            std::min(topic_bytes_per_ms, link.is_at_limit ? share_of_link * link.bytes_per_ms : INFINITY);
        const auto tell = [&](Topic topic, const std::function<std::string()>& describe) {
            Told& told = told_[hearer.id][topic];
            if (now_ms < told.stands_until_ms && outcome.empty()) return;
            const std::string text = describe();
            const bool is_new = text != told.text;
            const double link_ms = static_cast<double>(text.size()) / (is_new ? bytes_per_ms : topic_bytes_per_ms);
            told = {text, now_ms + std::max(least_period_ms(topic), link_ms > shortest_stand_ms ? link_ms : 0)};
            if (is_new) transport_.send(hearer.id, topic, text);
        };
        const auto tell_all = [&](Topic topic, const std::function<std::string()>& describe) {
            tell(topic, [&] { return for_all.contains(topic) ? for_all[topic] : for_all[topic] = describe(); });
        };
        tell(Topic::plugin, [&] { return describe_plugin(session_, commands_, hearer.access, may_close_); });
        tell_all(Topic::problems, [&] { return describe_problems(session_, picture_error); });
        tell_all(Topic::state, [&] { return describe_state(session_, hearers.size()); });
        tell(Topic::figure, [&] {
            std::string& figure = figures[{hearer.room.width, hearer.room.height}];
            return figure.empty() ? figure = describe_figure(session_, hearer.room) : figure;
        });
        tell_all(Topic::plots, [&] { return describe_plots(session_); });
        tell(Topic::value, [&] { return describe_value(session_.value_under(hearer.id)); });
        if (hearer.watch.inspector) tell_all(Topic::inspector, [&] { return describe_inspector(session_); });
        if (hearer.watch.profile) tell_all(Topic::profile, [&] { return describe_profile(session_, history_); });
        if (hearer.watch.log) tell_all(Topic::log, [&] { return describe_log(session_.log()); });
        // It never changes, so it is told once.
        if (hearer.watch.gallery && hearer.access.is_paced && told_[hearer.id].try_emplace(Topic::gallery).second)
            show_gallery(hearer.id);
        if (!outcome.empty()) tell(Topic::outcome, [&] { return describe_text("outcome", outcome); });
    }
}

}  // namespace easel::web
