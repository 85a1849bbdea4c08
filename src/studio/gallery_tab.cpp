#include "studio/gallery_tab.h"

#include <cstring>

#include "easel/io.h"

namespace easel::studio {

void GalleryTab::load() {
    for (engine::GalleryItem& item : engine::gallery()) {
        Card& card = cards_.emplace_back(Card{std::move(item)});
        if (!std::filesystem::exists(card.item.thumbnail)) continue;
        const HostArray pixels = read_array(card.item.thumbnail).array;
        const gl::Buffer staging(pixels.bytes().size(), gl::Buffer::Memory::host);
        std::memcpy(staging.host_bytes().data(), pixels.bytes().data(), pixels.bytes().size());
        card.thumbnail.emplace(pixels.extent()).unpack(staging);
    }
}

void GalleryTab::draw(const Ui& ui) {
    if (cards_.empty()) load();
    paragraph("Pick a demo. The plugin that you leave is paused, and Back returns to it.");
    const int columns = std::max(2, static_cast<int>(ImGui::GetContentRegionAvail().x / (9 * ImGui::GetFontSize())));
    const float width = std::max(1.0f, share_of_row(columns));
    const float rounding = ImGui::GetStyle().FrameRounding;
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (const Card& card : cards_) {
        if ((&card - cards_.data()) % columns != 0) ImGui::SameLine();
        const ImVec2 low = ImGui::GetCursorScreenPos();
        const ImVec2 high{low.x + width, low.y + width * 9 / 16};
        if (ImGui::InvisibleButton(card.item.name.c_str(), {width, high.y - low.y + ImGui::GetFontSize() * 1.4f}))
            ui.requests.open = card.item.name;
        ui.map.note("open " + card.item.name);
        hint(card.item.description.c_str());

        canvas.AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_FrameBg), rounding);
        // ImTextureID is a pointer in older releases and an integer in newer ones, so only this cast suits both.
        if (card.thumbnail)
            canvas.AddImageRounded((ImTextureID)(std::intptr_t)card.thumbnail->name(), low, high, {0, 0}, {1, 1},
                                   IM_COL32_WHITE, rounding);
        const bool is_open = card.item.file == ui.session.status().file;
        if (is_open || ImGui::IsItemHovered())
            canvas.AddRect(low, high, is_open ? accent_color : dim_color, rounding, 0, rounding / 2);
        const ImVec4 clip{low.x, high.y, high.x, high.y + ImGui::GetFontSize() * 2};
        canvas.AddText(nullptr, 0, {low.x, high.y + ImGui::GetFontSize() * 0.2f},
                       is_open ? accent_color : ImGui::GetColorU32(ImGuiCol_Text), card.item.title.c_str(), nullptr, 0,
                       &clip);
    }
}

}  // namespace easel::studio
