#include <glad/gl.h>

#include <variant>

#include "core/files.h"
#include "core/text.h"
#include "gl/context.h"
#include "gl/framebuffer.h"
#include "gl/headless.h"
#include "gl/window.h"
#include "groups.h"
#include "pictures.h"
#include "subject.h"

namespace easel::bench {
namespace {

constexpr Effort cpu_effort{25, 7};

/// A current context that llvmpipe draws, whatever GPU there is. This process must not have used GL yet.
class SoftwareContext {
public:
    SoftwareContext() {
        constexpr const char* mesa_egl = "/usr/share/glvnd/egl_vendor.d/50_mesa.json";
        setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
        setenv("GALLIUM_DRIVER", "llvmpipe", 1);
        setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", 1);
        unsetenv("__NV_PRIME_RENDER_OFFLOAD");
        if (fs::exists(mesa_egl)) setenv("__EGL_VENDOR_LIBRARY_FILENAMES", mesa_egl, 1);

        std::string why = why_not([&] { context_.emplace<gl::HeadlessContext>(); });
        if (!why.empty() && gl::has_display())
            why = why_not([&] { context_.emplace<gl::Window>("llvmpipe", Extent{64, 64}); });
        if (!why.empty()) fail<Unavailable>("it needs Mesa's llvmpipe (libegl-mesa0, libgl1-mesa-dri), and {}", why);
    }

private:
    static std::string why_not(const std::function<void()>& open) {
        try {
            open();
        } catch (const Error& error) {
            return error.what();
        }
        return contains(gl::renderer_name(), "llvmpipe") ? "" : "OpenGL is drawn by " + gl::renderer_name();
    }

    std::variant<std::monostate, gl::HeadlessContext, gl::Window> context_;
};

using CheckPicture = std::function<Check(const HostArray& pixels, double time)>;

/// Draws shaders/bench_NAME.frag with the plugin's parameters as uniforms. Each frame is waited for, as the CPU back
/// end's are; llvmpipe would otherwise skip those that a later one covers.
Measured measure_shader(const std::string& name, const plugin::Plan& plan, const CheckPicture& check) {
    const gl::Framebuffer target(size_1080p);
    const gl::Program program("bench_" + name);
    detail::Handle<unsigned, gl::delete_vertex_array> vertices;
    glCreateVertexArrays(1, vertices.out());
    glBindVertexArray(vertices.get());
    glViewport(0, 0, size_1080p.width, size_1080p.height);
    glUseProgram(program.name());
    const auto uniform = [&](const std::string& variable) {
        return glGetUniformLocation(program.name(), variable.c_str());
    };
    glUniform2f(uniform("size"), size_1080p.width, size_1080p.height);
    for (const plugin::Param& param : plan.params) {
        const std::vector<float> value(param.initial.begin(), param.initial.end());
        (value.size() == 3 ? glUniform3fv : glUniform1fv)(uniform(param.name), 1, value.data());
    }
    const GLint time = uniform("time");
    int frames = 0;
    const auto frame = [&] {
        glUniform1f(time, static_cast<float>(frames++ * frame_seconds));
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glFinish();
    };
    const Figure figure = measure_us(frame, [] {}, cpu_effort);
    return {figure, check(gl::read_framebuffer(size_1080p), (frames - 1) * frame_seconds)};
}

}  // namespace

void measure_cpu(Group& group) {
    const SoftwareContext context;
    const auto compare = [&](const std::string& name, const CheckPicture& check) {
        Flags options = group.options_for(name, size_1080p);
        options.backend = backend::Kind::cpu;
        options.device = 0;
        options.overrides.format = "rgba8";
        Subject subject(options);
        group.runs_on(subject.device().name());
        const Measured shader = measure_shader(name, subject.engine().plugin()->plan, check);
        const Figure figure = subject.measure_us(cpu_effort);
        return Result{{figure, check(subject.read(), subject.time())}, shader, gl::renderer_name()};
    };
    group.row("wave", [&] {
        return compare("wave", [](const HostArray& pixels, double time) { return check_wave(pixels, time); });
    });
    group.row("ripple", [&] { return compare("ripple", check_ripple); });
}

}  // namespace easel::bench
