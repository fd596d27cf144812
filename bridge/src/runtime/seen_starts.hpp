// What scouting has shown, as the table that facts are judged on: comsat/features/seen_starts.py.
#pragma once

#include <set>

#include "runtime/scouting.hpp"
#include "runtime/verdicts.hpp"

namespace comsat::detail::runtime {

class SeenStarts {
public:
    SeenStarts(const Rules& rules, const std::optional<Point>& own_start)
        : rules_(rules), us_(own_start ? List<Point>{*own_start} : List<Point>{}) {}

    void update(int frame, const std::vector<UnitRow>& sightings, const Scouting& scouting) {
        if (!scouting.times || frame > rules_.fact_frames) return;
        for (const UnitRow& row : sightings) {
            if (counted_[row.type] != 0 && has(row, kSeen)) seeUnit(row, scouting.home);
        }
        List<Point> homes;
        for (const Start* start : scouting.home.candidates()) homes.push_back(start->centre);
        const auto now = std::make_tuple(scouting.times->revision, units_.count(), homes);
        if (now == known_) return;
        known_ = now;
        revision = frame + 1;
        table = units_;
        for (int node = 0; node < scouting.times->tree.names.count(); ++node) addDated(*scouting.times, node, homes);
        table = keep(std::move(table), [&](const Started& it) { return it.after <= rules_.fact_frames; });
    }

    List<Started> table;
    int revision = 0;  ///< by the frame, so that a copy that goes ahead never has that of another table

private:
    /// Each unit that is new was started a build time before. The first of a type is dated better elsewhere.
    void seeUnit(const UnitRow& row, const EnemyHome& home) {
        const int type = rules_.canonical[row.type];
        if (gas_.has(type)) {
            if (home.isOurs(placeOf(row)) && met_.insert({row.unit, type}).second)
                units_.push_back({type, false, 0, row.frame, {}, distanceOf(placeOf(row), us_)});
            return;
        }
        if (!has(row, kCompleted)) return;
        const int had = rules_.first_units[type];
        if (met_.insert({row.unit, type}).second && within(++copies_[type], std::max(had, 1) + 1, had + most_copies_)) {
            units_.push_back({type, false, 0, std::max(row.frame - rules_.frames[type], 1)});
        }
        if (!us_.empty() && apart(placeOf(row), us_[0]) <= visit_pixels_ && met_.insert({row.unit, -1}).second &&
            ++visits_[type] <= most_copies_) {
            units_.push_back({type, true, 0, row.frame});
        }
    }

    /// Each such building that was seen, and the first that must have been, which has no place.
    void addDated(const StartTimes& times, int node, const List<Point>& homes) {
        const int by = times.by[node];
        const int item = times.tree.codes[node];
        if (by == 0) return;
        const bool is_type = item < kTypeIds;
        const List<Clue> none;
        const List<Clue>& seen = is_type ? times.clues[item] : none;
        const Clue* first = leastBy(seen, [](const Clue& it) { return std::make_pair(it.by, it.after); });
        if (first == nullptr || first->after > by) {
            first = nullptr;
            if (!is_type || rules_.first_units[item] == 0 || rules_.is_building[item] != 0)
                table.push_back({item, false, times.tree.soonest[node], by});
        }
        for (const Clue& clue : seen) {
            const Point place = clue.placed ? clue.place : Point{-1, -1};
            table.push_back({item, false, clue.after, &clue == first ? by : clue.by, distanceOf(place, homes),
                             distanceOf(place, us_)});
        }
    }

    const Rules& rules_;
    List<Point> us_;
    Part k_ = rules_.model.constants("features.seen_starts");
    List<int> counted_ = k_.wholes("COUNTED");
    List<int> gas_ = k_.wholes("GAS");
    int most_copies_ = k_.whole("MOST_COPIES");
    double visit_pixels_ = k_.real("VISIT_PIXELS");
    List<Started> units_;
    std::set<std::pair<int, int>> met_;  ///< a unit and its type, or -1 for its visit
    List<int> copies_ = List<int>(kTypeIds);
    List<int> visits_ = copies_;
    std::tuple<int, int, List<Point>> known_;
};

}  // namespace comsat::detail::runtime
