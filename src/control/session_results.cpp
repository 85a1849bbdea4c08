// The part of Session that saves what a run has made, and loads a state.
#include "control/session.h"
#include "core/files.h"
#include "core/text.h"
#include "easel/io.h"
#include "source/plugin_source.h"

namespace easel::control {
namespace {

source::PluginSource& as_plugin(source::Source& source) {
    auto* const plugin = dynamic_cast<source::PluginSource*>(&source);
    if (plugin == nullptr) fail("only a plugin has a state and measures");
    return *plugin;
}

}  // namespace

void Session::save_state(const fs::path& file) { as_plugin(*members_[lead_].source).save_state(file); }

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

void Session::save_inspected(const fs::path& file) const {
    if (!status_.snapshot || picture_origins_.empty()) fail("no picture is being inspected");
    const Origin& origin = picture_origins_[selected()];
    const Member& member = members_[origin.member];
    if (!member.status.has_clock) return write_array(file, status_.snapshot->values);
    write_array(file, as_plugin(*member.source).read_values(origin.name));
}

}  // namespace easel::control
