#include "web/messages.h"

#include <nlohmann/json.hpp>

#include "control/digits.h"
#include "control/problem.h"
#include "control/widget.h"
#include "core/text.h"
#include "plugin/display_settings.h"
#include "web/drawing_json.h"

namespace easel::web {
namespace {

using control::Session;
using nlohmann::json;

/// As picture.js has it.
constexpr double page_line_pixels = 16;

/// Compilers and kernels may write bytes that are not UTF-8, at which a browser would close the socket.
std::string message(std::string_view type, json body) {
    body["type"] = type;
    return body.dump(-1, ' ', false, json::error_handler_t::replace);
}

template <class T>
json or_null(const std::optional<T>& value) {
    return value ? json(*value) : json();
}

json describe(const plugin::Param& param) {
    return {{"name", param.name},
            {"group", param.group},
            {"help", param.help},
            {"default", param.initial},
            {"min", or_null(param.min)},
            {"max", or_null(param.max)},
            {"log", param.log},
            {"step", or_null(param.step)},
            {"choices", param.choices},
            {"whole", !is_float(param.scalar)},
            {"label", control::label_of(param)},
            {"widget", control::widget_names[static_cast<std::size_t>(control::widget_for(param))]}};
}

}  // namespace

std::string describe_plugin(const Session& session, const control::Commands& commands, Access access, bool may_close) {
    const source::Description& description = session.description();
    json params = json::array();
    for (const plugin::Param& param : description.params) params.push_back(describe(param));
    json kept = json::array();
    for (const control::KeptPlugin& one : commands.kept ? commands.kept() : std::vector<control::KeptPlugin>())
        kept.push_back({{"title", one.title}, {"detail", one.detail()}});
    return message("plugin", {{"title", session.title()},
                              {"file_stem", session.file_stem()},
                              {"description", description.text},
                              {"device", session.status().device},
                              {"fallback", session.status().fallback_reason},
                              {"loaded", session.is_loaded()},
                              {"fixed_size", session.is_loaded() && !description.follows_window},
                              {"reads", {{"buttons", description.reads_buttons}, {"keys", description.reads_keys}}},
                              {"navigation", session.navigation_help()},
                              {"has_clock", session.status().has_clock},
                              {"steers", access.steers},
                              {"has_command_line", commands.command_line != nullptr},
                              {"has_gallery", commands.open_demo != nullptr},
                              {"has_presets", !session.preset_folder().empty()},
                              {"has_measures", session.has_measures()},
                              {"kept", kept},
                              {"may_close", may_close},
                              {"params", params}});
}

std::string describe_problems(const Session& session, const std::string& picture_error) {
    const source::Status& status = session.status();
    json card;
    if (const std::optional<control::Problem> problem =
            control::problem_of(status, session.controls(), picture_error)) {
        json diagnostics = json::array();
        for (const control::Diagnostic& one : control::fold_diagnostics(problem->text)) {
            diagnostics.push_back({{"headline", one.headline},
                                   {"excerpt", one.excerpt},
                                   {"used_at", one.used_at},
                                   {"folded", one.folded}});
        }
        card = {{"title", problem->title},    {"text", problem->text},     {"lacks_memory", problem->lacks_memory},
                {"diagnostics", diagnostics}, {"advice", problem->advice}, {"offers_state", problem->offers_state}};
    }
    return message("problems", {{"fault", session.controls().halted_by},
                                {"load", status.load_error},
                                {"frame", status.frame_error.empty() ? picture_error : status.frame_error},
                                {"warnings", status.warnings},
                                {"card", card}});
}

std::string describe_state(const Session& session, std::size_t viewers) {
    const source::Controls& controls = session.controls();
    const plugin::Rate rate = session.rate();
    json values = json::object();
    for (const plugin::Param& param : session.description().params) values[param.name] = session.value_of(param);
    json labels = json::array();
    for (const Session::Label& label : session.labels())
        labels.push_back({{"text", label.text}, {"corner", label.corner}, {"width", label.width}});
    json texts = json::array();
    for (const auto& [label, value] : session.status().texts) texts.push_back(json::array({label, value}));
    return message("state",
                   {{"values", values},
                    {"texts", texts},
                    {"labels", labels},
                    // A plugin's last picture stays up while it recovers from a fault.
                    {"is_empty", !session.has_picture() && !session.status().has_clock},
                    {"playing", session.is_playing()},
                    {"can_pause", session.can_pause()},
                    {"can_reset", session.can_reset()},
                    {"time", controls.input.time},
                    {"frame", controls.input.frame},
                    {"speed", controls.speed},
                    {"rate", rate.is_free() && !rate.is_max() ? json(rate.frames_per_second) : json(rate.text())},
                    {"until", or_null(controls.until)},
                    {"frames_per_second", session.is_playing() ? session.frames_per_second() : 0},
                    {"compiling", session.status().compiling},
                    {"kernel_ms", session.status().kernel_ms},
                    {"size", {session.status().size.width, session.status().size.height}},
                    {"progress", or_null(session.status().progress)},
                    {"can_undo", session.can_undo()},
                    {"box", or_null(session.box())},
                    {"viewers", viewers}});
}

std::string describe_figure(const Session& session, Extent area) {
    return message("figure", {{"margins", margins_json(session.margins())},
                              {"drawing", drawing_json(session.drawing(area, page_line_pixels))}});
}

std::string describe_plots(const Session& session) {
    return message("plots", {{"plots", charts_json(session.status().plots)}});
}

std::string describe_value(const std::optional<control::Reading>& reading) {
    return message("value", reading ? json{{"at", reading->at}, {"numbers", reading->numbers}} : json::object());
}

std::string describe_inspector(const Session& session) {
    const std::shared_ptr<const source::Snapshot>& snapshot = session.status().snapshot;
    if (!snapshot) return message("inspector", json::object());
    const source::PictureSettings settings = session.settings();
    const control::InspectorRows rows = control::inspector_rows(*snapshot, settings);
    const source::Statistics& statistics = snapshot->statistics;
    const Format format = snapshot->values.format();
    const source::NamedPicture& shown = snapshot->of;
    const std::optional<control::LineProfile> line = session.line_profile();
    const control::Reading reading = control::read_element(*snapshot, session.inspected_position());
    const double span = statistics.max - statistics.min;
    return message(
        "inspector",
        {{"pictures", session.description().pictures},
         {"selected", session.selected()},
         {"slices", snapshot->of.whole.depth},
         {"slice", settings.slice.value_or(snapshot->of.slice)},
         {"channels", rows.channels},
         {"channel", settings.channel},
         {"colormaps", rows.has_colormap ? json(colormap_names) : json::array()},
         {"colormap", settings.colormap.value_or(snapshot->of.picture.display.colormap)},
         {"range", rows.range},
         {"scales", source::range_scale_names},
         {"scale", settings.scale.value_or(source::scale_of(shown.picture.display))},
         {"contours", settings.contours.value_or(shown.contours)},
         {"most_contours", plugin::most_contours},
         {"arrows", shown.may_have_arrows ? json(settings.arrows.value_or(shown.has_arrows())) : json()},
         {"legend", settings.shows_legend},
         {"line", line ? json{{"ends", line->ends_text()}, {"charts", charts_json(line->series())}} : json()},
         {"keep", session.keeps_inspecting()},
         {"magnifier", control::magnified(*snapshot, session.inspected_position())},
         {"at", reading.at_text()},
         {"numbers", reading.numbers},
         {"rounded", reading.rounded},
         {"rounded_min", control::rounded_text(statistics.min, format, span)},
         {"rounded_max", control::rounded_text(statistics.max, format, span)},
         {"holds", rows.holds},
         {"histogram", rows.histogram},
         {"min", control::number_text(statistics.min, format)},
         {"max", control::number_text(statistics.max, format)},
         {"nans", statistics.nans},
         {"infinities", statistics.infinities}});
}

std::string describe_profile(const Session& session, const control::PassHistory& history) {
    json passes = json::array();
    for (const source::PassProfile& pass : session.status().passes) {
        json steps = json::array();
        for (const source::StepProfile& step : pass.steps) {
            json facts{{"grid", plugin::to_string(step.shape.grid)}, {"block", plugin::to_string(step.shape.block)}};
            if (step.usage) facts.update({{"registers", step.usage->registers}, {"occupancy", step.usage->occupancy}});
            steps.push_back(std::move(facts));
        }
        const std::vector<float>& times_ms = history.times_ms(passes.size());
        const double top_ms = control::scale_top(times_ms.empty() ? 0 : std::ranges::max(times_ms));
        std::vector<long> percents;
        percents.reserve(times_ms.size());
        for (const float time_ms : times_ms) percents.push_back(std::lround(100 * time_ms / top_ms));
        passes.push_back({{"name", pass.name},
                          {"once", pass.once},
                          {"ms", or_null(pass.elapsed_ms)},
                          {"steps", steps},
                          {"graph", {{"top", control::rounded_text(top_ms, 3) + " ms"}, {"percents", percents}}}});
    }
    const source::Status& status = session.status();
    return message("profile", {{"passes", passes},
                               {"graphed_frames", control::PassHistory::most_frames},
                               {"specialize", session.specializes()},
                               {"specializing", session.specializing_text()},
                               {"tuning", status.tuning},
                               {"tunings", status.tunings ? json(*status.tunings) : json::array()}});
}

std::string describe_gallery(const std::vector<engine::GalleryItem>& items) {
    json demos = json::array();
    for (const engine::GalleryItem& item : items)
        demos.push_back({{"name", item.name}, {"title", item.title}, {"description", item.description}});
    return message("gallery", {{"demos", demos}});
}

std::string describe_upload(const UploadProgress& progress) {
    return message(
        "upload",
        {{"number", progress.number}, {"received", progress.received_bytes}, {"outcome", or_null(progress.outcome)}});
}

std::string describe_log(const control::Log& log) {
    json lines = json::array();
    log.read([&](const std::deque<control::Log::Line>& all) {
        for (const control::Log::Line& line : all) lines.push_back({{"text", line.text}, {"message", line.is_message}});
    });
    return message("log", {{"lines", lines}});
}

std::string describe_text(std::string_view type, const std::string& text) { return message(type, {{"text", text}}); }

}  // namespace easel::web
