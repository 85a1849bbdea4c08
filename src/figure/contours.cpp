// Marching squares. Each cell joins the points where the level crosses its edges, with the higher values on one side,
// so that every edge leads to at most one other.
#include "figure/contours.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "figure/ticks.h"

namespace easel::figure {
namespace {

/// An edge's number is twice that of the value where it starts, plus one if it goes down from there.
using Links = std::map<std::size_t, std::size_t>;

void link_cell(std::span<const double> values, std::size_t columns, std::size_t cell, double level, Links& links) {
    // Both go clockwise from the top left, and edge k leads from corner k to the next.
    const std::array corners{values[cell], values[cell + 1], values[cell + columns + 1], values[cell + columns]};
    const std::array edges{2 * cell, 2 * (cell + 1) + 1, 2 * (cell + columns), 2 * cell + 1};
    const auto is_above = [&](int k) { return corners[k % 4] > level; };
    for (int k = 0; k < 4; ++k) {
        if (is_above(k) || !is_above(k + 1)) continue;
        const double centre = corners[0] / 4 + corners[1] / 4 + corners[2] / 4 + corners[3] / 4;
        if (!std::isfinite(centre)) return;
        // At a saddle, the centre decides whether the high corners or the low ones are cut off.
        const int turn = centre > level ? 3 : 1;
        int exit = k + turn;
        while (!is_above(exit) || is_above(exit + 1)) exit += turn;
        links[edges[k]] = edges[exit % 4];
    }
}

}  // namespace

std::vector<Line> trace_contour(std::span<const double> values, int columns, double level) {
    const auto width = static_cast<std::size_t>(columns);
    Links links;
    for (std::size_t row = 0; row + width < values.size(); row += width) {
        for (std::size_t cell = row; cell + 1 < row + width; ++cell) link_cell(values, width, cell, level, links);
    }
    const auto crossing = [&](std::size_t edge) {
        const std::size_t from = edge / 2;
        const std::size_t row = from / width;
        const bool goes_down = edge % 2 == 1;
        const double along = fraction_of(level, {values[from], values[from + (goes_down ? width : 1)]});
        return std::array{static_cast<double>(from % width) + (goes_down ? 0 : along),
                          static_cast<double>(row) + (goes_down ? along : 0)};
    };
    std::vector<Line> lines;
    const auto follow = [&](std::size_t edge) {
        Line& line = lines.emplace_back(Line{crossing(edge)});
        for (auto link = links.extract(edge); link; link = links.extract(link.mapped()))
            line.push_back(crossing(link.mapped()));
    };
    std::set<std::size_t> starts;
    for (const auto& [from, to] : links) starts.insert(starts.end(), from);
    for (const auto& [from, to] : links) starts.erase(to);
    std::ranges::for_each(starts, follow);
    while (!links.empty()) follow(links.begin()->first);
    return lines;
}

}  // namespace easel::figure
