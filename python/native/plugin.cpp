#include "easel/plugin.h"

#include <functional>

#include "bindings.h"

namespace easel::python {
namespace {

using OwnedPlugin = Owned<Plugin>;

void bind_plugin_options(nb::module_& module) {
    nb::enum_<Backend>(module, "Backend")
        .value("auto", Backend::automatic)
        .value("cuda", Backend::cuda)
        .value("opencl", Backend::opencl)
        .value("cpu", Backend::cpu);
    nb::class_<PluginOptions>(module, "PluginOptions")
        .def(nb::init<>())
        .def("set_size", [](PluginOptions& options, int width, int height) { options.size = {width, height}; })
        .def("set_format", [](PluginOptions& options, std::string_view name) { options.format = Format::parse(name); })
        .def_rw("backend", &PluginOptions::backend)
        .def_rw("device", &PluginOptions::device, nb::arg().none())
        .def_rw("kernel", &PluginOptions::kernel)
        .def_rw("inputs", &PluginOptions::inputs)
        .def_rw("input_files", &PluginOptions::input_files)
        .def_rw("include_folders", &PluginOptions::include_folders)
        .def_rw("defines", &PluginOptions::defines)
        .def_rw("time", &PluginOptions::time)
        .def_rw("fps", &PluginOptions::fps)
        .def_rw("debug", &PluginOptions::debug)
        .def_rw("quiet", &PluginOptions::quiet)
        .def_rw("specialize", &PluginOptions::specialize)
        .def_rw("init", &PluginOptions::init)
        .def_rw("call", &PluginOptions::call)
        .def_rw("link", &PluginOptions::link);
}

nb::object borrow(OwnedPlugin& self, std::string_view name, bool is_writable) {
    std::optional<int> cuda_device;
    View contents = self.use([&](Plugin& plugin) {
        cuda_device = plugin.cuda_device();
        return is_writable ? plugin.writable_view(name) : plugin.view(name);
    });
    // The last loan to end frees the plugin's device, which may wait.
    using Loan = Owned<std::shared_ptr<const void>>;
    const nb::capsule loan(new Loan([&] { return std::move(contents.owner); }),
                           [](void* ended) noexcept { delete static_cast<Loan*>(ended); });
    return lend(contents, cuda_device, is_writable, loan);
}

}  // namespace

void bind_plugin(nb::module_& module) {
    bind_plugin_options(module);
    nb::class_<OwnedPlugin>(module, "Plugin")
        .def(
            "__init__",
            [](OwnedPlugin* self, const std::optional<std::filesystem::path>& file, std::string_view code,
               const PluginOptions& options) {
                new (self)
                    OwnedPlugin([&] { return file ? Plugin(*file, options) : Plugin::from_source(code, options); });
            },
            nb::arg("file").none(), nb::arg("code"), nb::arg("options"))
        .def("set",
             [](OwnedPlugin& self, std::string_view name, const std::vector<double>& value) {
                 self.use([&](Plugin& plugin) { plugin.set(name, value); });
             })
        .def("set_text", [](OwnedPlugin& self, std::string_view name,
                            std::string_view value) { self.use([&](Plugin& plugin) { plugin.set(name, value); }); })
        .def("get", method(&Plugin::get))
        .def("param_info",
             [](OwnedPlugin& self, std::string_view name) {
                 const ParamInfo info = self.use([&](Plugin& plugin) { return plugin.param_info(name); });
                 return std::tuple(is_float(info.scalar), info.is_bool, info.choices);
             })
        .def("load_preset", method(&Plugin::load_preset))
        .def("bind", method(&Plugin::bind))
        .def("write",
             [](OwnedPlugin& self, std::string_view name, const View& array, std::uintptr_t stream) {
                 self.use([&](Plugin& plugin) { plugin.write(name, array, stream_at(stream)); });
             })
        .def("step",
             [](OwnedPlugin& self, std::int64_t frames, std::uintptr_t stream) {
                 self.use([&](Plugin& plugin) { plugin.step(frames, stream_at(stream)); });
             })
        .def("play", method(&Plugin::play))
        .def("reset", method(&Plugin::reset))
        .def("frames", method(&Plugin::frames))
        .def("measures", method(&Plugin::measures))
        .def("save_state", method(&Plugin::save_state))
        .def("load_state", method(&Plugin::load_state))
        .def("borrow", borrow)
        .def("read",
             [](OwnedPlugin& self, std::string_view name) {
                 return lend(self.use([&](Plugin& plugin) { return plugin.read(name); }));
             })
        .def("picture", [](OwnedPlugin& self) { return lend(self.use(std::mem_fn(&Plugin::picture))); })
        .def("reload", [](OwnedPlugin& self) { self.use([](Plugin& plugin) { plugin.reload(); }); })
        .def("reload_source",
             [](OwnedPlugin& self, std::string_view code) { self.use([&](Plugin& plugin) { plugin.reload(code); }); })
        .def("params", method(&Plugin::params))
        .def("buffers", method(&Plugin::buffers))
        .def("notes", method(&Plugin::notes))
        .def("backend", method(&Plugin::backend))
        .def("device_name", method(&Plugin::device_name))
        .def("cuda_device", method(&Plugin::cuda_device))
        .def("name", method(&Plugin::name));
}

}  // namespace easel::python
