// What has been made out of the enemy: comsat/features/clues.py, and scouting.py, which says what each feature means.
#pragma once

#include "runtime/home.hpp"
#include "runtime/start_times.hpp"
#include "runtime/state.hpp"
#include "runtime/unit_counts.hpp"

namespace comsat::detail::runtime {

class Scouting {
public:
    Scouting(const Rules& rules, const Atlas& atlas, const Setup& setup, const PlayerInfo& own, const PlayerInfo& enemy)
        : home(rules.model, atlas, setup),
          looks(atlas),
          counts(rules, atlas, own.start),
          rules_(rules),
          atlas_(atlas),
          knows_own_start_(own.start.has_value()) {
        if (enemy.race != "Unknown") times.emplace(rules_, enemy.race);
    }

    void update(int frame, const Rows& rows) {
        counts.update(frame, rows.sightings);
        losses_.update(rows.sightings, frame - std::exchange(frame_, frame));
        see(rows.sightings);
        for (const ResearchRow& row : rows.research) {
            if (row.state != ResearchState::Revealed || !times) continue;
            upgrades_[row.id] = row.level;
            const int node =
                row.kind > ResearchKind::Upgrade ? -1 : times->tree.of_research(static_cast<int>(row.kind), row.id);
            if (node >= 0) times->seeFinished(node, row.frame);
        }
        if (frame <= k_.whole("WORKER_RUSH_FRAMES") && worker_rush_ == 0 && knows_own_start_) {
            const double pixels = k_.real("VISIT_PIXELS");
            const auto rushes = [&](const UnitRow& it) {
                return rules_.is_worker[it.type] != 0 && apart(placeOf(it), counts.home) <= pixels;
            };
            if (std::count_if(counts.units.begin(), counts.units.end(), rushes) >= k_.whole("RUSHING_WORKERS"))
                worker_rush_ = frame;
        }
        for (const VisionRow& row : rows.vision) looks.update(row);
        if (!first_center_ && frame <= rules_.opening_frames) checkFirstCenter();
        home.ruleOut(looks);
    }

    double rushDistance() const {
        const Starts starts = home.own != nullptr ? home.candidates() : Starts{};
        double total = 0;
        for (const Start* start : starts) total += start->walk(home.own->centre);
        return total / std::max(starts.count(), 1);
    }

    void write(State& state) const {
        const Totals& totals = counts.totals;
        state.set("scouted", scouted_);
        state.set("seen_workers", totals.workers);
        state.set("seen_bases", totals.bases);
        state.set("seen_army_value", totals.army_value);
        state.set("seen_building_value", totals.building_value);
        state.set("seen_upgrades", std::accumulate(upgrades_.begin(), upgrades_.end(), 0));
        state.set("killed", losses_.value);
        state.set("killed_lately", losses_.value_lately);
        state.set("killed_workers", losses_.workers);
        state.set("killed_buildings", losses_.building_value);
        state.set("frames_since_kill", losses_.frames_since);
        state.set("fresh_army_value", totals.fresh_army_value);
        state.set("army_staleness", totals.army_value > 0 ? totals.army_frames_unseen / totals.army_value
                                                          : std::min(frame_, k_.whole("STALE_FRAMES")));
        state.set("faded_army_value", totals.army_value - totals.army_frames_unseen / k_.real("STALE_FRAMES"));
        state.set("faded_workers", totals.workers - totals.worker_frames_unseen / k_.real("STALE_FRAMES"));
        state.set("intruders", totals.intruding_value);
        state.set("intruding_workers", totals.intruding_workers);
        state.set("worker_rush", worker_rush_);
        state.set("natural_taken", natural_taken_);
        state.set("proxy_production", proxy_production_);
        state.set("proxy_cannons", proxy_cannons_);
        state.set("proxy_other", proxy_other_);
        state.set("gas_steal", gas_steal_);
        state.set("depot_in_our_base", depot_in_our_base_);
        state.set("rush_distance", rushDistance());
        state.set("seen_young_bases", counts.young_bases);
        writeLooks(state);
        if (!times) return;
        state.setBlock("seen", counts.alive, times->tree.types);
        state.setBlock("in_sight", counts.in_sight, times->tree.types);
        state.setBlock("fresh", counts.fresh, times->tree.types);
        state.setBlock("killed", losses_.counts, times->tree.types);
        state.setBlock("busy", busy_, times->tree.types);
        state.setBlock("started_by", times->by);
        state.setBlock("started_after", times->after);
        state.setBlock("first_seen", times->first_seen);
    }

    EnemyHome home;
    Looks looks;
    UnitCounts counts;
    std::optional<StartTimes> times;  ///< once the enemy's race is known

private:
    void writeLooks(State& state) const {
        const Start* start = home.start();
        const List<int> main = start != nullptr ? looks.ofMain(*start) : List<int>{0};
        const int checked_since = frame_ - k_.whole("UNCHECKED_FRAMES");
        int unchecked = 0;
        for (int at = 0; at < atlas_.bases.count(); ++at)
            unchecked += looks.at(atlas_.bases[at].centre) < checked_since && counts.held[at] == 0;
        state.set("main_found", start != nullptr);
        state.set("looked.main", main.back());
        state.set("looked.main_half", main[main.count() / 2]);
        state.set("looked.main_most", main[main.count() / 5]);
        state.set("looked.natural", start != nullptr && start->natural ? looks.at(*start->natural) : 0);
        state.set("map_watched", looks.shareSince(frame_ - k_.whole("FRESH_FRAMES")));
        state.set("map_in_sight", looks.shareSince(frame_ - kSampleFrames));
        state.set("unchecked_bases", unchecked);
    }

    void see(const std::vector<UnitRow>& sightings) {
        List<UnitRow> telling;
        std::copy_if(sightings.begin(), sightings.end(), std::back_inserter(telling), [&](const UnitRow& row) {
            const bool tells = seen_finished_[row.type] == 0 || (may_cloak_[row.type] != 0 && !has(row, kDetected));
            return (row.flags & (kSeen | kGone)) == kSeen && tells && rules_.race[row.type] >= 0;
        });
        // Within a frame, rows come in the order of unit ids, which must not matter.
        sortBy(telling, [](const UnitRow& it) {
            return std::tie(it.frame, it.type, it.x, it.y, it.hp, it.shields, it.queue, it.flags);
        });
        for (const UnitRow& row : telling) {
            const std::string& race = rules_.races[rules_.race[row.type]];
            scouted_ = true;
            if (!times) times.emplace(rules_, race);
            if (race == times->tree.race) rules_.is_building[row.type] != 0 ? seeBuilding(row) : seeUnit(row);
        }
    }

    void seeBuilding(const UnitRow& row) {
        const Point place = placeOf(row);
        const bool is_depot = rules_.is_depot[row.type] != 0;
        if (has(row, kBusy)) busy_[row.type] = row.frame;
        if (row.type == hatchery_) hatcheries_[row.unit] = row.frame;
        int without = is_depot && row.type != hatchery_ && hatcheries_.count(row.unit) > 0 ? hatcheries_[row.unit] : 0;
        if (row.type == center_ && isFirstCenter(row)) return;
        // The depot that the enemy began with dates nothing.
        if (is_depot && !has(row, kLifted) && home.seeDepot(place, looks) && row.type == times->tree.depot) return;
        if (times->tree.of_type[row.type] < 0) return;
        if (refineries_.has(row.type) && home.isOurs(place)) {
            if (row.frame <= rules_.opening_frames && gas_steal_ == 0) gas_steal_ = std::max(row.frame, 1);
            return;  // it is not mined, so it tells nothing of their build
        }
        const bool may_have_flown = has(row, kLifted) || (has(row, kCompleted) && times->tree.depot == center_);
        if (!may_have_flown) without = std::max(without, looks.allAround(place));
        const Clue* clue = times->seeBuilding(row, without);
        if (clue != nullptr && row.type == center_ && has(row, kCompleted)) found_finished_.push_back(row.unit);
        if (clue != nullptr && !has(row, kLifted)) seeNewBuilding(row, *clue);
    }

    void seeNewBuilding(const UnitRow& row, const Clue& clue) {
        const bool ours = home.isOurs(clue.place);
        if (row.frame <= rules_.opening_frames && !ours) home.seeBuilding(clue.place);
        if (rules_.is_depot[row.type] != 0) {
            seeNewDepot(row, clue, ours);
            if (!ours || row.type != hatchery_) return;
        } else if (refineries_.has(row.type) || !(ours || home.isProxy(clue.place))) {
            return;
        }
        // Later on, production that stands away from home is a wall or has flown there.
        if (production_.has(row.type)) {
            proxy_production_ +=
                clue.after <= k_.whole("PROXY_PRODUCTION_FRAMES") && clue.by <= k_.whole("PROXY_SEEN_BY");
        } else if (clue.by <= k_.whole("PROXY_FRAMES")) {
            ++(row.type == k_.whole("CANNON") ? proxy_cannons_ : proxy_other_);
        }
    }

    void seeNewDepot(const UnitRow& row, const Clue& clue, bool ours) {
        const Start* start = home.start();
        const Start* under = atlas_.startAt(clue.place);
        const int depot = times->tree.depot;
        if (natural_taken_ == 0 && start != nullptr && start->natural &&
            apart(clue.place, *start->natural) <= atlas_.base_radius)
            natural_taken_ = clue.by;
        if (row.type != depot && (under == nullptr || apart(clue.place, under->centre) > home.same_spot_pixels)) {
            times->seeStarted(times->tree.of_type[depot], clue.by - rules_.frames[depot]);
        }
        if (ours && clue.by <= rules_.opening_frames && depot_in_our_base_ == 0) depot_in_our_base_ = clue.by;
    }

    /// It is known by standing on a start, or by being finished before a second one could be.
    bool isFirstCenter(const UnitRow& row) {
        if (!first_center_ && has(row, kCompleted) && times->clueOf(center_, row.unit) == nullptr) {
            if (home.seeDepot(placeOf(row), looks)) {
                first_center_ = row.unit;
            } else if (row.frame < k_.whole("SECOND_CENTER_FINISHED")) {
                first_center_ = row.unit;
                home.seeMovedDepot(placeOf(row));
            }
        }
        return first_center_ == row.unit;
    }

    /// Or else by the empty start that it left.
    void checkFirstCenter() {
        for (const int unit : found_finished_) {
            const Clue* clue = times->clueOf(center_, unit);
            if (clue == nullptr || !home.hasLeft(clue->place, looks)) continue;
            first_center_ = unit;
            home.seeMovedDepot(clue->place);
            if (natural_taken_ == clue->by) natural_taken_ = 0;
            return times->forget(center_, unit);
        }
    }

    void seeUnit(const UnitRow& row) {
        const TechTree& tree = times->tree;
        const std::string type = std::to_string(row.type);
        if (k_["CLOAKED_BY"].has(type) && !has(row, kDetected))
            times->seeFinished(tree.names.find(k_["CLOAKED_BY"].text(type)), row.frame);
        if (k_["SHOWS_FINISHED"].has(type))
            times->seeFinished(tree.names.find(k_["SHOWS_FINISHED"].text(type)), row.frame);
        const bool is_lurker_egg = row.type == lurker_egg_;
        const int node = is_lurker_egg ? tree.names.find(k_.text("LURKER")) : tree.of_type[rules_.canonical[row.type]];
        if (node >= 0 && (is_lurker_egg || !has(row, kCompleted))) return times->seeStarted(node, row.frame);
        seen_finished_[row.type] = 1;
        if (node >= 0)
            times->seeFinished(node, row.frame, archons_.has(row.type) ? -rules_.frames[row.type] : shortestWalk(row));
    }

    /// The fewest frames in which a unit could have come from the enemy's home.
    int shortestWalk(const UnitRow& row) const {
        const Starts starts = home.candidates();
        if (row.frame > rules_.opening_frames || proxy_production_ + proxy_cannons_ + proxy_other_ > 0 ||
            starts.empty())
            return 0;
        double pixels = HUGE_VAL;
        for (const Start* it : starts) {
            const double way = rules_.flies[row.type] != 0 ? apart(placeOf(row), it->centre) : it->walk(placeOf(row));
            pixels = std::min(pixels, way - it->home_radius);
        }
        double speed = rules_.speed[row.type];
        if (row.frame >= k_.whole("UPGRADES_FROM") || speed == 0)
            speed = std::max(speed * k_.real("FASTEST_WALK"), k_.real("CARRIED_SPEED"));
        return rounded(std::max(pixels, 0.0) / speed);
    }

    const Rules& rules_;
    const Atlas& atlas_;
    bool knows_own_start_;
    Part k_ = rules_.model.constants("features.scouting");
    int center_ = k_.whole("CENTER");
    int hatchery_ = k_["DEPOTS"].whole("Zerg");
    int lurker_egg_ = k_.whole("LURKER_EGG");
    List<int> may_cloak_ = k_.wholes("MAY_CLOAK");
    List<int> refineries_ = k_.wholes("REFINERIES");
    List<int> production_ = k_.wholes("PRODUCTION");
    List<int> archons_ = k_.wholes("ARCHONS");
    Losses losses_{rules_};
    List<int> upgrades_ = List<int>(256);
    List<int> busy_ = List<int>(kTypeIds);
    List<int> seen_finished_ = busy_;
    std::map<int, int> hatcheries_;  ///< when each was last seen, which bounds the start of a lair
    std::optional<int> first_center_;
    List<int> found_finished_;  ///< the command centers that may yet turn out to be the first
    bool scouted_ = false;
    int frame_ = 0;
    int natural_taken_ = 0;
    int worker_rush_ = 0;
    int gas_steal_ = 0;
    int depot_in_our_base_ = 0;
    int proxy_production_ = 0;
    int proxy_cannons_ = 0;
    int proxy_other_ = 0;
};

}  // namespace comsat::detail::runtime
