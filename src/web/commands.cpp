#include "web/commands.h"

#include <cfloat>
#include <climits>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "engine/gallery.h"
#include "plugin/display_settings.h"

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

    template <class Enum, std::size_t Count>
    [[nodiscard]] Enum choice(const char* key, const std::array<const char*, Count>& names) const {
        const auto found = std::ranges::find(names, text(key));
        if (found == names.end()) fail("\"{}\" must be one of {}", key, join({names.begin(), names.end()}));
        return static_cast<Enum>(found - names.begin());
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
        if (fields.has("keep")) session.keep_inspecting(fields.flag("keep"));
        if (fields.has("line")) session.show_profile_line(fields.flag("line"));
        const auto end = [&](const char* key) { return fields.number(key, -DBL_MAX, DBL_MAX) / snapshot->unit(); };
        if (fields.has("low")) settings.range = {end("low"), end("high")};
        if (fields.flag("fit")) settings.range = snapshot->full_range();
        if (fields.flag("default_range")) settings.range.reset();
        session.set_settings(settings);
    };
}

Command read_demo(const Fields& fields) {
    return ProgramAction([name = fields.text("name")](Session& session, const control::Commands& commands) {
        // The program would take a path too.
        const std::vector<engine::GalleryItem> items = engine::gallery();
        if (!commands.open_demo || std::ranges::count(items, name, &engine::GalleryItem::name) == 0)
            fail("this viewer's gallery has no \"{}\"", name);
        return commands.open_demo(session, name);
    });
}

Command read_kept(const Fields& fields) {
    const auto index = static_cast<std::size_t>(fields.number_or_zero("index", 0, 1e6));
    return ProgramAction([index, closes = fields.flag("close")](Session& session, const control::Commands& commands) {
        if (!commands.kept || index >= commands.kept().size()) fail("there is no kept plugin number {}", index);
        if (!closes) return commands.go_back(session, index);
        commands.close_kept(session, index);
        return std::string();
    });
}

Command read_upload(const Fields& fields) {
    if (fields.flag("cancel")) return Cancel::upload;
    return UploadRequest{fields.text("name"), static_cast<std::size_t>(fields.number("size", 0, 1e18)),
                         fields.choice<UploadRequest::Use>("use", UploadRequest::use_names),
                         static_cast<std::int64_t>(fields.number_or_zero("number", 0, 1e15))};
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
    if (type == "watch")
        return Watch{fields.flag("profile"), fields.flag("log"), fields.flag("inspector"), fields.flag("gallery")};
    if (type == "pictures")
        return ChoosePictures{fields.choice<PictureMode>("mode", picture_mode_names), fields.flag("video")};
    if (type == "tune") return &Session::tune;
    if (type == "demo") return read_demo(fields);
    if (type == "kept") return read_kept(fields);
    if (type == "download" && fields.flag("cancel")) return Cancel::download;
    if (type == "download") return fields.choice<Download>("what", download_names);
    if (type == "upload") return read_upload(fields);
    if (type == "select") return read_select(fields);
    if (type == "look") return read_look(fields);
    if (type == "close") return Close{};
    if (type == "command") return AskForCommandLine{};
    fail("\"{}\" is not a type of message", type);
}

bool is_for_watchers(const Command& command) {
    if (const auto* download = std::get_if<Download>(&command)) return is_for_watchers(*download);
    if (const auto* watch = std::get_if<Watch>(&command))
        return !watch->profile && !watch->inspector && !watch->gallery;
    return std::holds_alternative<control::PointerEvent>(command) || std::holds_alternative<Resize>(command) ||
           std::holds_alternative<ChoosePictures>(command) || std::holds_alternative<Cancel>(command);
}

}  // namespace easel::web
