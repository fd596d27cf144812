// Each sighting as an interval for when the thing was started: comsat/features/start_times.py.
#pragma once

#include "runtime/rules.hpp"

namespace comsat::detail::runtime {

/// One building was started between the frames `after` and `by`.
struct Clue {
    int unit;
    int after;
    int by;
    Point place;
    bool placed;  ///< whether that is where it was started, and not where it may have flown
};

class StartTimes {
public:
    StartTimes(const Rules& rules, const std::string& race) : tree(rules.model, race), rules_(rules) {}

    Clue* clueOf(int type, int unit) {
        const auto found =
            std::find_if(clues[type].begin(), clues[type].end(), [&](const Clue& it) { return it.unit == unit; });
        return found == clues[type].end() ? nullptr : &*found;
    }

    /// Returns the building's clue if that is new. `without` is the last frame at which its place was seen empty.
    const Clue* seeBuilding(const UnitRow& row, int without) {
        Clue* known = clueOf(row.type, row.unit);
        if (known == nullptr && clues[row.type].count() >= k_.whole("MOST_CLUES")) return nullptr;
        const int soonest = tree.soonest[tree.of_type[row.type]];
        auto [low, high] = intervalOf(row, known == nullptr);
        if (known == nullptr) {
            const bool flown = has(row, kLifted) || (has(row, kCompleted) && flown_to_scout_.has(row.type) &&
                                                     row.frame > k_.whole("FLOWN_FROM"));
            high = std::max({high, soonest, 1});
            clues[row.type].push_back(
                {row.unit, std::min(std::max({low, soonest, without}), high), high, placeOf(row), !flown});
        } else {
            high = std::max({std::min(high, known->by), soonest, 1});
            low = std::min(std::max(low, known->after), high);
            if (low == known->after && high == known->by) return nullptr;
            known->after = low;
            known->by = high;
        }
        rank(row.type, row.frame);
        return known == nullptr ? &clues[row.type].back() : nullptr;
    }

    /// Takes back a depot that turned out to be the one that the enemy began with.
    void forget(int type, int unit) {
        clues[type] = keep(clues[type], [&](const Clue& it) { return it.unit != unit; });
        int seen = 0;
        for (const int slot : slots_[type]) {
            seen = std::max(seen, std::exchange(first_seen[slot], 0));
            after[slot] = by[slot] = 0;
        }
        ++revision;
        if (!clues[type].empty()) rank(type, seen);
    }

    void seeFinished(int node, int frame, int frames_ago = 0) {
        if (first_seen[node] != 0) return;
        first_seen[node] = std::max(frame, 1);
        seeStarted(node, frame - frames_ago - tree.frames[node]);
    }

    void seeStarted(int node, int frame) {
        frame = std::max({frame, tree.soonest[node], 1});
        if (by[node] > 0 && by[node] <= frame) return;
        by[node] = frame;
        ++revision;
        if (after[node] > frame) after[node] = 0;  // an older one than any that was seen
        for (const int need : tree.needs[node]) seeStarted(need, frame - tree.frames[need]);
    }

    TechTree tree;
    // By node, and then the later copies of some. 0 is no evidence.
    List<int> by = List<int>(tree.part.whole("dated"));
    List<int> after = by;
    List<int> first_seen = by;
    List<List<Clue>> clues = List<List<Clue>>(kTypeIds);
    int revision = 0;

private:
    std::pair<int, int> intervalOf(const UnitRow& row, bool first_sight) const {
        const int duration = tree.frames[tree.of_type[row.type]];
        if (has(row, kCompleted)) return {0, row.frame - duration};
        if (!has(row, kDetected) || rules_.is_morphed[row.type] != 0) return {row.frame - duration, row.frame};
        const double rounding = k_.real("HEALTH_ROUNDING");
        const double first = k_.real("FIRST_HEALTH");
        const double progress = clip(((row.hp - rounding) / rules_.hp[row.type] - first) / (1 - first), 0, 1);
        // Damage only makes it look younger, so the upper bound holds regardless. The lower trusts the first sight
        // alone.
        const int high = row.frame - rounded(progress * rules_.frames[row.type]);
        const int slack = k_["HEALTH_SLACK_FRAMES"].whole(tree.race) +
                          whole(rounding * rules_.frames[row.type] / rules_.hp[row.type]);
        return {first_sight && progress < 1 ? high - slack : row.frame - duration, high};
    }

    void rank(int type, int frame) {
        ++revision;
        const int node = tree.of_type[type];
        List<std::pair<int, int>> found;  // by, and after
        for (const Clue& clue : clues[type]) found.emplace_back(clue.by, clue.after);
        std::sort(found.begin(), found.end());
        seeStarted(node, found[0].first);
        if (found[0].second <= by[node]) {
            found[0].first = by[node];
        } else {
            found.insert(found.begin(), {by[node], tree.soonest[node]});
        }
        for (int at = 0; at < std::min(found.count(), slots_[type].count()); ++at) {
            const int slot = slots_[type][at];
            std::tie(by[slot], after[slot]) = found[at];
            if (first_seen[slot] == 0) first_seen[slot] = std::max(frame, 1);
        }
    }

    const Rules& rules_;
    Part k_ = rules_.model.constants("features.start_times");
    List<int> flown_to_scout_ = k_.wholes("FLOWN_TO_SCOUT");
    List<List<int>> slots_ = tree.part.ragged("slots");  ///< by type: where its copies are dated
};

}  // namespace comsat::detail::runtime
