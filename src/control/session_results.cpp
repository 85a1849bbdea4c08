// The part of Session that saves what a run has made, and loads a state.
#include "control/digits.h"
#include "control/session.h"
#include "core/files.h"
#include "core/text.h"
#include "source/plugin_source.h"

namespace easel::control {
namespace {

source::PluginSource& as_plugin(source::Source& source) {
    auto* const plugin = dynamic_cast<source::PluginSource*>(&source);
    if (plugin == nullptr) fail("only a plugin has a state and measures");
    return *plugin;
}

void check_size(std::string_view what, std::size_t size_bytes, std::size_t most_bytes) {
    if (size_bytes > most_bytes) {
        fail("{} takes {}, and the limit here is {}. `easel render` saves any size on the server", what,
             bytes_text(size_bytes), bytes_text(most_bytes));
    }
}

}  // namespace

void Session::save_state(const fs::path& file) { as_plugin(*members_[lead_].source).save_state(file); }

source::CapturedState Session::capture_state(std::size_t most_bytes) {
    source::PluginSource& plugin = as_plugin(*members_[lead_].source);
    check_size("the state", plugin.state_bytes(), most_bytes);
    return plugin.capture_state();
}

std::string Session::load_state(const fs::path& file) {
    source::PluginSource& plugin = as_plugin(*members_[lead_].source);
    const bool was_playing = controls().playing;
    edit(lead_, [](source::Controls& edited) { edited.playing = false; });
    std::vector<std::string> lines;
    try {
        lines = plugin.load_state(file);
    } catch (const Error&) {
        edit(lead_, [&](source::Controls& edited) { edited.playing = was_playing; });
        throw;
    }
    lines.insert(lines.begin(),
                 fmt::format("Loaded {}, paused at frame {}", file.filename().string(), plugin.input().frame));
    return join(lines, "\n");
}

std::string Session::load_offered_state() {
    const fs::path file = controls().offered_state;
    if (file.empty()) fail("no state is on offer");
    return load_state(file);
}

void Session::decline_offered_state() {
    edit(lead_, [](source::Controls& edited) { edited.offered_state.clear(); });
}

bool Session::has_measures() const { return status_.has_clock && !members_[lead_].status.plots.empty(); }

std::string Session::measures_csv() const { return as_plugin(*members_[lead_].source).measures_csv(); }

HostArray Session::inspected_values(std::size_t most_bytes) const {
    if (!status_.snapshot || picture_origins_.empty()) fail("no picture is being inspected");
    const Origin& origin = picture_origins_[selected()];
    const Member& member = members_[origin.member];
    const HostArray& slice = status_.snapshot->values;
    const Layout whole{status_.snapshot->of.whole, 3, slice.format()};
    check_size(origin.name, member.status.has_clock ? whole.size_bytes() : slice.bytes().size(), most_bytes);
    return member.status.has_clock ? as_plugin(*member.source).read_values(origin.name) : ArrayView(slice).copy();
}

}  // namespace easel::control
