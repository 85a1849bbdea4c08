#include "gui/gui.h"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <array>

#include "core/font.h"

namespace easel::gui {
namespace {

/// ImGui's own font is drawn on a grid of this many pixels.
constexpr float fixed_font_size = 13;

void paint(ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
}

void apply_theme(float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style = ImGuiStyle();
    ImGui::StyleColorsDark();
    style.WindowPadding = {16, 14};
    style.FramePadding = {8, 5};
    style.ItemSpacing = {8, 7};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = style.ChildRounding = style.TabRounding = 4;
    style.ScrollbarSize = 10;
    style.ScaleAllSizes(scale);
    paint(IM_COL32(226, 229, 235, 255), {ImGuiCol_Text});
    paint(IM_COL32(140, 147, 161, 255), {ImGuiCol_TextDisabled});
    paint(IM_COL32(28, 31, 38, 255), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg, ImGuiCol_TitleBg, ImGuiCol_Tab});
    paint(IM_COL32(0, 0, 0, 130), {ImGuiCol_ModalWindowDimBg});
    paint(IM_COL32(17, 19, 24, 255), {ImGuiCol_PopupBg});
    paint(IM_COL32(44, 49, 60, 255),
          {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Separator, ImGuiCol_TitleBgActive});
    paint(IM_COL32(57, 64, 78, 255), {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                                      ImGuiCol_HeaderHovered, ImGuiCol_Border, ImGuiCol_TabHovered});
    paint(IM_COL32(58, 110, 190, 255), {ImGuiCol_SliderGrab, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(IM_COL32(96, 156, 240, 255),
          {ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark, ImGuiCol_PlotLines, ImGuiCol_PlotHistogram});
}

void add_own_font(float size_pixels) {
    ImFontConfig config;
    config.SizePixels = size_pixels;
    config.OversampleH = config.OversampleV = 1;
    config.PixelSnapH = true;
    ImGui::GetIO().Fonts->AddFontDefault(&config);
}

void add_built_in_font(ImFontConfig config) {
    // Latin, Greek, punctuation, raised and lowered digits, and the mathematical signs that labels use.
    static constexpr auto ranges = std::to_array<ImWchar>(
        {0x20, 0x17F, 0x370, 0x3FF, 0x2010, 0x2033, 0x2070, 0x209C, 0x2103, 0x212B, 0x2190, 0x22C5, 0});
    const std::string_view font = font_file();
    config.FontDataOwnedByAtlas = false;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()),
                                               config.SizePixels, &config, ranges.data());
}

/// The panel's, and then the one of fixed width, which takes the letters that it lacks from the first.
void load_fonts(float scale) {
    ImFontConfig config;
    config.SizePixels = line_pixels * scale;
    font_file().empty() ? add_own_font(config.SizePixels) : add_built_in_font(config);
    config.SizePixels = fixed_font_size * scale;
    config.MergeMode = true;
    add_own_font(config.SizePixels);
    if (!font_file().empty()) add_built_in_font(config);
}

}  // namespace

Gui::Gui(const gl::Window& window) : window_(window) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window.native(), true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    rescale();
}

void Gui::rescale() {
    const float density = window_.pixel_density();
    const float scale = window_.content_scale() / density;
    if (scale == scale_ && density == density_) return;
    scale_ = scale;
    density_ = density;
    apply_theme(scale);
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 19200
    // These releases draw a font at any size and density.
    if (io.Fonts->Fonts.empty()) load_fonts(1);
    ImGui::GetStyle().FontSizeBase = line_pixels;
    ImGui::GetStyle().FontScaleDpi = scale;
#else
    // The next frame makes the font's texture again.
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    io.Fonts->Clear();
    load_fonts(scale * density);
    io.FontGlobalScale = 1 / density;
#endif
}

Gui::~Gui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void Gui::begin_frame() {
    rescale();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void Gui::end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

FixedWidthText::FixedWidthText() {
#if IMGUI_VERSION_NUM >= 19200
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[1], fixed_font_size);
#else
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[1]);
#endif
}

FixedWidthText::~FixedWidthText() { ImGui::PopFont(); }

}  // namespace easel::gui
