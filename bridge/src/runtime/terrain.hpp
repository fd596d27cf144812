// Walking distance, and where depots would stand: comsat/maps/ground.py and bases.py.
#pragma once

#include <bitset>
#include <queue>

#include "runtime/model.hpp"

namespace comsat::detail::runtime {

constexpr int kTile = 32;

/// The cell of a place, which may lie off the grid.
template <class Value>
int cellAt(const Grid<Value>& grid, int pixels, Point place) {
    return std::clamp(place[1] / pixels, 0, grid.rows - 1) * grid.columns +
           std::clamp(place[0] / pixels, 0, grid.columns - 1);
}

inline bool bitAt(const Bytes& bits, int line_bytes, int x, int y) {
    const int at = y * line_bytes + x / 8;
    return (bits.at(static_cast<std::size_t>(at)) & (0x80 >> (x % 8))) != 0;
}

struct Base {
    Point centre;
    bool gas;
};

class Terrain {
public:
    Terrain(const Model& model, const GameMap& map)
        : walkable(map.height, map.width),
          levels(map.height, map.width),
          k_(model.constants("maps.bases")),
          free_(map.height, map.width) {
        for (int y = 0; y < map.height * 4; ++y) {
            for (int x = 0; x < map.width * 4; ++x)
                walkable(y / 4, x / 4) += bitAt(map.walkable, packedWidth(map.width * 4), x, y);
        }
        const double blocked = model.constants("maps.ground").real("BLOCKED_COST");
        require(blocked > 0, "a cost is negative");
        for (int at = 0; at < levels.cells.count(); ++at) {
            levels.cells[at] = map.ground_height.at(static_cast<std::size_t>(at)) / 2;
            free_.cells[at] = bitAt(map.buildable, packedWidth(map.width), at % map.width, at / map.width);
            costs_.push_back(walkable.cells[at] > 8 ? 1 : blocked);
        }
        const List<int> resource_types = k_.wholes("RESOURCES");
        for (const NeutralRow& it : map.neutrals) {
            for (const int edge : {it.x - kTile / 2, it.x + kTile / 2})
                costs_[cellAt(levels, kTile, {edge, it.y})] = blocked;
            if (resource_types.has(it.type) && it.amount >= k_.whole("LEAST_AMOUNT")) resources_.push_back(it);
        }
        sortBy(resources_, [](const NeutralRow& it) { return std::make_tuple(it.type, it.x, it.y); });
        for (const NeutralRow& resource : resources_) keepClearOf(resource);
    }

    int levelAt(Point place) const { return levels.cells[cellAt(levels, kTile, place)]; }

    /// Pixels to walk to each tile, by Dijkstra's method.
    Grid<float> distancesFrom(Point source) const {
        using Entry = std::pair<double, int>;
        List<double> best(costs_.count(), HUGE_VAL);
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
        queue.emplace(best[cellAt(levels, kTile, source)] = 0, cellAt(levels, kTile, source));
        Grid<float> distances(levels.rows, levels.columns);
        while (!queue.empty()) {
            const auto [pixels, tile] = queue.top();
            queue.pop();
            if (pixels > best[tile]) continue;
            distances.cells[tile] = single(pixels);
            const int row = tile / levels.columns;
            const int column = tile % levels.columns;
            for (int y = std::max(row - 1, 0); y <= std::min(row + 1, levels.rows - 1); ++y) {
                for (int x = std::max(column - 1, 0); x <= std::min(column + 1, levels.columns - 1); ++x) {
                    const int next = y * levels.columns + x;
                    const double step =
                        (costs_[tile] + costs_[next]) * (x != column && y != row ? std::sqrt(2.0) : 1) * kTile / 2;
                    if (pixels + step < best[next]) queue.emplace(best[next] = pixels + step, next);
                }
            }
        }
        return distances;
    }

    List<Base> bases() const {
        const List<Point> sites = depotSites();
        List<Base> found;
        for (const List<NeutralRow>& group : groups()) {
            if (group.count() < k_.whole("LEAST_RESOURCES")) continue;
            if (const auto site = bestSite(sites, group)) found.push_back({*site, !keep(group, isGeyser).empty()});
        }
        return found;
    }

    Grid<int> walkable;  ///< how many of each tile's 16 parts are
    Grid<int> levels;

private:
    static bool isGeyser(const NeutralRow& it) { return it.type == types::kGeyser; }

    void keepClearOf(const NeutralRow& resource) {
        const int clearance = k_.whole("CLEARANCE_TILES");
        const int width = isGeyser(resource) ? 4 : 2;
        const int left = whole(std::floor(1.0 * resource.x / kTile - width / 2.0));
        const int top = whole(std::floor(1.0 * resource.y / kTile - width / 4.0));
        for (int y = std::max(top - clearance, 0); y < std::min(top + width / 2 + clearance, free_.rows); ++y) {
            for (int x = std::max(left - clearance, 0); x < std::min(left + width + clearance, free_.columns); ++x)
                free_(y, x) = 0;
        }
    }

    List<Point> depotSites() const {
        constexpr int kWidth = 4;
        constexpr int kHeight = 3;
        List<Point> sites;
        for (int top = 0; top + kHeight <= free_.rows; ++top) {
            for (int x = 0, run = 0; x < free_.columns; ++x) {
                run = free_(top, x) + free_(top + 1, x) + free_(top + 2, x) == kHeight ? run + 1 : 0;
                if (run >= kWidth) sites.push_back({(x + 1 - kWidth / 2) * kTile, top * kTile + kHeight * kTile / 2});
            }
        }
        return sites;
    }

    /// Resources that lie close belong together, and each geyser with its nearest mineral patch.
    List<List<NeutralRow>> groups() const {
        const int count = resources_.count();
        const double close = k_.real("GROUP_PIXELS");
        List<int> leader = upTo(count);
        const auto join = [&](int one, int other) {
            const int kept = std::min(leader[one], leader[other]);
            const int dropped = std::max(leader[one], leader[other]);
            if (kept != dropped) std::replace(leader.begin(), leader.end(), dropped, kept);
        };
        for (int one = 0; one < count; ++one) {
            std::pair<double, int> nearest{HUGE_VAL, one};
            for (int other = 0; other < count; ++other) {
                const double gap =
                    length(resources_[one].x - resources_[other].x, resources_[one].y - resources_[other].y);
                if (gap <= close) join(one, other);
                if (!isGeyser(resources_[other])) nearest = std::min(nearest, {gap, other});
            }
            if (nearest.first <= k_.real("GEYSER_PIXELS")) join(one, nearest.second);
        }
        List<List<NeutralRow>> found(count);
        for (int at = 0; at < count; ++at) found[leader[at]].push_back(resources_[at]);
        return keep(found, [](const List<NeutralRow>& group) { return !group.empty(); });
    }

    std::optional<Point> bestSite(const List<Point>& sites, const List<NeutralRow>& group) const {
        const double reach = k_.real("SEARCH_TILES") * kTile;
        double x = 0;
        double y = 0;
        std::bitset<128> group_levels;
        for (const NeutralRow& it : group) {
            x += it.x;
            y += it.y;
            group_levels.set(static_cast<std::size_t>(levelAt({it.x, it.y})));
        }
        const auto near_by = keep(
            sites, [&](Point at) { return length(at[0] - x / group.count(), at[1] - y / group.count()) <= reach; });
        const Point* best = leastBy(near_by, [&](Point site) {
            double total = 0;
            for (const NeutralRow& it : group) total += apart(site, {it.x, it.y});
            // A site behind the minerals may be nearer to them, but up a cliff.
            return std::make_pair(!group_levels.test(static_cast<std::size_t>(levelAt(site))), rounded(total, 1e6));
        });
        return best != nullptr ? std::optional<Point>(*best) : std::nullopt;
    }

    Part k_;
    Grid<int> free_;  ///< buildable, and clear of resources
    List<double> costs_;
    List<NeutralRow> resources_;
};

}  // namespace comsat::detail::runtime
