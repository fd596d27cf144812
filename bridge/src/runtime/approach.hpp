// Where the armies are and which way they go: comsat/features/approach.py, which says what each feature means.
#pragma once

#include "runtime/scouting.hpp"

namespace comsat::detail::runtime {

/// An attack is under way if the pressure is at least this.
inline double attackThreshold(const Model& model, double frame) {
    const Part k = model.constants("game.pressure");
    return std::max(k.real("LEAST_ATTACK_VALUE"), frame / k.real("FRAMES_PER_ATTACK_VALUE"));
}

class Approach {
public:
    explicit Approach(const Rules& rules) : rules_(rules) {}

    void update(int frame, const Scouting& scouting, const UnitCounts& own) {
        theirs_ = sumUp(scouting, scouting.counts.units, their_units_, frame, false);
        ours_ = sumUp(scouting, own.units, our_units_, frame, true);
        their_units_ = scouting.counts.units;
        our_units_ = own.units;
        moving_ = 0.5 * moving_ + theirs_[kMoved];
        own_moving_ = 0.5 * own_moving_ + ours_[kMoved];
        const double pressure = theirs_[kRing];
        pressure_lately_ += 0.15 * (std::min(pressure, 3.0) - pressure_lately_);
        peak_ = std::max(peak_, pressure);
        attacked_reports_ += pressure >= 1;
        if (pressure >= 1) last_attack_ = frame;
        if (pressure >= 0.2) last_raid_ = frame;
    }

    void write(State& state) const {
        state.set("pressure", theirs_[kInBase]);
        state.set("army_within.1400", theirs_[kRing]);
        state.set("army_within.1900", theirs_[kRing + 1]);
        state.set("army_within.2500", theirs_[kRing + 2]);
        state.set("army_within.3200", theirs_[kRing + 3]);
        state.set("army_advanced", theirs_[kAdvanced]);
        state.set("army_at_home", theirs_[kAtHome]);
        state.set("army_closing", moving_);
        state.set("army_in_reach", theirs_[kReaching]);
        state.set("army_fighting", theirs_[kInFight]);
        state.set("army_flying", theirs_[kFlying]);
        state.set("pressure_lately", pressure_lately_);
        state.set("peak_pressure", peak_);
        state.set("attacked_reports", attacked_reports_);
        state.set("last_attack", last_attack_);
        state.set("last_raid", last_raid_);
        state.set("own_army_at_home", ours_[kInBase]);
        state.set("own_army_advanced", ours_[kAdvanced]);
        state.set("own_army_attacking", ours_[kAtHome]);
        state.set("own_army_closing", own_moving_);
        state.set("own_army_fighting", ours_[kInFight]);
    }

private:
    enum Sum { kInBase, kAdvanced, kAtHome, kMoved, kReaching, kInFight, kFlying, kRing };

    /// `before` has the units of the last report.
    List<double> sumUp(const Scouting& scouting, const List<UnitRow>& units, const List<UnitRow>& before, int now,
                       bool own) const {
        const Start* ours = scouting.home.own;
        const Start* theirs = scouting.home.start();
        const Point their_home = theirs != nullptr ? theirs->centre : Point{-home_pixels_, -home_pixels_};
        const double way = std::max(scouting.rushDistance(), 1.0);
        List<double> sums(kRing + rings_.count());
        auto was = before.begin();
        for (const UnitRow& unit : units) {
            const double value = values_[unit.type];
            if (value == 0 || !has(unit, kCompleted)) continue;
            const int unseen = own || has(unit, kSeen) ? 0 : now - unit.frame;
            const double lately = unseen == 0 ? value : whole(value * 16 * std::exp(-unseen / fading_frames_)) / 16.0;
            const double away = apart(placeOf(unit), scouting.counts.home);
            double walk = ours != nullptr ? ours->walk(placeOf(unit)) : 0;
            if (rules_.flies[unit.type] != 0 || walk > 2 * away) walk = away;
            const double share = whole(std::min(64 * walk / way, 64.0)) / 64.0;
            sums[kInBase] += value * (away <= pressure_pixels_);
            sums[kAdvanced] += lately * (own ? share : 1 - share);
            sums[kAtHome] += lately * (apart(placeOf(unit), their_home) <= home_pixels_);
            sums[kReaching] += lately * (walk - pressure_pixels_ <= speeds_[unit.type] * 360);
            sums[kInFight] += value * (unseen == 0 && has(unit, kFighting));
            sums[kFlying] += lately * rules_.flies[unit.type];
            for (int ring = 0; ring < rings_.count(); ++ring) sums[kRing + ring] += lately * (away <= rings_[ring]);
            was = std::find_if(was, before.end(), [&](const UnitRow& it) { return it.unit >= unit.unit; });
            if (was != before.end() && was->unit == unit.unit &&
                (own || has(*was, kSeen) || now - was->frame <= fading_frames_)) {
                sums[kMoved] += value * whole(apart(placeOf(*was), scouting.counts.home) - away) / 1024;
            }
        }
        const double threshold = attackThreshold(rules_.model, now);
        for (double& sum : sums) sum /= threshold;
        return sums;
    }

    const Rules& rules_;
    Part k_ = rules_.model.constants("features.approach");
    List<double> values_ = k_.reals("PRESSURE_VALUE");
    List<double> speeds_ = k_.reals("SPEED");
    List<double> rings_ = k_.reals("RINGS");
    int home_pixels_ = k_.whole("HOME_PIXELS");
    double pressure_pixels_ = k_.real("PRESSURE_PIXELS");
    double fading_frames_ = k_.real("FADING_FRAMES");
    List<UnitRow> their_units_;
    List<UnitRow> our_units_;
    List<double> theirs_;
    List<double> ours_;
    double moving_ = 0;
    double own_moving_ = 0;
    double pressure_lately_ = 0;
    double peak_ = 0;
    int attacked_reports_ = 0;
    int last_attack_ = 0;
    int last_raid_ = 0;
};

}  // namespace comsat::detail::runtime
