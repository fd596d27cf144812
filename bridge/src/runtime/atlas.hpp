// Each start's main and natural, and when each place was looked at: comsat/maps/atlas.py and looks.py.
#pragma once

#include <map>

#include "runtime/terrain.hpp"

namespace comsat::detail::runtime {

constexpr int kCell = kCellTiles * kTile;  // of vision

struct Start {
    double walk(Point place) const { return distances.cells[cellAt(distances, kTile, place)]; }

    Point centre{};
    bool playable = false;
    std::optional<Point> natural;
    Grid<float> distances;
    List<int> main_cells;
    double home_radius = 0;
};

using Starts = List<const Start*>;

class Atlas {
public:
    Atlas(const Model& model, const GameMap& map)
        : middle{map.width * kTile / 2, map.height * kTile / 2},
          base_radius(model.constants("maps.atlas").real("BASE_RADIUS")),
          vision(map.height / kCellTiles, map.width / kCellTiles),
          vision_line_bytes(visionLineBytes(map)),
          open_cells((map.height + 1) / 2, (map.width + 1) / 2),
          k_(model.constants("maps.atlas")) {
        const Terrain terrain(model, map);
        bases = terrain.bases();
        List<Point> centres;
        for (const Point& centre : map.start_locations) {
            if (!centres.has(centre)) centres.push_back(centre);
        }
        findMains(centres);
        for (const Point& centre : centres) starts.push_back(makeStart(terrain, centre));
        for (int at = 0; at < terrain.walkable.cells.count(); ++at) {
            if (terrain.walkable.cells[at] > 0) open_cells(at / map.width / 2, at % map.width / 2) = 1;
        }
    }

    const Start* startAt(const std::optional<Point>& place) const {
        if (!place) return nullptr;
        const Point at = *place;
        const Start* nearest = leastBy(starts, [&](const Start& start) { return apart(start.centre, at); });
        return nearest != nullptr && apart(nearest->centre, at) <= base_radius ? nearest : nullptr;
    }

    Point middle;
    double base_radius;
    Grid<int> vision;  ///< zeros, one for each cell
    int vision_line_bytes;
    Grid<char> open_cells;  ///< of 2 by 2 tiles
    List<Base> bases;
    List<Start> starts;

private:
    void findMains(const List<Point>& centres) {
        List<std::tuple<double, Point, Point>> claims;
        for (const Base& base : bases) {
            const Point* start = leastBy(centres, [&](Point it) { return std::make_pair(apart(it, base.centre), it); });
            if (start != nullptr && apart(*start, base.centre) <= base_radius)
                claims.emplace_back(apart(*start, base.centre), *start, base.centre);
        }
        std::sort(claims.begin(), claims.end());
        for (const auto& [gap, start, base] : claims) {
            const double usual = std::get<0>(claims[std::min(claims.count() - 1, 1)]);
            if (gap <= usual + k_.real("START_SLACK_PIXELS")) mains_.emplace(start, base);
        }
    }

    bool isMain(const Base& base) const {
        return std::any_of(mains_.begin(), mains_.end(), [&](const auto& main) { return main.second == base.centre; });
    }

    Start makeStart(const Terrain& terrain, Point centre) const {
        Start start{centre, mains_.count(centre) > 0 || mains_.size() < 2, {}, terrain.distancesFrom(centre), {}, 0};
        const auto others = keep(bases, [&](const Base& base) { return apart(base.centre, centre) > base_radius; });
        double to_natural = 1.5 * k_.real("USUAL_NATURAL_PIXELS");
        if (!keep(others, [&](const Base& base) { return !isMain(base); }).empty()) {
            const Point natural =
                leastBy(others, [&](const Base& base) {
                    return start.walk(base.centre) + k_.real("DETOUR_PIXELS") * (!base.gas + isMain(base));
                })->centre;
            start.natural = natural;
            to_natural = std::min(to_natural, start.walk(natural));
        }
        start.home_radius = to_natural + k_.real("FRONT_PIXELS");
        const double radius = k_.real("MAIN_RADIUS");
        for (int cell = 0; cell < vision.cells.count(); ++cell) {
            const Point watched{cell % vision.columns * kCell + kCell / 2, cell / vision.columns * kCell + kCell / 2};
            const bool inside = start.walk(watched) <= radius && terrain.levelAt(watched) == terrain.levelAt(centre);
            if (inside || cell == cellAt(vision, kCell, centre)) start.main_cells.push_back(cell);
        }
        return start;
    }

    Part k_;
    std::map<Point, Point> mains_;  ///< the base of each start that is a player's
};

/// The last frame at which each cell was in sight, or 0.
class Looks {
public:
    explicit Looks(const Atlas& atlas) : frames_(atlas.vision), line_bytes_(atlas.vision_line_bytes) {}

    void update(const VisionRow& row) {
        const std::uint8_t* byte = row.cells.data();
        for (int line = 0; line < frames_.rows; ++line) {
            int* cells = frames_.row(line, 0);
            for (int first = 0; first < line_bytes_ * 8; first += 8, ++byte) {
                for (int bit = 0; *byte != 0 && bit < std::min(8, frames_.columns - first); ++bit) {
                    cells[first + bit] = (*byte & (0x80 >> bit)) != 0 ? row.frame : cells[first + bit];
                }
            }
        }
    }

    int at(Point place) const { return frames_.cells[cellAt(frames_, kCell, place)]; }

    int ofCell(int cell) const { return frames_.cells[cell]; }

    /// The frame since which all four watched tiles around a place were seen, and so surely the place itself.
    int allAround(Point place) const {
        const int left = place[0] - (kCell + kTile) / 2;
        const int top = place[1] - (kCell + kTile) / 2;
        return std::min(
            {at({left, top}), at({left + kCell, top}), at({left, top + kCell}), at({left + kCell, top + kCell})});
    }

    /// The last look at each cell of a main, oldest first.
    List<int> ofMain(const Start& start) const {
        List<int> looks = start.main_cells;
        for (int& cell : looks) cell = frames_.cells[cell];
        std::sort(looks.begin(), looks.end());
        return looks;
    }

    double shareSince(int frame) const {
        int seen = 0;
        for (const int look : frames_.cells) seen += look > std::max(frame, 0);
        return 1.0 * seen / frames_.cells.count();
    }

private:
    Grid<int> frames_;
    int line_bytes_;
};

}  // namespace comsat::detail::runtime
