// CUDA inside a program that has its own window and GL: GL draws a mesh, CUDA filters it, and GL shows the result.
#include <GLFW/glfw3.h>
#include <easel/easel.h>

#include <cstdio>
#include <cstdlib>

#include "outline.h"
#include "scene.h"

namespace {

constexpr easel::Extent size{960, 600};

struct Options {
    easel::Sharing sharing = easel::Sharing::automatic;
    long frames = 0;               ///< Stop after this many, 1/60 s apart; 0 runs until the window is closed.
    std::filesystem::path folder;  ///< Where the last scene and window are saved, bottom row first.
};

bool parse(std::span<char*> arguments, Options& options) {
    for (std::size_t i = 1; i < arguments.size(); ++i) {
        const std::string_view flag = arguments[i];
        const bool has_value = i + 1 < arguments.size();
        if (flag == "--copy") {
            options.sharing = easel::Sharing::copy;
        } else if (flag == "--save" && has_value) {
            options.folder = arguments[++i];
        } else if (flag == "--frames" && has_value) {
            char* end = nullptr;
            options.frames = std::strtol(arguments[++i], &end, 10);
            if (options.frames < 1 || *end != '\0') return false;
        } else {
            return false;
        }
    }
    return options.folder.empty() || options.frames > 0;
}

GLFWwindow* open_window() {
    GLFWwindow* window = nullptr;
    if (glfwInit() == GLFW_TRUE) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
        window = glfwCreateWindow(size.width, size.height, "Postprocess - Kernel Easel", nullptr, nullptr);
    }
    if (window == nullptr) {
        const char* reason = nullptr;
        glfwGetError(&reason);
        throw easel::Error(std::string("cannot open a window: ") +
                           (reason != nullptr ? reason : "GLFW gave no reason"));
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return window;
}

/// Copies `texture` onto the window through `framebuffer`, and returns the window's size in pixels.
easel::Extent show(GLFWwindow* window, unsigned framebuffer, unsigned texture) {
    easel::Extent pixels;
    glfwGetFramebufferSize(window, &pixels.width, &pixels.height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, pixels.width, pixels.height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    return pixels;
}

void run(const Options& options) {
    const easel::Stream stream;
    GLFWwindow* window = open_window();
    const Scene scene(size);
    unsigned framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);

    easel::BorrowedTexture<uchar4, 2> drawn(scene.texture(), {}, options.sharing);
    easel::SharedTexture<uchar4, 2> filtered(size, {}, options.sharing);
    std::printf("sharing %s\n", drawn.sharing() == easel::Sharing::direct ? "directly" : "by copy");
    if (!drawn.fallback_reason().empty()) std::printf("because %s\n", drawn.fallback_reason().c_str());

    for (long frame = 1; glfwWindowShouldClose(window) == GLFW_FALSE; ++frame) {
        scene.draw(static_cast<float>(options.frames > 0 ? static_cast<double>(frame - 1) / 60 : glfwGetTime()));
        {
            const auto [in, out] = easel::map(stream, drawn, filtered);
            outline(in.sampler(), out.surface(), stream);
        }
        const easel::Extent pixels = show(window, framebuffer, filtered.gl_name());
        if (frame == options.frames && !options.folder.empty()) {
            easel::HostArray shown({pixels, 2, easel::rgba8});
            glReadPixels(0, 0, pixels.width, pixels.height, GL_RGBA, GL_UNSIGNED_BYTE, shown.bytes().data());
            easel::write_array(options.folder / "window.npy", shown);
            easel::write_array(options.folder / "scene.npy", drawn.read_back_array(stream));
        }
        glfwSwapBuffers(window);
        glfwPollEvents();
        if (frame == options.frames) break;
    }
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    if (!parse({argv, static_cast<std::size_t>(argc)}, options)) {
        std::fputs("usage: easel-postprocess [--copy] [--frames N [--save FOLDER]]\n", stderr);
        return 2;
    }
    int status = 0;
    try {
        run(options);
    } catch (const easel::Error& error) {
        std::fprintf(stderr, "easel-postprocess: %s\n", error.what());
        status = 1;
    }
    // The shared textures are gone by now, as they must be before their context.
    glfwTerminate();
    return status;
}
