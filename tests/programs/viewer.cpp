// A user's program around a Viewer. It prints what it learns from the viewer, a line each time that changes.
//   easel-test-viewer cpu|cuda loop|asleep|points|flicker|reopen|own-window|exit|reset
//   easel-test-viewer cpu|cuda play|step PLUGIN
#include <easel/easel.h>
#include <easel/plugin.h>
#include <easel/viewer.h>
#include <fmt/format.h>
#include <imgui.h>
#include <malloc.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <atomic>
#include <iostream>
#include <list>
#include <thread>

namespace {

using namespace std::chrono_literals;

/// Gives arrays a copy on the GPU, if that is where the program keeps them.
class Memory {
public:
    explicit Memory(bool on_gpu) : on_gpu_(on_gpu) {}

    easel::View hold(const std::vector<float>& values, easel::Extent extent, const char* format = "r32f") {
        const float* data = host_.emplace_back(values).data();
#if EASEL_HAS_CUDA
        if (on_gpu_) {
            device_.emplace_back(values.size()).upload(values, nullptr);
            data = device_.back().data();
        }
#endif
        return easel::view(data, extent, easel::Format::parse(format));
    }

    /// Element i holds i.
    easel::View counting(easel::Extent extent) {
        std::vector<float> values(extent.count());
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i);
        return hold(values, extent);
    }

private:
    [[maybe_unused]] bool on_gpu_;
    std::list<std::vector<float>> host_;
#if EASEL_HAS_CUDA
    std::list<easel::DeviceBuffer<float>> device_;
#endif
};

void tell(const std::string& line) { std::cout << line << '\n' << std::flush; }

void loop(Memory& memory) {
    const easel::View ramp = memory.counting({16, 16});
    const easel::View cube = memory.counting({8, 8, 4});
    std::atomic<bool> own_widget_was_pressed = false;
    easel::Viewer viewer("Loop", {.port = 0});
    viewer.set_widgets([&] {
        if (ImGui::Button("own", {-1, 60})) own_widget_was_pressed = true;
    });
    float gain = 1;
    int mode = 0;
    bool on = false;
    bool is_hidden = false;
    std::string told;
    for (int turn = 1; viewer.is_open(); ++turn) {
        if (viewer.slider("gain", gain, 0, 4)) tell(fmt::format("gain {}", gain));
        if (viewer.choice("mode", mode, {"slow", "<b>fast</b>"})) tell(fmt::format("mode {}", mode));
        if (viewer.checkbox("on", on)) tell(fmt::format("on {}", on));
        viewer.checkbox("hide", is_hidden);
        if (viewer.button("halve")) gain /= 2;
        if (own_widget_was_pressed.exchange(false)) tell("own widget");
        viewer.text("turn", turn);
        const easel::Pointer pointer = viewer.pointer();
        const std::string input =
            fmt::format("pointer {} {} {} buttons {} keys {}", pointer.picture, static_cast<int>(pointer.x),
                        static_cast<int>(pointer.y), pointer.buttons, viewer.keys());
        if (std::exchange(told, input) != input) tell(input);
        if (is_hidden) {
            viewer.remove("ramp");
            viewer.remove("cube");
        } else {
            viewer.show("ramp", ramp);
            viewer.show("cube", cube, {.range = {0, 255}});
        }
        std::this_thread::sleep_for(10ms);
    }
    tell("left");
}

void show_points(Memory& memory) {
    easel::Viewer viewer("Points", {.port = 0});
    const easel::View ends = memory.hold({-1, 0, 0, 1, 0, 0}, {2}, "rgb32f");
    viewer.set_orbit({.distance = 2, .fov = 90});
    viewer.show("ends", easel::Points{ends, memory.hold({1, 0, 0, 0, 1, 0}, {2}, "rgb32f"), 20});
    viewer.wait();
    tell(fmt::format("yaw {:.0f}", viewer.orbit().yaw));
}

/// Black and white in turn, as fast as it can: a torn picture has both.
void flicker(Memory& memory) {
    constexpr easel::Extent size{1024, 1024};
    const std::array both{memory.hold(std::vector(size.count(), 0.0f), size),
                          memory.hold(std::vector(size.count(), 1.0f), size)};
    easel::Viewer viewer("Flicker", {.port = 0});
    for (unsigned turn = 0; viewer.is_open(); ++turn) viewer.show("u", both[turn % 2], {.range = {0, 1}});
}

void reopen(Memory& memory) {
    const easel::View ramp = memory.counting({16, 16});
    for (int round = 1; round <= 110; ++round) {
        {
            easel::Viewer viewer("Again", {.kind = easel::ViewerKind::window, .size = {400, 64}});
            viewer.show("ramp", ramp);
            std::ignore = viewer.picture("ramp");
        }
        const auto count = [](const char* folder) {
            return std::distance(std::filesystem::directory_iterator(folder), {});
        };
        if (round == 10 || round == 110)
            tell(fmt::format("{} {} {}", mallinfo2().uordblks + mallinfo2().hblkhd, count("/proc/self/fd"),
                             count("/proc/self/task")));
    }
}

#if EASEL_HAS_CUDA
/// Resets the device under a viewer that has been showing its memory, as many programs do at their end.
void reset_device() {
    void* memory = nullptr;
    easel::check_cuda(cudaMalloc(&memory, 64 * sizeof(float)), "cudaMalloc");
    const auto* const field = static_cast<const float*>(memory);
    easel::Viewer viewer("Reset", {.port = 0});
    for (int turn = 0; turn < 20 && !viewer.wait_for(0.02); ++turn) viewer.show("u", easel::view(field, {8, 8}));
    std::cin.get();
    cudaDeviceReset();
    try {
        viewer.show("u", easel::view(field, {8, 8}));
    } catch (const easel::Error&) {
        tell("refused");
    }
    viewer.wait();
}
#endif

void keep_own_window(Memory& memory) {
    glfwInit();
    GLFWwindow* const own = glfwCreateWindow(64, 64, "own", nullptr, nullptr);
    glfwMakeContextCurrent(own);
    {
        easel::Viewer viewer("Guest", {.port = 0});
        viewer.show("ramp", memory.counting({16, 16}));
        tell(fmt::format("level {}", viewer.picture("ramp").at(15, 15)));
    }
    {
        const easel::Window window("Guest", {64, 64});
    }
    tell(fmt::format("own context {}", glfwGetCurrentContext() == own));
    glfwTerminate();
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const bool on_gpu = words.at(0) == "cuda";
    const std::string& task = words.at(1);
    Memory memory(on_gpu);
    if (task == "loop") loop(memory);
    if (task == "points") show_points(memory);
    if (task == "flicker") flicker(memory);
    if (task == "reopen") reopen(memory);
    if (task == "own-window") keep_own_window(memory);
#if EASEL_HAS_CUDA
    if (task == "reset") reset_device();
#endif
    if (task == "asleep" || task == "exit") {
        easel::Viewer viewer("Asleep", {.port = 0});
        viewer.show("ramp", memory.counting({16, 16}));
        if (task == "exit") std::exit(viewer.picture("ramp").at(15, 15) == 255 ? 7 : 1);
        std::cin.get();
        tell(fmt::format("open {}", viewer.is_open()));
    }
    if (task == "play" || task == "step") {
        easel::Plugin plugin(words.at(2), {.backend = on_gpu ? easel::Backend::cuda : easel::Backend::cpu});
        easel::Viewer viewer("Plugin", {.port = 0});
        if (task == "step") {
            plugin.step(3);
            viewer.show("ramp", memory.counting({16, 16}));
        }
        viewer.show(plugin);
        viewer.wait();
        tell(fmt::format("frames {} level {}", plugin.frames(), plugin.get("level")[0]));
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
