#include "control/session.h"

#include <algorithm>
#include <cmath>

#include "control/widget.h"
#include "core/text.h"
#include "source/preset.h"

namespace easel::control {

using source::Controls;

Session::Session(std::string title, std::shared_ptr<Log> log, double fps)
    : title_(std::move(title)), log_(std::move(log)), fps_(fps) {
    log_->on_output.set([this] { on_news(); });
}

Session::~Session() {
    log_->on_output.set(nullptr);
    clear();
}

void Session::add(std::shared_ptr<source::Source> source) {
    source->start([this] { on_news(); }, fps_);
    {
        const std::lock_guard lock(mutex_);
        added_.push_back(std::move(source));
    }
    on_news();
}

void Session::remove(const std::shared_ptr<source::Source>& source) {
    source->stop();
    if (const std::lock_guard lock(mutex_); std::erase(added_, source) == 0) removed_.push_back(source);
    on_news();
}

bool Session::forget_removed() {
    if (removed_.empty()) return false;
    for (const std::shared_ptr<source::Source>& source : std::exchange(removed_, {}))
        std::erase_if(members_, [&](const Member& member) { return member.source == source; });
    // These go by the members' numbers.
    tiles_.clear();
    selected_.reset();
    for (Member& member : members_) member.needs_painting = true;
    return true;
}

void Session::clear() {
    const std::lock_guard lock(mutex_);
    forget_removed();
    for (const std::shared_ptr<source::Source>& source : std::exchange(added_, {})) source->stop();
    for (const Member& member : std::exchange(members_, {})) member.source->stop();
    tiles_.clear();
    selected_.reset();
    keeps_inspecting_ = false;
    ++generation_;
}

Session::Viewpoint Session::viewpoint() const { return {selected_ ? selected_->name : "", keeps_inspecting_, tiles_}; }

void Session::return_to(Viewpoint viewpoint) {
    selected_ = Origin{0, std::move(viewpoint.selected)};
    keeps_inspecting_ = viewpoint.keeps_inspecting;
    viewpoint.tiles.set_room(tiles_.room());
    tiles_ = std::move(viewpoint.tiles);
    canvas_size_ = {};
    follow_inspection();
    repaint();
}

void Session::refresh() {
    bool is_described_anew = false;
    if (const std::lock_guard lock(mutex_); forget_removed() || !added_.empty()) {
        for (std::shared_ptr<source::Source>& source : std::exchange(added_, {}))
            members_.push_back({std::move(source)});
        is_described_anew = true;
    }
    if (is_described_anew) on_news();
    read_members(is_described_anew);
}

void Session::read_members(bool is_described_anew) {
    for (Member& member : members_) {
        const std::shared_ptr<const source::Description> before = member.status.description;
        member.source->get(member.status);
        member.source->get(member.controls);
        is_described_anew = is_described_anew || before != member.status.description;
    }
    const auto plugin = std::ranges::find_if(members_, [](const Member& member) { return member.status.has_clock; });
    lead_ = plugin != members_.end() ? static_cast<int>(plugin - members_.begin()) : 0;
    if (is_described_anew) merge_descriptions();
    follow_inspection();
    merge_statuses();
    measure_rates();
}

void Session::measure_rates() {
    const auto update = is_playing() && is_loaded() ? &RateMeter::note : &RateMeter::restart;
    (frame_meter_.*update)(controls().input.frame, clock_.elapsed_ms());
    (picture_meter_.*update)(pictures_taken_, clock_.elapsed_ms());
}

std::string Session::name_of(int member, const std::string& picture) const {
    const auto shows_any = [](const Member& each) {
        return each.status.description && (each.status.has_clock || each.status.description->follows_window ||
                                           !each.status.description->pictures.empty());
    };
    const std::string stem = members_[member].status.file.stem();
    if (stem.empty() || std::ranges::count_if(members_, shows_any) == 1) return picture;
    return picture == "screen" ? stem : stem + "." + picture;
}

void Session::merge_descriptions() {
    const std::shared_ptr<const source::Description>& lead = members_[lead_].status.description;
    description_ = lead ? source::Description{.title = lead->title, .text = lead->text} : source::Description{};
    param_origins_.clear();
    picture_origins_.clear();
    const auto has_params = [](const Member& member) {
        return member.status.description && !member.status.description->params.empty();
    };
    for (int m = 0; m < std::ssize(members_); ++m) {
        if (!members_[m].status.description) continue;
        const source::Description& own = *members_[m].status.description;
        for (plugin::Param param : own.params) {
            param_origins_.push_back({m, param.name});
            if (std::ranges::count_if(members_, has_params) > 1 && !own.title.empty())
                param.group = param.group.empty() ? own.title : own.title + ": " + param.group;
            for (int copy = 2; description_.find_param(param.name) != nullptr; ++copy)
                param.name = fmt::format("{} ({})", param_origins_.back().name, copy);
            description_.params.push_back(std::move(param));
        }
        for (const std::string& picture : own.pictures) {
            picture_origins_.push_back({m, picture});
            description_.pictures.push_back(name_of(m, picture));
        }
        // A plugin's own words would be taken for those of everything that is shown.
        if (m != lead_ && (!own.params.empty() || !own.pictures.empty())) description_.text.clear();
        description_.reads_buttons = description_.reads_buttons || own.reads_buttons;
        description_.reads_keys = description_.reads_keys || own.reads_keys;
        description_.follows_window = description_.follows_window || own.follows_window;
    }
}

void Session::merge_statuses() {
    status_ = members_[lead_].status;
    status_.warnings.clear();
    status_.texts.clear();
    status_.plots.clear();
    for (const Member& member : members_) {
        const source::Status& own = member.status;
        if (own.description)
            std::ranges::move(source::guessed_controls(own.description->params, member.controls.input.params),
                              std::back_inserter(status_.warnings));
        std::ranges::copy(own.warnings, std::back_inserter(status_.warnings));
        std::ranges::copy(own.texts, std::back_inserter(status_.texts));
        std::ranges::copy(own.plots, std::back_inserter(status_.plots));
        if (!member.controls.inspected.empty()) status_.snapshot = own.snapshot;
        if (&member == &members_[lead_]) continue;
        if (status_.load_error.empty()) status_.load_error = own.load_error;
        if (status_.frame_error.empty()) status_.frame_error = own.frame_error;
        status_.busy = status_.busy || own.busy;
        status_.compiling = status_.compiling || own.compiling;
        status_.version += own.version;
    }
}

void Session::report() {
    for (Member& member : members_) member.reporter.report(member.status, *log_);
}

std::string Session::title() const {
    if (!title_.empty()) return title_;
    return is_loaded() ? description_.title : status_.file.stem().string();
}

std::string Session::file_stem() const {
    const std::string stem = title_.empty() ? status_.file.stem().string() : replace_all(title_, "/", "-");
    return stem.empty() ? "easel" : stem;
}

void Session::edit(int member, const std::function<void(Controls&)>& change) {
    members_[member].source->edit(change);
    members_[member].source->get(members_[member].controls);
}

const Session::Origin& Session::origin_of(const plugin::Param& param) const {
    return param_origins_[&param - description_.params.data()];
}

const plugin::Numbers& Session::value_of(const plugin::Param& param) const {
    const Origin& origin = origin_of(param);
    const Member& member = members_[origin.member];
    return engine::value_of(*member.status.description->find_param(origin.name), member.controls.input.params);
}

void Session::set_param(const plugin::Param& param, plugin::Numbers value) {
    const Origin& origin = origin_of(param);
    if (const std::optional<plugin::Numbers> next = settled(param, std::move(value)))
        edit(origin.member, [&](Controls& edited) { edited.input.params[origin.name] = *next; });
}

void Session::reset_param(const plugin::Param& param) {
    const Origin& origin = origin_of(param);
    edit(origin.member, [&](Controls& edited) { edited.input.params.erase(origin.name); });
}

void Session::reset_params() {
    for (int m = 0; m < std::ssize(members_); ++m) edit(m, [](Controls& edited) { edited.input.params.clear(); });
}

std::filesystem::path Session::preset_folder() const {
    return status_.file.empty() || !is_loaded() ? std::filesystem::path() : source::preset_folder(status_.file.stem());
}

std::string Session::load_preset(const std::filesystem::path& file) {
    if (preset_folder().empty()) fail("{} is a preset, and no plugin is running to take it", file.filename().string());
    engine::FrameInput input;
    const std::vector<std::string> warnings = source::apply_preset(file, *status_.description, input);
    edit(lead_, [&](Controls& edited) {
        edited.input.params = input.params;
        edited.input.view = input.view;
        edited.input.camera = input.camera;
    });
    return warnings.empty() ? "Loaded the preset " + file.stem().string() : join(warnings, "\n");
}

void Session::save_preset(const std::filesystem::path& file) const {
    source::save_preset(file, *status_.description, controls().input);
}

std::string Session::preset_text() const {
    if (preset_folder().empty()) fail("no plugin is running, so there is no preset to save");
    return source::preset_text(*status_.description, controls().input);
}

void Session::for_each_played(const std::function<void(int)>& act) {
    for (int m = 0; m < std::ssize(members_); ++m) {
        if (members_[m].controls.follows_transport) act(m);
    }
}

bool Session::can_pause() const {
    return std::ranges::any_of(members_, [](const Member& member) { return member.controls.follows_transport; });
}

bool Session::is_playing() const {
    return !can_pause() || std::ranges::any_of(members_, [](const Member& member) {
        return member.controls.follows_transport && member.controls.playing;
    });
}

void Session::set_playing(bool playing) {
    for_each_played([&](int member) {
        edit(member, [&](Controls& edited) {
            edited.playing = playing;
            if (playing) edited.halted_by.clear();
        });
    });
}

void Session::step() {
    for_each_played([&](int member) { members_[member].source->step(); });
}

void Session::reset() {
    for_each_played([&](int member) { members_[member].source->reset(); });
}

void Session::set_speed(double speed) {
    for_each_played([&](int member) { edit(member, [&](Controls& edited) { edited.speed = speed; }); });
}

plugin::Rate Session::rate() const { return controls().rate.value_or(status_.rate); }

void Session::set_rate(plugin::Rate rate) {
    for_each_played([&](int member) { edit(member, [&](Controls& edited) { edited.rate = rate; }); });
}

void Session::run_to(double frames) {
    if (!(frames >= 0 && frames <= 1e12) || frames != std::floor(frames))
        fail("Run to takes a whole number of frames, up to 1e12");
    const auto count = static_cast<std::int64_t>(frames);
    std::int64_t done = 0;
    for_each_played([&](int member) {
        if (!members_[member].status.has_clock) return;
        edit(member, [&](Controls& edited) {
            edited.until = count > 0 ? std::optional(count) : std::nullopt;
            done = std::max(done, edited.input.frame + 1);
            if (count <= edited.input.frame + 1) return;
            edited.playing = true;
            edited.halted_by.clear();
        });
    });
    if (count > 0 && count < done) fail("{} frames have run already. Reset, and it will pause after {}", done, count);
}

void Session::scrub(double time) {
    for_each_played([&](int member) {
        edit(member, [&](Controls& edited) {
            edited.playing = false;
            edited.input.time = time;
        });
    });
}

void Session::profile(bool enabled) {
    if (controls().profiling != enabled) edit(lead_, [&](Controls& edited) { edited.profiling = enabled; });
}

void Session::tune() { members_[lead_].source->tune(); }

bool Session::specializes() const {
    return controls().input.specialize.value_or(is_loaded() && status_.description->specialize);
}

void Session::set_specializing(bool enabled) {
    edit(lead_, [&](Controls& edited) { edited.input.specialize = enabled; });
}

std::string_view Session::specializing_text() const {
    if (!specializes()) return "";
    if (status_.specializing == source::Specializing::on) return "in use";
    if (status_.specializing == source::Specializing::failed) return "not possible; see the Log";
    return is_playing() ? "compiling" : "from a later frame";
}

void Session::set_window(Extent size) {
    if (tiles_.set_room(size)) repaint();
    for (const Member& member : members_) member.source->set_window(tiles_.cell());
}

void Session::lose_window() {
    const std::lock_guard lock(mutex_);
    forget_removed();
    for (const std::shared_ptr<source::Source>& source : added_) source->lose_window();
    for (const Member& member : members_) member.source->lose_window();
}

void Session::do_without_window() {
    for (const Member& member : members_) {
        if (!member.controls.has_window && member.controls.rate.value_or(member.status.rate).is_free())
            member.source->set_window(member.controls.input.window);
    }
}

void Session::refit() {
    for_each_played([&](int member) {
        const std::shared_ptr<const source::Description>& own = members_[member].status.description;
        if (own && own->has_buffers) members_[member].source->reset();
    });
}

int Session::selected() const {
    const auto found = selected_ ? std::ranges::find(picture_origins_, *selected_) : picture_origins_.end();
    return found != picture_origins_.end() ? static_cast<int>(found - picture_origins_.begin()) : 0;
}

void Session::select(int picture) {
    selected_ = picture_origins_.at(picture);
    active_ = tiles_.first_of(selected_->member);
    for (int tile = active_; tile < tiles_.first_of(selected_->member + 1); ++tile) {
        if (tiles_.all()[tile].shown.name == selected_->name) active_ = tile;
    }
    follow_inspection();
}

void Session::set_inspecting(bool inspecting) {
    is_inspecting_ = inspecting;
    follow_inspection();
}

void Session::follow_inspection() {
    const bool inspects = is_inspecting_ || keeps_inspecting_;
    const Origin* origin = inspects && !picture_origins_.empty() ? &picture_origins_[selected()] : nullptr;
    for (int m = 0; m < std::ssize(members_); ++m) {
        const std::string_view wanted = origin != nullptr && origin->member == m ? origin->name : std::string_view();
        if (members_[m].controls.inspected != wanted) edit(m, [&](Controls& edited) { edited.inspected = wanted; });
    }
}

source::PictureSettings Session::settings() const {
    if (picture_origins_.empty()) return {};
    const Origin& origin = picture_origins_[selected()];
    return members_[origin.member].controls.settings_of(origin.name);
}

void Session::set_settings(const source::PictureSettings& settings) {
    if (picture_origins_.empty() || settings == this->settings()) return;
    const Origin& origin = picture_origins_[selected()];
    edit(origin.member, [&](Controls& edited) { edited.pictures[origin.name] = settings; });
}

}  // namespace easel::control
