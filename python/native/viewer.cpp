#include "easel/viewer.h"

#include <functional>

#include "bindings.h"
#include "easel/kernel/input.h"
#include "easel/plugin.h"

namespace easel::python {
namespace {

using OwnedViewer = Owned<Viewer>;

/// All that `show` needs but the address, so that a loop works it out once.
struct PreparedPicture {
    Batch batch;
    PictureOptions options;
};

void make_picture(PreparedPicture* picture, const View& first,
                  const std::vector<std::tuple<std::string, int, std::ptrdiff_t, int>>& axes, bool tiles,
                  Colormap colormap, std::array<double, 2> range, Tonemap tonemap, bool flip, std::string caption,
                  bool is_log, const std::array<std::string, 3>& labels, std::array<double, 4> extent) {
    new (picture) PreparedPicture{.batch = {.first = first, .tiles = tiles},
                                  .options = {.colormap = colormap,
                                              .range = {range[0], range[1]},
                                              .tonemap = tonemap,
                                              .flip = flip,
                                              .caption = std::move(caption),
                                              .log = is_log,
                                              .label = labels[0]}};
    if (const Axes given{{extent[0], extent[1], labels[1]}, {extent[2], extent[3], labels[2]}}; given != Axes{})
        picture->options.axes = given;
    for (const auto& [name, count, step_bytes, start] : axes)
        picture->batch.axes.push_back({name, count, step_bytes, start});
}

void make_viewer(OwnedViewer* self, const std::string& title, ViewerKind kind, std::array<int, 2> size, double fps,
                 bool vsync, std::string listen, int port, std::optional<Relay> relay, std::string public_url) {
    // The package waits while the user has paused, where Ctrl-C can end that.
    const ViewerOptions options{.kind = kind,
                                .size = {size[0], size[1]},
                                .fps = fps,
                                .vsync = vsync,
                                .waits_while_paused = false,
                                .listen = std::move(listen),
                                .port = port,
                                .relay = std::move(relay),
                                .public_url = std::move(public_url)};
    new (self) OwnedViewer([&] { return Viewer(title, options); });
}

void show_picture(OwnedViewer& self, std::string_view name, const PreparedPicture& picture, std::uintptr_t address,
                  std::uintptr_t stream) {
    self.use([&](Viewer& viewer) {
        Batch batch = picture.batch;
        batch.first.data = reinterpret_cast<const void*>(address);
        viewer.show(name, batch, stream_at(stream), picture.options);
    });
}

/// With a size they are points, and without one a mesh.
void show_geometry(OwnedViewer& self, std::string_view name, const View& positions, const std::optional<View>& colors,
                   std::optional<float> size, Blend blend, std::uintptr_t stream) {
    self.use([&](Viewer& viewer) {
        if (size) return viewer.show(name, Points{positions, colors, *size, blend}, stream_at(stream));
        viewer.show(name, Mesh{positions, colors, blend}, stream_at(stream));
    });
}

Scale scale_for(bool is_log) { return is_log ? Scale::log : Scale::linear; }

/// A control takes the variable's value, and returns what it is afterwards.
template <class Value, class... Settings, class Exchange>
auto control(Exchange exchange) {
    return [exchange](OwnedViewer& self, std::string_view label, Value value, Settings... settings) {
        self.use([&](Viewer& viewer) { exchange(viewer, label, value, settings...); });
        return value;
    };
}

template <class Number>
auto slider() {
    return control<Number, Number, Number, bool>(
        [](Viewer& viewer, std::string_view label, Number& value, Number min, Number max, bool is_log) {
            viewer.slider(label, value, min, max, scale_for(is_log));
        });
}

void bind_controls(nb::class_<OwnedViewer>& type) {
    type.def("slider", slider<double>())
        .def("whole_slider", slider<int>())
        .def("checkbox", control<bool>(std::mem_fn(&Viewer::checkbox)))
        .def("choice", control<int, std::vector<std::string>>(std::mem_fn(&Viewer::choice)))
        .def("color", control<std::array<float, 3>>(std::mem_fn(&Viewer::color)))
        .def("button", method(&Viewer::button))
        .def("text", [](OwnedViewer& self, std::string_view label,
                        std::string_view value) { self.use([&](Viewer& viewer) { viewer.text(label, value); }); })
        .def("log", method(&Viewer::log))
        .def(
            "plot",
            [](OwnedViewer& self, std::string_view label, double value, std::optional<double> x, bool is_log) {
                self.use([&](Viewer& viewer) {
                    if (x) return viewer.plot(label, *x, value, scale_for(is_log));
                    viewer.plot(label, value, scale_for(is_log));
                });
            },
            nb::arg("label"), nb::arg("value"), nb::arg("x").none(), nb::arg("is_log"))
        .def("pointer",
             [](OwnedViewer& self) {
                 const Pointer at = self.use(std::mem_fn(&Viewer::pointer));
                 const auto holds = [&](unsigned button) { return (at.buttons & button) != 0; };
                 const std::tuple fields(at.picture, at.x, at.y, holds(button::left), holds(button::middle),
                                         holds(button::right), at.tile);
                 return at.present ? std::optional(fields) : std::nullopt;
             })
        .def("keys", method(&Viewer::keys))
        .def("orbit",
             [](OwnedViewer& self) {
                 const Orbit orbit = self.use(std::mem_fn(&Viewer::orbit));
                 return std::tuple(orbit.target, orbit.distance, orbit.yaw, orbit.pitch, orbit.fov);
             })
        .def("set_orbit", [](OwnedViewer& self, std::array<double, 3> target, double distance, double yaw, double pitch,
                             double fov) {
            self.use([&](Viewer& viewer) { viewer.set_orbit({target, distance, yaw, pitch, fov}); });
        });
}

void bind_viewer_enums(nb::module_& module) {
    nb::enum_<ViewerKind>(module, "ViewerKind")
        .value("auto", ViewerKind::automatic)
        .value("window", ViewerKind::window)
        .value("browser", ViewerKind::browser);
    nb::enum_<Colormap>(module, "Colormap")
        .value("grey", Colormap::grey)
        .value("viridis", Colormap::viridis)
        .value("magma", Colormap::magma)
        .value("inferno", Colormap::inferno)
        .value("plasma", Colormap::plasma)
        .value("turbo", Colormap::turbo)
        .value("coolwarm", Colormap::coolwarm);
    nb::enum_<Tonemap>(module, "Tonemap")
        .value("none", Tonemap::none)
        .value("srgb", Tonemap::srgb)
        .value("reinhard", Tonemap::reinhard)
        .value("aces", Tonemap::aces);
    nb::enum_<Blend>(module, "Blend").value("none", Blend::none).value("alpha", Blend::alpha).value("add", Blend::add);
}

void bind_relay(nb::module_& module) {
    nb::class_<Relay>(module, "Relay")
        .def(nb::init<>())
        .def_static("page", &Relay::page)
        .def("take",
             [](Relay& relay, double seconds) {
                 const Relay::Update update = without_gil([&] { return relay.take(seconds); });
                 return nb::make_tuple(update.messages, nb::bytes(update.picture.data(), update.picture.size()),
                                       update.has_ended);
             })
        .def("give", [](Relay& relay, const std::string& message) { without_gil([&] { relay.give(message); }); });
}

}  // namespace

void bind_viewer(nb::module_& module) {
    bind_viewer_enums(module);
    bind_relay(module);
    nb::class_<PreparedPicture>(module, "PreparedPicture").def("__init__", make_picture);

    nb::class_<OwnedViewer> type(module, "Viewer");
    type.def("__init__", make_viewer, nb::arg("title"), nb::arg("kind"), nb::arg("size"), nb::arg("fps"),
             nb::arg("vsync"), nb::arg("listen"), nb::arg("port"), nb::arg("relay").none(), nb::arg("public_url"))
        .def("is_open", method(&Viewer::is_open))
        .def("is_paused", method(&Viewer::is_paused))
        .def("end_loop", method(&Viewer::end_loop))
        .def("wait_for", method(&Viewer::wait_for))
        .def("close", method(&Viewer::close))
        .def("address", method(&Viewer::address))
        .def("view_only_address", method(&Viewer::view_only_address))
        .def("show", show_picture)
        .def("show_geometry", show_geometry, nb::arg("name"), nb::arg("positions"), nb::arg("colors").none(),
             nb::arg("size").none(), nb::arg("blend"), nb::arg("stream"))
        .def("wait_for_copy", method(&Viewer::wait_for_copy))
        .def("show_plugin",
             [](OwnedViewer& self, Owned<Plugin>& shown) {
                 self.use([&](Viewer& viewer) { shown.use_too([&](Plugin& plugin) { viewer.show(plugin); }); });
             })
        .def("remove_plugin",
             [](OwnedViewer& self, Owned<Plugin>& shown) {
                 self.use([&](Viewer& viewer) { shown.use_too([&](Plugin& plugin) { viewer.remove(plugin); }); });
             })
        .def("remove",
             [](OwnedViewer& self, std::string_view name) { self.use([&](Viewer& viewer) { viewer.remove(name); }); })
        .def("wants_picture", method(&Viewer::wants_picture))
        .def("picture", [](OwnedViewer& self, std::string_view name) {
            return lend(self.use([&](Viewer& viewer) { return viewer.picture(name); }));
        });
    bind_controls(type);
}

}  // namespace easel::python
