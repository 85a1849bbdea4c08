#include "easel/viewer.h"

#include <algorithm>
#include <cmath>

#include "api/shown_pixels.h"
#include "api/viewer_thread.h"
#include "core/frame_limit.h"
#include "easel/plugin.h"
#include "engine/camera.h"
#include "source/array_source.h"
#include "source/plugin_source.h"

namespace easel {
namespace {

detail::ViewerSetup setup_for(const std::string& title, const ViewerOptions& options) {
    constexpr int largest = 16384;
    const Extent size = options.size;
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > largest)
        fail("a viewer cannot be {}: it takes 1 to {} pixels a side", to_string(size), largest);
    if (!(options.fps >= 1 && options.fps <= 240))
        fail("a viewer cannot show {} pictures a second; the range is 1 to 240", options.fps);
    if (options.port < -1 || options.port > 65535)
        fail("there is no port {}; the range is 0 to 65535, or -1", options.port);
    return {.title = title.empty() ? "Viewer" : title,
            .kind = options.kind == ViewerKind::automatic && !options.public_url.empty() ? ViewerKind::browser
                                                                                         : options.kind,
            .fps = options.fps,
            .waits_while_paused = options.waits_while_paused,
            .turns = frame_limit(),
            .window = {.vsync = options.vsync,
                       .preferences = control::Preferences{.window = size},
                       .recording_fps = options.fps},
            .browser = {.listen = options.listen,
                        .port = options.port,
                        .public_url = options.public_url,
                        .may_close = true},
            .relay = options.relay};
}

/// Starts an Error's message with its subject.
template <class Action>
void about(std::string_view subject, std::string_view name, Action action) {
    try {
        action();
    } catch (const Error& error) {
        fail("{} \"{}\": {}", subject, name, error.what());
    }
}

plugin::Param slider_for(std::string_view label, Scalar scalar, double min, double max, Scale scale) {
    if (!(min <= max && min >= -1e38 && max <= 1e38))
        fail("slider \"{}\" cannot go from {} to {}; its range runs upwards, within 1e38 of zero", label, min, max);
    if (scale == Scale::log && min <= 0)
        fail("slider \"{}\" is logarithmic, so it must start above 0, and not at {}", label, min);
    return {.name = std::string(label), .scalar = scalar, .min = min, .max = max, .log = scale == Scale::log};
}

/// Cells that are left over are transparent.
HostArray joined_in_rows(const std::vector<HostArray>& tiles) {
    const Layout& tile = tiles[0].layout();
    const int count = static_cast<int>(tiles.size());
    const int columns = static_cast<int>(std::ceil(std::sqrt(count)));
    const auto [width, height, depth] = tile.extent;
    HostArray all({{columns * width, (count + columns - 1) / columns * height}, 2, tile.format});
    for (int i = 0; i < count; ++i) {
        for (std::size_t y = 0; y < static_cast<std::size_t>(height); ++y) {
            const std::size_t row = (i / columns * height + y) * columns + i % columns;
            std::ranges::copy(tiles[i].bytes().subspan(y * tile.pitch_bytes(), tile.pitch_bytes()),
                              &all.bytes()[row * tile.pitch_bytes()]);
        }
    }
    return all;
}

}  // namespace

class Viewer::Parts {
public:
    explicit Parts(detail::ViewerSetup setup)
        : waits_while_paused(setup.waits_while_paused),
          turns_left(setup.turns),
          thread(completed(std::move(setup)), [this] { arrays->release(); }) {}

    template <class Number>
    bool exchange(plugin::Param control, std::span<Number> variable) {
        plugin::Numbers value(variable.begin(), variable.end());
        control.initial = value;
        if (!arrays->exchange(std::move(control), value)) return false;
        std::ranges::transform(value, variable.begin(), [](double number) { return static_cast<Number>(number); });
        return true;
    }

    template <class Number>
    bool exchange_one(plugin::Param control, Number& variable) {
        return exchange(std::move(control), std::span<Number>(&variable, 1));
    }

    /// Null if there is none, or if an array has the name.
    [[nodiscard]] std::shared_ptr<source::PluginSource> plugin_named(std::string_view name) const {
        const auto found =
            std::ranges::find_if(plugins, [&](const auto& each) { return each->request().file.stem() == name; });
        return found != plugins.end() && !arrays->has(name) ? *found : nullptr;
    }

    void remove(const std::shared_ptr<source::PluginSource>& plugin) {
        if (std::erase(plugins, plugin) > 0) thread.remove(plugin);
    }

    bool waits_while_paused;
    std::optional<std::int64_t> turns_left;
    bool is_paused = false;
    std::shared_ptr<source::ArraySource> arrays = std::make_shared<source::ArraySource>();
    std::vector<std::shared_ptr<source::PluginSource>> plugins;
    Notifier widgets;
    api::ViewerThread thread;

private:
    detail::ViewerSetup completed(detail::ViewerSetup setup) {
        if (!setup.source) setup.source = arrays;
        setup.window.draw_own_widgets = [this] {
            // An exception must not skip the calls that end the panel.
            try {
                widgets();
            } catch (...) {
                thread.fail_with(std::current_exception());
            }
        };
        return setup;
    }
};

Viewer::Viewer(const std::string& title, const ViewerOptions& options) : Viewer(setup_for(title, options)) {}
Viewer::Viewer(detail::ViewerSetup setup) : parts_(std::make_unique<Parts>(std::move(setup))) {}
Viewer::Viewer(Viewer&& other) noexcept = default;

Viewer& Viewer::operator=(Viewer&& other) noexcept {
    const Viewer earlier(std::move(*this));
    parts_ = std::move(other.parts_);
    return *this;
}

Viewer::~Viewer() {
    const engine::DeviceScope scope;
    parts_.reset();
}

Viewer::Parts& Viewer::parts() const {
    if (!parts_) fail("this viewer has been moved from");
    return *parts_;
}

bool Viewer::is_open() {
    Parts& own = parts();
    if (own.thread.wait_for(0) || own.turns_left == 0) return false;
    if (own.turns_left) --*own.turns_left;
    own.is_paused = own.arrays->next_turn(own.waits_while_paused);
    return !own.thread.wait_for(0);
}

bool Viewer::is_paused() const { return parts().is_paused; }

void Viewer::end_loop() {
    parts().arrays->edit([](source::Controls& controls) { controls.follows_transport = false; });
    for (const std::shared_ptr<source::PluginSource>& shown : parts().plugins) shown->follow_transport(false);
}

void Viewer::wait() {
    end_loop();
    wait_for(INFINITY);
}

bool Viewer::wait_for(double seconds) {
    const bool is_limited = parts().turns_left.has_value();
    return parts().thread.wait_for(is_limited ? 0 : seconds) || is_limited;
}

void Viewer::close() {
    parts().thread.close();
    parts().thread.wait_for(0);
}

const std::string& Viewer::address() const { return parts().thread.address(); }

const std::string& Viewer::view_only_address() const { return parts().thread.view_only_address(); }

void Viewer::show(std::string_view name, const View& view, CUstream_st* stream, const PictureOptions& options) {
    about("cannot show", name, [&] { parts().arrays->show(name, view, stream, options); });
}

void Viewer::show(std::string_view name, const Batch& batch, CUstream_st* stream, const PictureOptions& options) {
    about("cannot show", name,
          [&] { parts().arrays->show(name, batch.first, stream, options, batch.axes, batch.tiles); });
}

void Viewer::show(std::string_view name, const Points& points, CUstream_st* stream) {
    const Shape look{.primitive = Primitive::points, .point_size = points.size, .blend = points.blend};
    about("cannot show", name, [&] { parts().arrays->show(name, look, points.positions, points.colors, stream); });
}

void Viewer::show(std::string_view name, const Mesh& mesh, CUstream_st* stream) {
    const Shape look{.primitive = Primitive::mesh, .blend = mesh.blend};
    about("cannot show", name, [&] { parts().arrays->show(name, look, mesh.positions, mesh.colors, stream); });
}

void Viewer::show(Plugin& plugin) {
    const std::shared_ptr<source::PluginSource>& shown = plugin.shared_source();
    if (std::ranges::count(parts().plugins, shown) > 0) return;
    about("cannot show", plugin.name(), [&] { parts().thread.add(shown); });
    parts().plugins.push_back(shown);
}

void Viewer::wait_for_copy(std::string_view name) { parts().arrays->wait_for_copy(name); }

void Viewer::remove(std::string_view name) {
    parts().remove(parts().plugin_named(name));
    parts().arrays->remove(name);
}

void Viewer::remove(Plugin& plugin) { parts().remove(plugin.shared_source()); }

bool Viewer::wants_picture() const { return parts().arrays->wants_picture(); }

HostArray Viewer::picture(std::string_view name) {
    if (const std::shared_ptr<source::PluginSource> plugin = parts().plugin_named(name))
        return api::shown_pixels(*plugin);
    std::vector<HostArray> tiles;
    parts().arrays->lend_picture(name, [&](const Picture& shown) {
        source::require_alive(shown);
        tiles.push_back(api::shown_pixels(shown));
    });
    return tiles.size() == 1 ? std::move(tiles[0]) : joined_in_rows(tiles);
}

bool Viewer::slider(std::string_view label, float& value, double min, double max, Scale scale) {
    return parts().exchange_one(slider_for(label, Scalar::f32, min, max, scale), value);
}

bool Viewer::slider(std::string_view label, double& value, double min, double max, Scale scale) {
    return parts().exchange_one(slider_for(label, Scalar::f64, min, max, scale), value);
}

bool Viewer::slider(std::string_view label, int& value, int min, int max, Scale scale) {
    return parts().exchange_one(slider_for(label, Scalar::i32, min, max, scale), value);
}

bool Viewer::checkbox(std::string_view label, bool& value) {
    return parts().exchange_one({.name = std::string(label), .is_bool = true}, value);
}

bool Viewer::choice(std::string_view label, int& index, const std::vector<std::string>& choices) {
    if (choices.empty()) fail("choice \"{}\" has nothing to choose from", label);
    const auto last = static_cast<double>(choices.size() - 1);
    return parts().exchange_one(
        {.name = std::string(label), .scalar = Scalar::i32, .min = 0, .max = last, .choices = choices}, index);
}

bool Viewer::color(std::string_view label, std::array<float, 3>& value) {
    return parts().exchange({.name = std::string(label), .min = 0, .max = 1, .color = true}, std::span<float>(value));
}

bool Viewer::button(std::string_view label) {
    bool unused = false;
    return parts().exchange_one({.name = std::string(label), .is_bool = true, .trigger = true}, unused);
}

void Viewer::text(std::string_view label, std::string_view value) { parts().arrays->set_text(label, value); }

void Viewer::text(std::string_view label, double value) {
    const bool is_count = value == std::floor(value) && std::abs(value) < 1e15;
    text(label, is_count ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value));
}

void Viewer::plot(std::string_view label, double value, Scale scale) {
    parts().arrays->plot(label, std::nullopt, value, scale == Scale::log);
}

void Viewer::plot(std::string_view label, double x, double value, Scale scale) {
    parts().arrays->plot(label, x, value, scale == Scale::log);
}

void Viewer::log(std::string_view line) { parts().thread.log().add_output(std::string(line) + "\n"); }

void Viewer::set_widgets(std::function<void()> draw) { parts().widgets.set(std::move(draw)); }

Pointer Viewer::pointer() { return parts().arrays->read_pointer(); }

unsigned Viewer::keys() { return parts().arrays->read_keys(); }

Orbit Viewer::orbit() { return parts().arrays->read_camera(); }

void Viewer::set_orbit(const Orbit& orbit) { parts().arrays->set_camera(orbit); }

std::array<float, 17> Viewer::camera_numbers() {
    std::array<float, 17> numbers{};
    std::ranges::transform(engine::camera_numbers(orbit()), numbers.begin(),
                           [](double number) { return static_cast<float>(number); });
    return numbers;
}

}  // namespace easel
