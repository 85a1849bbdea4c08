#include "web/drawing_json.h"

#include <cmath>

namespace easel::web {
namespace {

using nlohmann::json;

json place_json(const figure::Place& place) {
    return {std::lround(1e4 * place.x), std::lround(1e4 * place.y), std::lround(100 * place.right),
            std::lround(100 * place.down)};
}

}  // namespace

json drawing_json(const figure::Drawing& drawing) {
    json strokes = json::array();
    for (const figure::Stroke& stroke : drawing.strokes) {
        std::vector<long> points;
        for (const auto& [x, y] : stroke.points)
            points.insert(points.end(), {std::lround(1e4 * x), std::lround(1e4 * y)});
        strokes.push_back({{"points", points}, {"color", stroke.color}, {"width", stroke.width}});
    }
    json boxes = json::array();
    for (const figure::Box& box : drawing.boxes)
        boxes.push_back(
            {{"corners", {place_json(box.top_left), place_json(box.bottom_right)}}, {"colors", box.colors}});
    json texts = json::array();
    for (const figure::Text& text : drawing.texts) {
        texts.push_back({{"text", text.text},
                         {"at", place_json(text.at)},
                         {"anchor", text.anchor},
                         {"color", text.color},
                         {"up", text.reads_up}});
    }
    return {{"strokes", std::move(strokes)}, {"boxes", std::move(boxes)}, {"texts", std::move(texts)}};
}

json margins_json(const figure::Margins& margins) { return {margins.left, margins.top, margins.right, margins.bottom}; }

json charts_json(const std::vector<source::Series>& all) {
    json charts = json::array();
    for (const source::Series& series : all) {
        const control::Chart chart = control::chart_of(series);
        charts.push_back({{"label", series.label},
                          {"latest", chart.latest},
                          {"caption", chart.caption},
                          {"margins", margins_json(control::chart_margins)},
                          {"drawing", drawing_json(chart.drawing)}});
    }
    return charts;
}

}  // namespace easel::web
