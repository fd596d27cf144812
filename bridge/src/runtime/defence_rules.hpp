// The tables behind `risk` and `defend`, for a player of one race: comsat/export/defence.py.
#pragma once

#include "runtime/rules.hpp"

namespace comsat::detail::runtime {

enum FrontKind : std::uint8_t { kGround, kAir, kDetection };
using Strengths = std::array<double, 3>;  ///< by front

/// From a plain JSON list, which is what an older export's stand-in can hold.
inline List<int> listedWholes(const Part& list) {
    List<int> wholes;
    for (int at = 0; at < list.count(); ++at) wholes.push_back(list[at].whole());
    return wholes;
}

/// One order: comsat/combat/jobs.py.
struct Job {
    explicit Job(const Part& part)
        : type(part.whole("type")),
          minerals(part.whole("minerals")),
          frames(part.whole("frames")),
          gas(wholeOr(part, "gas", 0)),
          supply(wholeOr(part, "supply", 0)),
          batch(wholeOr(part, "batch", 1)),
          busy(wholeOr(part, "busy", 0)),
          source(wholeOr(part, "source", -1)),
          most(wholeOr(part, "most", 0)),
          needs(part.has("needs") ? listedWholes(part["needs"]) : List<int>{}),
          makers(part.has("makers") ? listedWholes(part["makers"]) : List<int>{}) {
        require(batch > 0 && batch < 9 && frames > 0 && busy >= 0 && supply >= 0, "a defender is free");
    }

    static int wholeOr(const Part& part, std::string_view key, int usual) {
        return part.has(key) ? part.whole(key) : usual;
    }

    int type;
    int minerals;
    int frames;
    int gas;
    int supply;
    int batch;
    int busy;
    int source;  ///< or -1
    int most;
    List<int> needs;
    List<int> makers;
};

class DefenceRules {
public:
    DefenceRules(const Rules& game_rules, const std::string& own_race) : game(game_rules), race(races[own_race]) {
        for (int at = 0; at < race["jobs"].count(); ++at) {
            jobs.emplace_back(race["jobs"][at]);
            require(std::exchange(job_of_[jobs[at].type], at) < 0, "a defender is listed twice");
            const auto is_earlier = [&](int type) { return type >= 0 && job_of_[type] >= 0; };
            require(!is_earlier(jobs[at].source) && keep(jobs[at].needs, is_earlier).empty(),
                    "a defender needs itself");
        }
        for (int type = 0; type < kTypeIds; ++type) {
            for (const int front : {kGround, kAir})
                worth[front][type] *= game.is_building[type] != 0 ? fights.real("static_worth") : 1;
        }
    }

    Part constants(std::string_view module) const { return game.model.constants(module); }
    bool hasJob(int type) const { return job_of_[type] >= 0; }
    const Job& job(int type) const { return jobs[job_of_[type]]; }

    /// `FightModel.strengths`, from counts by type id.
    Strengths strengths(const List<int>& own) const {
        const int empty = std::max(own[bunker] - own[marine] / bunker_crew, 0);
        const auto strength = [&](int front) {
            return std::inner_product(own.begin(), own.end(), worth[front].all(own.count()), 0.0) -
                   empty * worth[front][bunker];
        };
        return {strength(kGround), strength(kAir), strength(kDetection)};
    }

    const Rules& game;
    Part k = constants("models.fights");
    Part part = game.model.root()["defence"];
    Part fights = part["fights"];
    Part risk = part["risk"];
    Part races = part["races"];
    Part race;
    List<Job> jobs;
    int bunker = k.whole("BUNKER");
    int marine = k.whole("MARINE");
    int bunker_crew = std::clamp(k.whole("BUNKER_CREW"), 1, 4);
    List<List<double>> worth{k.reals("GROUND_STRENGTH"), k.reals("AIR_STRENGTH"), k.reals("DETECTS")};
    List<double> army_value = game.model.constants("features.approach").reals("PRESSURE_VALUE");
    List<double> flying_value = k.reals("FLYING_VALUE");
    List<double> cloaked = k.reals("CLOAKED");

private:
    List<int> job_of_ = List<int>(kTypeIds, -1);
};

}  // namespace comsat::detail::runtime
