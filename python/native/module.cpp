#include "bindings.h"

// NOLINTNEXTLINE(readability-identifier-naming): Python looks the function up by the module's name.
NB_MODULE(_native, module) {
    using namespace easel::python;
    easel::set_api_for_messages(easel::Api::python);
    // A daemon thread's objects are never freed, which is no mistake of the user's.
    nb::set_leak_warnings(false);
    module.attr("version") = EASEL_VERSION;

    // Compilers and file names may give bytes that are not UTF-8.
    nb::object error = nb::steal(PyErr_NewExceptionWithDoc(
        "kernel_easel.Error", "Every failure. Its message names what was found, and what would work.",
        PyExc_RuntimeError, nullptr));
    module.attr("Error") = error;
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* type) {
            try {
                std::rethrow_exception(thrown);
            } catch (const easel::Error& failure) {
                PyErr_Format(static_cast<PyObject*>(type), "%s", failure.what());
            }
        },
        error.release().ptr());

    module.def("is_forked_from_user", is_forked_from_user);
    module.def("require_own_process", require_own_process);
    bind_arrays(module);
    bind_plugin(module);
    bind_viewer(module);
}
