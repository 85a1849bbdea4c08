#include "studio/widget_map.h"

#include <fmt/format.h>
#include <imgui.h>

#include <cstdlib>

#include "core/files.h"
#include "core/text.h"

namespace easel::studio {

WidgetMap::WidgetMap() {
    if (const char* file = std::getenv("EASEL_WIDGET_MAP")) file_ = file;
}

void WidgetMap::note(std::string_view name, std::string_view value) {
    if (file_.empty() || !ImGui::IsItemVisible()) return;
    add(name, ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), value);
}

void WidgetMap::note_picture(ImVec2 corner, ImVec2 size, const figure::Drawing& drawing) {
    if (file_.empty()) return;
    std::string texts;
    for (const figure::Text& text : drawing.texts) texts += text.text + "|";
    add("figure", corner, {corner.x + size.x, corner.y + size.y}, texts);
}

void WidgetMap::add(std::string_view name, ImVec2 low, ImVec2 high, std::string_view value) {
    lines_ += fmt::format("{}\t{:.0f}\t{:.0f}\t{:.0f}\t{:.0f}\t{}\n", name.substr(0, name.find("##")), low.x, low.y,
                          high.x, high.y, replace_all(value, "\n", " "));
}

void WidgetMap::end_frame() {
    if (file_.empty()) return;
    write_file(file_, fmt::format("{}frames drawn\t0\t0\t0\t0\t{}\n", lines_, ImGui::GetFrameCount()));
    lines_.clear();
}

}  // namespace easel::studio
