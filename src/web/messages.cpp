#include "web/messages.h"

#include <climits>
#include <nlohmann/json.hpp>

#include <cfloat>
#include "control/problem.h"
#include "control/widget.h"
#include "core/text.h"
#include "plugin/display_settings.h"
#include "web/drawing_json.h"

namespace easel::web {
namespace {

using control::Session;
using nlohmann::json;

constexpr int longest_side = 8192;
/// As picture.js has it.
constexpr double page_line_pixels = 16;

/// The fields of a viewer's message, checked as they are read.
class Fields {
public:
    explicit Fields(const std::string& text) : object_(json::parse(text, nullptr, false)) {
        if (!object_.is_object()) fail("a message must be a JSON object");
    }

    [[nodiscard]] bool has(const char* key) const { return object_.contains(key); }

    [[nodiscard]] std::string text(const char* key) const {
        if (!has(key) || !object_[key].is_string()) fail("\"{}\" must be a string", key);
        return object_[key];
    }

    [[nodiscard]] std::string text_or_number(const char* key) const {
        return has(key) && object_[key].is_number() ? object_[key].dump() : text(key);
    }

    [[nodiscard]] bool flag(const char* key) const {
        if (has(key) && !object_[key].is_boolean()) fail("\"{}\" must be true or false", key);
        return object_.value(key, false);
    }

    [[nodiscard]] double number(const char* key, double low, double high) const {
        const double value = has(key) && object_[key].is_number() ? object_[key].get<double>() : NAN;
        if (std::isnan(value) || value < low || value > high)
            fail("\"{}\" must be a number from {} to {}", key, low, high);
        return value;
    }

    [[nodiscard]] double number_or_zero(const char* key, double low, double high) const {
        return has(key) ? number(key, low, high) : 0;
    }

    [[nodiscard]] plugin::Numbers numbers(const char* key) const {
        const auto is_number = [](const json& item) { return item.is_number(); };
        if (!has(key) || !object_[key].is_array() || !std::all_of(object_[key].begin(), object_[key].end(), is_number))
            fail("\"{}\" must be a list of numbers", key);
        return object_[key];
    }

private:
    json object_;
};

const plugin::Param& find_param(const Session& session, const std::string& name) {
    if (!session.is_loaded()) fail("\"{}\" cannot be set, as no plugin is running", name);
    const plugin::Param* param = session.description().find_param(name);
    if (param == nullptr)
        fail("there is no parameter \"{}\"; {}", name, suggest(name, session.description().param_names()));
    return *param;
}

Command read_set(const Fields& fields) {
    return [name = fields.text("name"), value = fields.numbers("value")](Session& session) {
        const plugin::Param& param = find_param(session, name);
        if (value.size() != param.initial.size()) throw Error(param.objection(value));
        session.set_param(param, value);
    };
}

Command read_default(const Fields& fields) {
    if (!fields.has("name")) return &Session::reset_params;
    return [name = fields.text("name")](Session& session) { session.reset_param(find_param(session, name)); };
}

Command read_pointer(const Fields& fields) {
    control::PointerEvent event{.shift = fields.flag("shift")};
    event.pointer.keys = static_cast<unsigned>(fields.number_or_zero("keys", 0, 0x7FFFFFFF));
    if (!fields.has("x") && !fields.has("y")) return event;
    event.pointer.present = true;
    event.pointer.position = {fields.number("x", -1e4, 1e4), fields.number("y", -1e4, 1e4)};
    event.pointer.buttons = static_cast<unsigned>(fields.number_or_zero("buttons", 0, 7));
    event.wheel = fields.number_or_zero("wheel", -100, 100);
    return event;
}

Command read_size(const Fields& fields) {
    const auto side = [&](const char* key) { return static_cast<int>(fields.number(key, 1, longest_side)); };
    return Resize{{side("width"), side("height")}, fields.flag("refit")};
}

Command read_time(const Fields& fields) {
    return [time = fields.number("value", -1e12, 1e12)](Session& session) { session.scrub(time); };
}

Command read_speed(const Fields& fields) {
    return [speed = fields.number("value", 0, 16)](Session& session) { session.set_speed(speed); };
}

Command read_rate(const Fields& fields) {
    using Kind = plugin::Value::Kind;
    const plugin::Value value{.kind = Kind::text, .text = fields.text_or_number("value"), .where = {"rate"}};
    return [rate = plugin::read_rate(value)](Session& session) { session.set_rate(rate); };
}

Command read_until(const Fields& fields) {
    return [frames = fields.number("value", 0, 1e12)](Session& session) { session.run_to(frames); };
}

Command read_select(const Fields& fields) {
    return [index = static_cast<int>(fields.number("index", 0, 1e6))](Session& session) {
        if (index >= std::ssize(session.description().pictures)) fail("there is no picture number {}", index);
        session.select(index);
    };
}

Command read_look(const Fields& fields) {
    return [fields](Session& session) {
        const std::shared_ptr<const source::Snapshot>& snapshot = session.status().snapshot;
        if (!snapshot) fail("no picture is being inspected");
        source::PictureSettings settings = session.settings();
        if (fields.has("slice")) settings.slice = static_cast<int>(fields.number("slice", 0, INT_MAX));
        if (fields.has("channel")) settings.channel = static_cast<int>(fields.number("channel", -1, 3));
        if (fields.has("colormap"))
            settings.colormap = static_cast<Colormap>(fields.number("colormap", 0, colormap_names.size() - 1.0));
        if (fields.has("scale")) {
            settings.scale =
                static_cast<source::RangeScale>(fields.number("scale", 0, source::range_scale_names.size() - 1.0));
            settings.range.reset();
        }
        if (fields.has("contours"))
            settings.contours = static_cast<int>(fields.number("contours", 0, plugin::most_contours));
        if (fields.has("arrows")) settings.arrows = fields.flag("arrows");
        if (fields.has("legend")) settings.shows_legend = fields.flag("legend");
        if (fields.has("line")) session.show_profile_line(fields.flag("line"));
        const auto end = [&](const char* key) { return fields.number(key, -DBL_MAX, DBL_MAX) / snapshot->unit(); };
        if (fields.has("low")) settings.range = {end("low"), end("high")};
        if (fields.flag("fit")) settings.range = snapshot->full_range();
        if (fields.flag("default_range")) settings.range.reset();
        session.set_settings(settings);
    };
}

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

Command parse_command(const std::string& text) {
    const Fields fields(text);
    const std::string type = fields.text("type");
    if (type == "set") return read_set(fields);
    if (type == "default") return read_default(fields);
    if (type == "pointer") return read_pointer(fields);
    if (type == "size") return read_size(fields);
    if (type == "time") return read_time(fields);
    if (type == "speed") return read_speed(fields);
    if (type == "rate") return read_rate(fields);
    if (type == "until") return read_until(fields);
    if (type == "play" || type == "pause")
        return [playing = type == "play"](Session& session) { session.set_playing(playing); };
    if (type == "specialize")
        return [enabled = fields.flag("value")](Session& session) { session.set_specializing(enabled); };
    if (type == "last_state" && !fields.flag("load")) return &Session::decline_offered_state;
    if (type == "last_state") return [](Session& session) { session.log().add_message(session.load_offered_state()); };
    if (type == "step") return &Session::step;
    if (type == "reset") return &Session::reset;
    if (type == "undo") return &Session::undo_navigation;
    if (type == "home") return &Session::navigate_home;
    if (type == "watch") return Watch{fields.flag("profile"), fields.flag("log"), fields.flag("inspector")};
    if (type == "select") return read_select(fields);
    if (type == "look") return read_look(fields);
    if (type == "close") return Close{};
    if (type == "command") return AskForCommandLine{};
    fail("\"{}\" is not a type of message", type);
}

std::string describe_plugin(const Session& session, bool has_command_line, bool may_close) {
    const source::Description& description = session.description();
    json params = json::array();
    for (const plugin::Param& param : description.params) params.push_back(describe(param));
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
                              {"has_command_line", has_command_line},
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
        card = {{"title", problem->title},
                {"diagnostics", diagnostics},
                {"advice", problem->advice},
                {"offers_state", problem->offers_state}};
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
         {"holds", rows.holds},
         {"histogram", rows.histogram},
         {"min", control::number_text(statistics.min, format)},
         {"max", control::number_text(statistics.max, format)},
         {"nans", statistics.nans},
         {"infinities", statistics.infinities}});
}

std::string describe_profile(const Session& session) {
    json passes = json::array();
    for (const source::PassProfile& pass : session.status().passes) {
        json steps = json::array();
        for (const source::StepProfile& step : pass.steps) {
            json facts{{"grid", plugin::to_string(step.shape.grid)}, {"block", plugin::to_string(step.shape.block)}};
            if (step.usage) facts.update({{"registers", step.usage->registers}, {"occupancy", step.usage->occupancy}});
            steps.push_back(std::move(facts));
        }
        const json ms = pass.elapsed_ms ? json(*pass.elapsed_ms) : json();
        passes.push_back({{"name", pass.name}, {"once", pass.once}, {"ms", ms}, {"steps", steps}});
    }
    return message(
        "profile",
        {{"passes", passes}, {"specialize", session.specializes()}, {"specializing", session.specializing_text()}});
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
