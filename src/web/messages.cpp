#include "web/messages.h"

#include <nlohmann/json.hpp>

#include "core/text.h"

namespace easel::web {
namespace {

using control::Session;
using nlohmann::json;

constexpr int longest_side = 8192;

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
    if (session.plan() == nullptr) fail("\"{}\" cannot be set, as no plugin is running", name);
    const plugin::Param* param = session.plan()->find_param(name);
    if (param == nullptr) fail("there is no parameter \"{}\"; {}", name, suggest(name, session.plan()->param_names()));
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
    return {{"name", param.name},       {"group", param.group},      {"help", param.help},
            {"default", param.initial}, {"min", or_null(param.min)}, {"max", or_null(param.max)},
            {"log", param.log},         {"color", param.color},      {"step", or_null(param.step)},
            {"trigger", param.trigger}, {"choices", param.choices},  {"whole", !is_float(param.scalar)},
            {"bool", param.is_bool}};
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
    if (type == "play" || type == "pause")
        return [playing = type == "play"](Session& session) { session.set_playing(playing); };
    if (type == "step") return &Session::step;
    if (type == "reset") return &Session::reset;
    if (type == "undo") return &Session::undo_navigation;
    if (type == "home") return &Session::navigate_home;
    if (type == "watch") return Watch{fields.flag("profile"), fields.flag("log")};
    if (type == "command") return AskForCommandLine{};
    fail("\"{}\" is not a type of message", type);
}

std::string describe_plugin(const Session& session) {
    json body{{"title", session.launch().request.file.stem().string()},
              {"device", session.device().name()},
              {"fallback", session.launch().opened.fallback_reason},
              {"loaded", session.plan() != nullptr},
              {"params", json::array()}};
    if (const plugin::Plan* plan = session.plan()) {
        body["title"] = plan->settings.title;
        body["description"] = plan->settings.description;
        body["fixed_size"] = plan->settings.resources[0].size.has_value();
        body["reads"] = {{"view", plan->reads_view()},
                         {"camera", plan->reads_camera()},
                         {"buttons", plan->reads(plugin::slot::buttons)},
                         {"keys", plan->reads(plugin::slot::keys)}};
        for (const plugin::Param& param : plan->params) body["params"].push_back(describe(param));
    }
    return message("plugin", std::move(body));
}

std::string describe_problems(const Session& session, const std::string& picture_error) {
    const engine::Status& status = session.status();
    std::vector<std::string> warnings;
    if (session.plan() != nullptr)
        warnings = control::guessed_controls(*session.plan(), session.controls().input.params);
    warnings.insert(warnings.end(), status.warnings.begin(), status.warnings.end());
    return message("problems", {{"fault", session.controls().halted_by},
                                {"load", status.load_error},
                                {"frame", status.frame_error.empty() ? picture_error : status.frame_error},
                                {"warnings", warnings}});
}

std::string describe_state(const Session& session, std::size_t viewers) {
    const engine::Controls& controls = session.controls();
    json values = json::object();
    if (const plugin::Plan* plan = session.plan()) {
        for (const plugin::Param& param : plan->params)
            values[param.name] = engine::value_of(param, controls.input.params);
    }
    return message("state", {{"values", values},
                             {"playing", controls.playing},
                             {"time", controls.input.time},
                             {"frame", controls.input.frame},
                             {"speed", controls.speed},
                             {"compiling", session.status().compiling},
                             {"kernel_ms", session.status().kernel_ms},
                             {"can_undo", session.navigator().can_undo()},
                             {"box", or_null(session.navigator().box())},
                             {"viewers", viewers}});
}

std::string describe_value(const std::optional<Reading>& reading) {
    return message("value", reading ? json{{"at", reading->at}, {"numbers", reading->numbers}} : json::object());
}

std::string describe_profile(const Session& session) {
    json passes = json::array();
    for (const engine::PassProfile& pass : session.status().passes) {
        const plugin::Pass& planned = session.plan()->passes[passes.size()];
        json steps = json::array();
        for (const engine::StepProfile& step : pass.steps) {
            json facts{{"grid", plugin::to_string(step.shape.grid)}, {"block", plugin::to_string(step.shape.block)}};
            if (step.usage) facts.update({{"registers", step.usage->registers}, {"occupancy", step.usage->occupancy}});
            steps.push_back(std::move(facts));
        }
        const json ms = pass.elapsed_ms ? json(*pass.elapsed_ms) : json();
        passes.push_back({{"name", planned.name}, {"once", planned.once}, {"ms", ms}, {"steps", steps}});
    }
    return message("profile", {{"passes", passes}});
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
