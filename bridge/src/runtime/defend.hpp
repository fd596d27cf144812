// Whether the bot will hold the next attack, and the cheapest defenders that would: comsat/agent/defend.py.
#pragma once

#include "runtime/enemy.hpp"

namespace comsat::detail::runtime {

/// One order of something to defend with.
struct Defender {
    int type;
    double minerals;
    double gas;
    double supply;
    int batch;
    int frames;
    int producer_frames;
    int most;
    List<int> producers;
    List<int> needs;
};

/// The lists of numbers are by type id.
struct DefenceRules {
    DefenceRules(const Model& model, const std::string& race) : k(model.constants("agent.defend")) {
        const Part part = model.race(race)["defence"];
        const List<int> types = part.wholes("type");
        for (int at = 0; at < types.count(); ++at) {
            defenders.push_back({types[at], part.reals("minerals")[at], part.reals("gas")[at], part.reals("supply")[at],
                                 part.wholes("batch")[at], part.wholes("frames")[at],
                                 part.wholes("producer_frames")[at], part.wholes("most")[at],
                                 part.ragged("producers")[at], part.ragged("needs")[at]});
            const Defender& it = defenders.back();
            require(it.minerals > 0 && it.batch > 0 && it.batch < 9 && it.producer_frames > 0, "a defender is free");
        }
        const Grid<int> rows = part.grid<int>("prerequisites");
        for (int at = 0; at < rows.rows; ++at) prerequisites[rows(at, 0)] = {rows(at, 1), rows(at, 2)};
        k["RUSHES"].json().forEachMember([&](const std::string& fact, const Json&) {
            const List<int> rush = k["RUSHES"].wholes(fact);
            rushes[fact] = {rush[0], rush[1]};
        });
    }

    Part k;
    List<double> ground = k.reals("GROUND_STRENGTH");
    List<double> air = k.reals("AIR_STRENGTH");
    List<double> value = k.reals("ATTACKER_VALUE");
    List<double> flying = k.reals("FLYING_VALUE");
    List<double> cloaked = k.reals("CLOAKED");
    List<double> detects = k.reals("DETECTS");
    double army_share = k.real("ARMY_SHARE");
    List<Defender> defenders;
    std::map<int, std::pair<int, int>> prerequisites;   ///< minerals and frames
    std::map<std::string, std::pair<int, int>> rushes;  ///< frame and value
};

/// What can be bought and made within `frames`.
class Purchase {
public:
    Purchase(const DefenceRules& rules, const List<int>& own, const State& state, double frames, double air_share)
        : rules_(rules),
          own_(own),
          frames_(frames),
          income_((state["mineral_rate"] + state["gas_rate"]) * frames),
          minerals_(state["minerals"] + state["mineral_rate"] * frames),
          gas_(state["gas"] + state["gas_rate"] * frames),
          supply_(rules.k.real("MAX_SUPPLY") - state["supply_used"]) {
        for (const Defender& it : rules.defenders) {
            const List<int> lacking = keep(it.needs, [&](int need) { return own[need] == 0; });
            const auto is_known = [&](int need) { return rules.prerequisites.count(need) > 0; };
            if (!std::all_of(lacking.begin(), lacking.end(), is_known)) continue;
            const double ground = rules.ground[it.type];
            Offer offer{&it, it.batch * (ground + air_share * (rules.air[it.type] - ground)), lacking, 0};
            for (const int need : lacking) offer.delay = std::max(offer.delay, rules.prerequisites.at(need).second);
            offers_.push_back(offer);
        }
    }

    /// The strength that the bot adds unprompted.
    double usual(const List<int>& finished) const {
        std::map<int, double> most;
        for (const Offer& offer : offers_) {
            const Defender& it = *offer.defender;
            const auto is_finished = [&](int need) { return finished[need] > 0; };
            if (it.producers.empty() || !std::all_of(it.needs.begin(), it.needs.end(), is_finished)) continue;
            double& best = most[it.producers[0]];
            best = std::max(best, offer.strength * producersOf(it, finished) * frames_ / it.producer_frames);
        }
        double total = 0;
        for (const auto& made : most) total += made.second;
        return std::min(rules_.army_share * income_, total);
    }

    /// Buys a detector if `blind`, and then strength. Whether that is enough, and in time.
    bool cover(double shortfall, bool blind) {
        sortBy(offers_, [&](const Offer& it) {
            const double price = (it.defender->minerals + it.defender->gas) / std::max(it.strength, 1.0);
            return std::make_pair(lateness(it), price + costOf(it.lacking) / std::max(shortfall, 1.0));
        });
        bool in_time = true;
        for (const Offer& offer : offers_) {
            if (!blind || rules_.detects[offer.defender->type] == 0 || buy(offer, 1) == 0) continue;
            shortfall -= offer.strength;
            blind = false;
            in_time = lateness(offer) == 0;
        }
        for (const Offer& offer : offers_) {
            const bool late = lateness(offer) > 0;
            if (shortfall <= 0 || (late && !units.empty())) break;
            if (offer.strength < rules_.army_share * (offer.defender->minerals + offer.defender->gas)) continue;
            const int orders = buy(offer, std::ceil(shortfall / offer.strength));
            shortfall -= orders * offer.strength;
            in_time = in_time && !(late && orders > 0);
        }
        return shortfall <= 0 && in_time && !blind;
    }

    List<std::pair<int, int>> units;  ///< each type and its count, in the order of buying

private:
    struct Offer {
        const Defender* defender;
        double strength;
        List<int> lacking;
        int delay;
    };

    static double producersOf(const Defender& it, const List<int>& counts) {
        double total = 0;
        for (const int producer : it.producers) total += counts[producer];
        return total;
    }

    double lateness(const Offer& it) const { return std::max(it.defender->frames + it.delay - frames_, 0.0); }

    double costOf(const List<int>& needs) const {
        double total = 0;
        for (const int need : needs) total += rules_.prerequisites.at(need).first;
        return total;
    }

    int bought(int type) const {
        const auto found = std::find_if(units.begin(), units.end(), [&](const auto& it) { return it.first == type; });
        return found == units.end() ? 0 : found->second;
    }

    int buy(const Offer& offer, double wanted) {
        const Defender& it = *offer.defender;
        const List<int> fresh = keep(offer.lacking, [&](int need) { return bought(need) == 0; });
        const double minerals = minerals_ - costOf(fresh);
        const double room = 1.0 * (it.most - own_[it.type] - bought(it.type)) / it.batch;
        double limit = std::min({wanted, minerals / it.minerals, room});
        if (it.gas != 0) limit = std::min(limit, gas_ / it.gas);
        if (it.supply != 0) limit = std::min(limit, supply_ / it.supply);
        double& busy = busy_[it.producers.empty() ? -1 : it.producers[0]];
        if (!it.producers.empty()) {
            const double rounds = std::max(std::floor((frames_ - offer.delay) / it.producer_frames), 1.0);
            limit = std::min(limit, rounds * std::max(producersOf(it, own_), 1.0) - busy / it.producer_frames);
        }
        if (!(limit >= 1)) return 0;
        const int orders = whole(limit);
        minerals_ = minerals - orders * it.minerals;
        gas_ -= orders * it.gas;
        supply_ -= orders * it.supply;
        busy += 1.0 * orders * it.producer_frames;
        for (const int need : fresh) units.emplace_back(need, 1);
        if (bought(it.type) == 0) units.emplace_back(it.type, 0);
        for (auto& unit : units) unit.second += unit.first == it.type ? orders * it.batch : 0;
        return orders;
    }

    const DefenceRules& rules_;
    const List<int>& own_;
    double frames_;
    double income_;
    double minerals_;
    double gas_;
    double supply_;
    std::map<int, double> busy_;  ///< frames that are spoken for, by the first of each kind of producer
    List<Offer> offers_;
};

class DefenceAdviser {
public:
    DefenceAdviser(const Rules& rules, const std::string& race) : rules_(rules), defence_(rules.model, race) {}

    /// `advice` has the facts and the attack.
    std::optional<Defend> advise(const Advice& advice, const Enemies& enemies, const UnitCounts& own) const {
        const auto danger = firstDanger(advice);
        if (!danger) return std::nullopt;
        const Part& k = defence_.k;
        const double filler = k.real("FILLER_VALUE");
        List<double> attackers(kTypeIds);
        for (const Enemy* enemy : enemies) {
            for (int at = 0; at < enemy->army.counts.count(); ++at) {
                const int type = enemy->army.ids[at];
                if (defence_.value[type] > 0) attackers[type] = enemy->army.counts[at] / enemies.count();
            }
        }
        const double army = dot(attackers, defence_.value);
        const double value = std::max({1.0 * danger->second, army, 1.0});
        const double air_share = dot(attackers, defence_.flying) / (army + filler);
        for (const Enemy* enemy : enemies) {
            const int type = enemy->part["defence"].whole("first_fighter");
            attackers[type] += filler / enemies.count() / defence_.value[type];
        }

        const State& state = enemies[0]->state;
        const double ground = worth(own.alive, defence_.ground) +
                              k.real("WORKER_WORTH") * std::min(state["workers"], k.real("FIGHTING_WORKERS"));
        const double standing = ground + air_share * (worth(own.alive, defence_.air) - ground);
        const bool blind =
            dot(attackers, defence_.cloaked) >= k.real("LEAST_CLOAKED") && worth(own.alive, defence_.detects) == 0;
        List<int> finished(kTypeIds);
        for (const UnitRow& unit : own.units) finished[rules_.canonical[unit.type]] += has(unit, kCompleted);
        Purchase purchase(defence_, own.alive, state, danger->first - advice.frame + k.real("FIGHT_FRAMES"), air_share);
        const double strength = standing + purchase.usual(finished);

        Defend defend;
        defend.frame = danger->first;
        defend.value = rounded(value);
        defend.strength = rounded(strength);
        defend.holds = strength >= value && !blind;
        for (int type = 0; type < kTypeIds; ++type) {
            const double count = attackers[type] * (value / (army + filler));
            if (count >= 0.5) defend.units[rules_.name[type]] = whole(count + 0.5);
            attackers[type] *= defence_.value[type];
        }
        defend.reason = k.say(defend.holds ? "HOLDS" : "FALLS",
                              {word("PLURALS", argmax(attackers)), rules_.model.clock(defend.frame),
                               std::to_string(10 * rounded(value / 10)), std::to_string(10 * rounded(strength / 10))});
        if (defend.holds) return defend;
        const bool enough = purchase.cover(strength < value ? value - standing : 0, blind);
        std::string listed;
        for (const auto& [type, count] : purchase.units) {
            defend.build[rules_.name[type]] = count;
            appendPart(listed, std::to_string(count) + " " + word(count == 1 ? "LABELS" : "PLURALS", type), ", ");
        }
        if (blind) defend.reason += k.text("BLIND");
        defend.reason += listed.empty() ? k.text("NOTHING") : k.say(enough ? "ENOUGH" : "NOT_ENOUGH", {listed});
        return defend;
    }

private:
    static double worth(const List<int>& counts, const List<double>& each) {
        return std::inner_product(counts.begin(), counts.end(), each.all(counts.count()), 0.0);
    }

    const std::string& word(std::string_view table, int type) const {
        return defence_.k[table].text(std::to_string(type));
    }

    /// The frame and value of the attack or rush to be ready for.
    std::optional<std::pair<int, int>> firstDanger(const Advice& advice) const {
        const Part& k = defence_.k;
        List<std::pair<int, int>> dangers;
        for (const auto& [name, rush] : defence_.rushes) {
            const auto fact = advice.facts.find(name);
            if (fact != advice.facts.end() && fact->second > k.real("LIKELY") &&
                advice.frame < rush.first + k.whole("RUSH_FRAMES"))
                dangers.emplace_back(std::max(rush.first, advice.frame + kReportFrames), rush.second);
        }
        if (advice.attack.likely_frame) dangers.emplace_back(*advice.attack.likely_frame, whole(advice.attack.value));
        const auto* first = leastBy(dangers, [](const auto& it) { return std::make_pair(it.first, -it.second); });
        if (first == nullptr || first->first > advice.frame + k.whole("LOOK_AHEAD_FRAMES")) return std::nullopt;
        return *first;
    }

    const Rules& rules_;
    DefenceRules defence_;
};

}  // namespace comsat::detail::runtime
