#include "studio/drawing_painter.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace easel::studio {
namespace {

void paint_box(const figure::Box& box, ImVec2 low, ImVec2 high, ImDrawList& canvas) {
    if (box.colors.size() == 1) return canvas.AddRectFilled(low, high, box.colors[0]);
    const auto y_of = [&](std::size_t step) {
        return std::lerp(high.y, low.y, static_cast<float>(step) / static_cast<float>(box.colors.size() - 1));
    };
    for (std::size_t i = 1; i < box.colors.size(); ++i) {
        canvas.AddRectFilledMultiColor({low.x, y_of(i)}, {high.x, y_of(i - 1)}, box.colors[i], box.colors[i],
                                       box.colors[i - 1], box.colors[i - 1]);
    }
}

void paint_text(const figure::Text& text, ImVec2 at, float line, ImDrawList& canvas) {
    const float length = ImGui::GetFont()->CalcTextSizeA(line, FLT_MAX, 0, text.text.c_str()).x;
    const ImVec2 start(at.x - std::round(static_cast<float>(text.anchor) * length), at.y - std::round(line / 2));
    if (!text.reads_up) return canvas.AddText(nullptr, line, start, text.color, text.text.c_str());
    // ImGui writes only level text, so it is written where nothing clips it, and then turned.
    const int first = canvas.VtxBuffer.Size;
    canvas.PushClipRect({-1e4f, -1e4f}, {1e4f, 1e4f});
    canvas.AddText(nullptr, line, start, text.color, text.text.c_str());
    canvas.PopClipRect();
    for (int i = first; i < canvas.VtxBuffer.Size; ++i) {
        ImVec2& position = canvas.VtxBuffer[i].pos;
        position = {at.x + (position.y - at.y), at.y - (position.x - at.x)};
    }
}

}  // namespace

void paint_drawing(const figure::Drawing& drawing, ImDrawList& canvas, ImVec2 corner, ImVec2 size, float line) {
    const float pixel = 1 / ImGui::GetIO().DisplayFramebufferScale.x;
    const auto position = [&](const figure::Place& place) {
        return ImVec2(static_cast<float>(corner.x + place.x * size.x + place.right * line),
                      static_cast<float>(corner.y + place.y * size.y + place.down * line));
    };
    const auto snapped = [&](const figure::Place& place) {
        const ImVec2 exact = position(place);
        return ImVec2(std::round(exact.x / pixel) * pixel, std::round(exact.y / pixel) * pixel);
    };
    for (const figure::Stroke& stroke : drawing.strokes) {
        for (const auto& [x, y] : stroke.points) canvas.PathLineTo(position({x, y}));
        canvas.PathStroke(stroke.color, ImDrawFlags_None, std::max(1.0f, static_cast<float>(stroke.width) * line));
    }
    for (const figure::Box& box : drawing.boxes) {
        const ImVec2 low = snapped(box.top_left);
        const auto side = [&](float length) { return std::max(1.0f, std::round(length / pixel)) * pixel; };
        const ImVec2 from = position(box.top_left);
        const ImVec2 to = position(box.bottom_right);
        paint_box(box, low, {low.x + side(to.x - from.x), low.y + side(to.y - from.y)}, canvas);
    }
    for (const figure::Text& text : drawing.texts) paint_text(text, snapped(text.at), line, canvas);
}

}  // namespace easel::studio
