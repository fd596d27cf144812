// Which rows are telling enough for a report of their own: comsat/features/lookout.py.
#pragma once

#include <set>

#include "runtime/approach.hpp"

namespace comsat::detail::runtime {

class Lookout {
public:
    Lookout(const Rules& rules, const Atlas& atlas, int player, const std::optional<Point>& home)
        : rules_(rules), atlas_(atlas), player_(player), home_(home) {
        for (const Start& start : atlas.starts) {
            if (!start.playable || &start == atlas.startAt(home)) continue;
            places_.push_back({{cellAt(atlas.vision, kCell, start.centre)}});
            if (start.natural) places_.push_back({{cellAt(atlas.vision, kCell, *start.natural)}});
            places_.push_back({start.main_cells});
        }
    }

    /// Takes in later rows, and adds the next 24th frame from each telling one to `frames`.
    void update(const Rows& rows, std::set<int>& frames) {
        const auto tell = [&](int frame) {
            frames.insert((frame + kSightingFrames - 1) / kSightingFrames * kSightingFrames);
        };
        for (const UnitRow& row : rows.sightings) {
            if (row.player != player_ && (row.flags & (kSeen | kGone)) == kSeen && see(row)) tell(row.frame);
        }
        for (const VisionRow& row : rows.vision) {
            if (row.player != player_ || row.frame > rules_.fact_frames) continue;
            for (Place& place : places_) {
                if (isSearched(place, row)) tell(row.frame);
            }
        }
    }

private:
    /// The units of one sort that have been seen near our start.
    struct Visit {
        std::optional<int> last_frame;
        std::set<int> units;
        double worth = 0;
        double next_level = 0;
    };

    struct Place {
        List<int> cells;
        int from_frame = 0;
        std::set<int> seen{};
    };

    bool see(const UnitRow& row) {
        const bool is_new = std::exchange(types_[row.type], 1) == 0;
        if (!has(row, kCompleted) || !home_ || apart(placeOf(row), *home_) > near_pixels_) return is_new;
        if (values_[row.type] != 0)
            return grows(army_, row, values_[row.type], attackThreshold(rules_.model, row.frame)) || is_new;
        return (rules_.is_worker[row.type] != 0 && grows(workers_, row, 1, rushing_workers_)) || is_new;
    }

    /// Whether this unit is the first, or brings their worth to `enough`, or to twice, or four times that.
    bool grows(Visit& visit, const UnitRow& row, double worth, double enough) const {
        const bool is_first = !visit.last_frame || row.frame - *visit.last_frame > visit_frames_;
        if (is_first) visit = {{}, {}, 0, std::max(enough, 1.0)};
        visit.last_frame = row.frame;
        if (visit.units.insert(row.unit).second) visit.worth += worth;
        const bool has_grown = visit.worth >= visit.next_level;
        while (visit.worth >= visit.next_level) visit.next_level *= 2;
        return is_first || has_grown;
    }

    bool isSearched(Place& place, const VisionRow& row) const {
        if (row.frame < place.from_frame) return false;
        for (const int cell : place.cells) {
            const int column = cell % atlas_.vision.columns;
            const int byte = cell / atlas_.vision.columns * atlas_.vision_line_bytes + column / 8;
            if ((row.cells.at(static_cast<std::size_t>(byte)) & (0x80 >> column % 8)) != 0) place.seen.insert(cell);
        }
        if (static_cast<double>(place.seen.size()) < searched_share_ * place.cells.count()) return false;
        place.from_frame = row.frame + look_again_frames_;
        place.seen.clear();
        return true;
    }

    const Rules& rules_;
    const Atlas& atlas_;
    int player_;
    std::optional<Point> home_;
    Part k_ = rules_.model.constants("features.lookout");
    int visit_frames_ = k_.whole("VISIT_FRAMES");
    int look_again_frames_ = k_.whole("LOOK_AGAIN_FRAMES");
    double searched_share_ = k_.real("SEARCHED_SHARE");
    List<double> values_ = rules_.model.constants("features.approach").reals("PRESSURE_VALUE");
    double near_pixels_ = rules_.model.constants("features.approach").real("PRESSURE_PIXELS");
    double rushing_workers_ = rules_.model.constants("game.rush").real("RUSHING_WORKERS");
    List<int> types_ = List<int>(kTypeIds);  ///< 1 for those that were seen
    Visit army_;
    Visit workers_;
    List<Place> places_;
};

}  // namespace comsat::detail::runtime
