// What a player has and has lost: comsat/features/unit_counts.py and losses.py.
#pragma once

#include "runtime/atlas.hpp"
#include "runtime/rules.hpp"

namespace comsat::detail::runtime {

struct Totals {
    double workers = 0;
    double army_value = 0;
    double building_value = 0;
    double bases = 0;
    double cells = 0;
    double idle_production = 0;
    double queued = 0;
    double army_pixels = 0;
    double army_frames_unseen = 0;
    double fresh_army_value = 0;
    double intruding_value = 0;
    double intruding_workers = 0;
    double worker_frames_unseen = 0;
};

/// `home` is the advised player's start, whoever's units these are.
class UnitCounts {
public:
    UnitCounts(const Rules& rules, const Atlas& atlas, const std::optional<Point>& start)
        : home(start.value_or(atlas.middle)), held(atlas.bases.count()), rules_(rules), atlas_(atlas) {}

    void update(int frame, const std::vector<UnitRow>& rows) {
        for (const UnitRow& row : rows) merge(row);
        totals = {};
        for (List<int>* counts : {&alive, &in_sight, &fresh, &held}) std::fill(counts->begin(), counts->end(), 0);
        free_cells_ = atlas_.open_cells;
        List<Point> depots;
        for (const UnitRow& unit : units) {
            count(frame, unit);
            if (rules_.is_depot[unit.type] != 0) depots.push_back(placeOf(unit));
        }
        // A depot counts as a base unless one that comes before it, from left to right, stands beside it.
        std::sort(depots.begin(), depots.end());
        for (auto depot = depots.begin(); depot != depots.end(); ++depot) {
            totals.bases += std::none_of(depots.begin(), depot,
                                         [&](Point other) { return apart(other, *depot) <= atlas_.base_radius; });
            for (int site = 0; site < held.count(); ++site)
                held[site] |= apart(*depot, atlas_.bases[site].centre) <= on_site_pixels_;
        }
        young_bases = 0;
        for (int site = 0; site < held.count(); ++site) {
            reports_held_[site] += held[site];
            young_bases += held[site] * std::max(1 - reports_held_[site] * kReportFrames / mined_out_frames_, 0.0);
        }
    }

    Point home;
    List<UnitRow> units;  ///< the latest row of each that is not known to be gone, by key
    List<int> alive = List<int>(kTypeIds);
    List<int> in_sight = alive;
    List<int> fresh = alive;
    List<int> held;  ///< by base
    Totals totals;
    double young_bases = 0;

private:
    void merge(const UnitRow& row) {
        const auto at =
            std::partition_point(units.begin(), units.end(), [&](const UnitRow& it) { return it.unit < row.unit; });
        const bool found = at != units.end() && at->unit == row.unit;
        if (has(row, kGone | kHallucination)) {
            if (found) units.erase(at);
        } else if (found) {
            *at = row;
        } else {
            units.insert(at, row);
            require(units.count() <= 20000, "a player has more than the limit of 20,000 units at once");
        }
    }

    void count(int frame, const UnitRow& unit) {
        const int type = rules_.canonical[unit.type];
        const double away = apart(placeOf(unit), home);
        const double value = army_values_[type];
        const int unseen = has(unit, kSeen) ? 0 : std::min(frame - unit.frame, stale_frames_);
        ++alive[type];
        in_sight[type] += has(unit, kSeen);
        fresh[type] += unseen < fresh_frames_;
        totals.workers += rules_.is_worker[type];
        totals.army_value += value;
        totals.building_value += building_values_[type];
        totals.idle_production += produces_[type] != 0 && (unit.flags & (kCompleted | kBusy | kLifted)) == kCompleted;
        totals.queued += std::max(unit.queue - 1, 0);
        totals.army_pixels += value * static_cast<int>(away);
        totals.army_frames_unseen += value * unseen;
        totals.worker_frames_unseen += rules_.is_worker[type] * unseen;
        totals.fresh_army_value += value * (unseen < fresh_frames_);
        if (has(unit, kSeen) && away <= intrusion_pixels_) {
            totals.intruding_value += value;
            totals.intruding_workers += rules_.is_worker[type];
        }
        if (!has(unit, kLoaded))
            totals.cells += std::exchange(free_cells_.cells[cellAt(free_cells_, 2 * kTile, placeOf(unit))], '\0');
    }

    const Rules& rules_;
    const Atlas& atlas_;
    Part k_ = rules_.model.constants("features.unit_counts");
    List<double> army_values_ = k_.reals("ARMY_VALUE");
    List<double> building_values_ = k_.reals("BUILDING_VALUE");
    List<int> produces_ = k_.wholes("PRODUCES");
    int fresh_frames_ = k_.whole("FRESH_FRAMES");
    int stale_frames_ = k_.whole("STALE_FRAMES");
    double intrusion_pixels_ = k_.real("INTRUSION_PIXELS");
    double on_site_pixels_ = k_.real("ON_SITE_PIXELS");
    double mined_out_frames_ = k_.real("MINED_OUT_FRAMES");
    List<int> reports_held_ = held;
    Grid<char> free_cells_;
};

class Losses {
public:
    explicit Losses(const Rules& rules) : rules_(rules) {}

    void update(const std::vector<UnitRow>& rows, int frames_passed) {
        value_lately *= std::pow(0.5, frames_passed / half_life_frames_);
        frames_since += frames_passed;
        for (const UnitRow& row : rows) {
            // What was cancelled is mostly refunded.
            if ((row.flags & (kGone | kHallucination | kCompleted)) != (kGone | kCompleted) ||
                row.type == types::kLarva)
                continue;
            const int product = used_up_by_[row.type];
            const auto is_product = [&](const UnitRow& it) {
                return it.type == product && std::abs(it.frame - row.frame) <= merge_frames_;
            };
            if (product >= 0 && std::any_of(rows.begin(), rows.end(), is_product)) continue;
            const int type = rules_.canonical[row.type];
            frames_since = 0;
            ++counts[type];
            value += rules_.value[type];
            value_lately += rules_.value[type];
            workers += rules_.is_worker[type];
            building_value += rules_.is_building[type] != 0 ? rules_.value[type] : 0;
        }
    }

    List<int> counts = List<int>(kTypeIds);
    double value = 0;
    double value_lately = 0;
    double workers = 0;
    double building_value = 0;
    int frames_since = 0;  ///< the last update that had one

private:
    const Rules& rules_;
    Part k_ = rules_.model.constants("features.losses");
    List<int> used_up_by_ = k_.wholes("USED_UP_BY");
    int merge_frames_ = k_.whole("MERGE_FRAMES");
    double half_life_frames_ = k_.real("HALF_LIFE_FRAMES");
};

}  // namespace comsat::detail::runtime
