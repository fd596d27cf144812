// What has been seen of a rush: comsat/features/intrusion.py, which says what each feature means.
#pragma once

#include "runtime/approach.hpp"

namespace comsat::detail::runtime {

class Intrusion {
public:
    explicit Intrusion(const Rules& rules) : rules_(rules) {
        for (const std::string& name : rush_.lines("DEFENCE_NAMES")) defence_types_.push_back(rules.name.find(name));
    }

    void update(int frame, const Scouting& scouting) {
        army = due = workers = defences = forward = 0;
        for (const UnitRow& unit : scouting.counts.units) count(frame, unit, scouting);
        if (due > 0) first_due = first_due > 0 ? std::min(first_due, due) : due;
        if (defences > 0 || workers >= rush_.whole("RUSHING_WORKERS") || army >= attackThreshold(rules_.model, frame)) {
            if (first == 0) first = frame;
            last = frame;
        }
    }

    void write(State& state) const {
        state.set("army_due", due);
        state.set("first_army_due", first_due);
        state.set("army_near", army);
        state.set("workers_near", workers);
        state.set("defences_near", defences);
        state.set("forward_buildings", forward);
        state.set("first_intrusion", first);
        state.set("last_intrusion", last);
    }

    // The states of an export of version 1 have no place for these.
    int due = 0;
    int first_due = 0;
    double army = 0;
    int workers = 0;
    int defences = 0;
    int forward = 0;
    int first = 0;
    int last = 0;

private:
    void count(int now, const UnitRow& unit, const Scouting& scouting) {
        const bool is_near = apart(placeOf(unit), scouting.counts.home) <= near_pixels_;
        const double walk = scouting.home.own != nullptr ? scouting.home.own->walk(placeOf(unit)) : 0;
        defences += is_near && defence_types_.has(unit.type);
        forward += rules_.is_building[unit.type] != 0 && (is_near || walk <= forward_pixels_);
        if (!has(unit, kCompleted)) return;
        const int last_seen = has(unit, kSeen) ? now : unit.frame;
        if (is_near && now - last_seen <= kReportFrames) {
            army += values_[unit.type];
            workers += rules_.is_worker[unit.type];
        }
        if (values_[unit.type] == 0) return;
        const double way = is_near ? 0 : clip(walk, near_pixels_, longest_walk_) - near_pixels_;
        const int arrival = last_seen + whole(way / speeds_[unit.type]);
        if (due == 0 || arrival < due) due = arrival;
    }

    const Rules& rules_;
    Part rush_ = rules_.model.constants("game.rush");
    Part approach_ = rules_.model.constants("features.approach");
    Part k_ = rules_.model.constants("features.intrusion");
    List<double> values_ = approach_.reals("PRESSURE_VALUE");
    List<double> speeds_ = approach_.reals("SPEED");
    double near_pixels_ = approach_.real("PRESSURE_PIXELS");
    double forward_pixels_ = k_.real("FORWARD_PIXELS");
    double longest_walk_ = k_.real("LONGEST_WALK");
    List<int> defence_types_;
};

}  // namespace comsat::detail::runtime
