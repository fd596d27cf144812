// What a player has to build with, and from when: comsat/combat/assets.py.
#pragma once

#include "runtime/defence_rules.hpp"
#include "runtime/state.hpp"

namespace comsat::detail::runtime {

struct Maker {
    int type;  ///< a factory with a shop counts as the shop
    int free;  ///< the frame from which it is
};

class Assets {
public:
    /// `units` has the latest row of each of the player's units.
    Assets(const DefenceRules& defence, const State& state, const List<UnitRow>& units)
        : rules(defence),
          frame(whole(state.frame())),
          minerals(state["minerals"]),
          gas(state["gas"]),
          gas_rate(k.real("INCOME_SHARE") * state["gas_rate"]),
          supply_used(whole(state["supply_used"])),
          supply_total(whole(state["supply_total"])) {
        const Rules& game = rules.game;
        const int worker = rules.race.whole("worker");
        int larvae = 0;
        for (const UnitRow& unit : units) {
            workers += unit.type == worker && has(unit, kCompleted);
            larvae += unit.type == larva;
            if (unit.type == shop) shops_.push_back(unit);
            if (game.race[unit.type] >= 0 && game.is_building[unit.type] == 0 && !has(unit, kCompleted))
                trainees_[placeOf(unit)] = unit;
        }
        mineral_rate = frame < k.whole("UNMEASURED_FRAMES")
                           ? k.real("LEAST_MINING") * workers
                           : std::min(k.real("INCOME_SHARE") * state["mineral_rate"], k.real("MOST_MINING") * workers);
        for (const UnitRow& unit : units) {
            if (game.is_building[unit.type] != 0) addBuilding(unit);
        }
        sortBy(makers, [](const Maker& it) { return std::make_pair(it.type, it.free); });
        addLarvae(larvae);
    }

    const DefenceRules& rules;
    Part k = rules.constants("combat.assets");
    int larva = k.whole("LARVA");
    int creep_colony = k.whole("CREEP_COLONY");
    int shop = k.whole("MACHINE_SHOP");
    int provider = rules.race.whole("provider");
    int frame;
    int workers = 0;
    double minerals;
    double gas;
    double mineral_rate = 0;
    double gas_rate;
    int supply_used;
    int supply_total;
    std::map<int, int> ready;  ///< when the first of each type of building is finished
    List<Maker> makers;
    List<int> coming_providers;  ///< when each unfinished pylon or depot is finished

private:
    int finish(const UnitRow& unit) const {
        if (has(unit, kCompleted)) return frame;
        const Rules& game = rules.game;
        const double first = k.real("FIRST_HEALTH");
        const double health = game.is_morphed[unit.type] != 0 ? 0 : (unit.hp - 1.0) / std::max(game.hp[unit.type], 1);
        const int done = whole(clip((health - first) / (1 - first), 0, 1) * game.frames[unit.type]);
        const int finishing = game.is_building[unit.type] != 0 ? rules.race.whole("finishing_frames") : 0;
        return std::max(unit.frame + game.frames[unit.type] + finishing - done, frame) + k.whole("HEALTH_SLACK_FRAMES");
    }

    void addBuilding(const UnitRow& unit) {
        int free = finish(unit);
        int& first = ready.try_emplace(unit.type, free).first->second;
        first = std::min(first, free);
        if (const std::string name = std::to_string(unit.type); serves_as_.has(name)) {
            for (const int earlier : listedWholes(serves_as_[name])) ready[earlier] = frame;
            free = frame;
        }
        if (free > frame && unit.type == provider) coming_providers.push_back(free);
        if (has(unit, kLifted) || unit.type == shop) return;
        const auto trainee = trainees_.find(placeOf(unit));
        if (trainee != trainees_.end() && unit.queue > 0) {
            free = finish(trainee->second) + whole((unit.queue - 1.0) * rules.game.frames[trainee->second.type]);
            supply_used = whole(supply_used + (unit.queue - 1) * k.real("QUEUED_SUPPLY"));
        } else if ((has(unit, kBusy) || unit.queue > 0) && !hatcheries_.has(unit.type)) {
            free += whole(k.real("UNKNOWN_WORK_FRAMES") * std::max<int>(unit.queue, 1));
        }
        const auto joined =
            std::find_if(shops_.begin(), shops_.end(), [&](const UnitRow& it) { return areJoined(unit, it); });
        makers.push_back(joined == shops_.end() ? Maker{unit.type, free}
                                                : Maker{shop, std::max(free, finish(*joined))});
    }

    bool areJoined(const UnitRow& factory, const UnitRow& addon) const {
        const int off = std::max(std::abs(addon.x - factory.x - k.whole("SHOP_RIGHT")),
                                 std::abs(addon.y - factory.y - k.whole("SHOP_DOWN")));
        return factory.type == k.whole("FACTORY") && off <= k.whole("SHOP_SLACK_PIXELS");
    }

    /// A hatchery makes one thing now if it has a larva, and one more whenever it has spawned another.
    void addLarvae(int larvae) {
        int spare = 0;
        for (Maker& maker : makers) {
            if (!hatcheries_.has(maker.type)) continue;
            if (larvae > 0 && maker.free == frame) {
                --larvae;
                spare += std::clamp(k.whole("LARVAE") - 1, 0, 9);
            } else {
                maker.free += k.whole("LARVA_FRAMES");
            }
        }
        for (int at = 0; at < std::min(larvae, spare); ++at) makers.push_back({larva, frame});
    }

    List<int> hatcheries_ = listedWholes(rules.part["hatcheries"]);
    Part serves_as_ = rules.part["also_serves_as"];
    List<UnitRow> shops_;
    std::map<Point, UnitRow> trainees_;
};

}  // namespace comsat::detail::runtime
