// The report's `risk` and `defend`: comsat/agent/defend.py.
#pragma once

#include "runtime/dangers.hpp"
#include "runtime/defenders.hpp"
#include "runtime/enemy.hpp"
#include "runtime/risk.hpp"

namespace comsat::detail::runtime {

class DefenceAdviser {
public:
    DefenceAdviser(const Rules& rules, const std::string& race) : rules_(rules, race) {}

    /// `advice` has the attack.
    double risk(const Advice& advice, const Enemies& enemies, const UnitCounts& own) {
        if (!risk_) risk_.emplace(rules_, enemies[0]->matchup);
        const Strengths strengths = rules_.strengths(own.alive);
        const double alone = risk_->chance(enemies[0]->state, strengths, armyOf(enemies), advice.attack.probability);
        double sum = 0;
        for (const Enemy* enemy : enemies) sum += enemy->risk(alone);
        return rounded(sum / enemies.count(), 1e4);
    }

    /// `advice` has all that is about the enemy, and the risk. `last` is that of the last regular report.
    std::optional<Defend> advise(const Advice& advice, const Enemies& enemies, const UnitCounts& own,
                                 const std::optional<Defend>& last) const {
        const State& state = enemies[0]->state;
        Outlook outlook{advice, armyOf(enemies), {}, state["intruding_workers"]};
        for (const Enemy* enemy : enemies) outlook.races.push_back(enemy->race);
        const auto danger = DangerJudge(rules_, outlook, rules_.strengths(own.alive), !last || last->holds).judge();
        if (!danger) return std::nullopt;
        Defend defend = describe(*danger, advice.risk);
        if (defend.holds) return defend;

        const Assets assets(rules_, state, own.units);
        List<Gap> gaps;
        for (const Front& it : danger->fronts) gaps.push_back({it.due, &rules_.worth[it.kind], it.shortfall});
        const Plan plan = planDefence(assets, own.alive, gaps);
        std::string listed;
        for (const auto& [type, count] : addOrders(plan, advice.frame, own.alive, defend.orders)) {
            // Bots of earlier releases grow a colony from a creep colony of their own accord.
            if (type == assets.creep_colony) continue;
            defend.build[rules_.game.name[type]] = count;
            appendPart(listed, std::to_string(count) + " " + word(count == 1 ? "LABELS" : "PLURALS", type), ", ");
        }
        defend.reason += warnings(*danger, assets.workers);
        defend.reason += listed.empty() ? k_.text("NOTHING") : k_.say(outcome(*danger, plan), {listed});
        return defend;
    }

private:
    static List<double> armyOf(const Enemies& enemies) {
        List<double> army(kTypeIds);
        for (const Enemy* enemy : enemies) {
            for (int at = 0; at < enemy->army.counts.count(); ++at)
                army[enemy->army.ids[at]] = enemy->army.counts[at] / enemies.count();
        }
        return army;
    }

    Defend describe(const Danger& danger, double risk) const {
        const Front& first = *leastBy(danger.fronts, [](const Front& it) { return it.due; });
        Defend defend;
        defend.frame = first.due;
        defend.value = rounded(danger.value);
        defend.strength = rounded(danger.strength);
        defend.holds = danger.holds;
        for (int type = 0; type < kTypeIds; ++type) {
            if (danger.attackers[type] != 0) defend.units[rules_.game.name[type]] = whole(danger.attackers[type]);
        }
        const auto tens = [](double value) { return std::to_string(10 * rounded(value / 10)); };
        defend.reason = k_.say("DANGER", {word("PLURALS", first.chief), rules_.game.model.clock(first.due),
                                          tens(danger.value), tens(danger.strength), percent(risk)});
        if (danger.holds) defend.reason += k_.text("WHICH_HOLDS");
        return defend;
    }

    /// Returns how many they add of each type. In a plan that is late, the last frame for each has passed.
    List<std::pair<int, int>> addOrders(const Plan& plan, int frame, List<int> have,
                                        std::vector<DefendOrder>& orders) const {
        List<std::pair<int, int>> added;
        for (const Dated& start : plan.starts) {
            const int batch = rules_.job(start.type).batch;
            auto same =
                std::find_if(added.begin(), added.end(), [&](const auto& it) { return it.first == start.type; });
            if (same == added.end()) same = added.emplace(added.end(), start.type, 0);
            same->second += batch;
            have[start.type] += batch;
            const int start_by = plan.delay > 0 ? std::min(start.frame - plan.delay, frame - 1) : start.frame;
            const std::string& name = rules_.game.name[start.type];
            if (!orders.empty() && orders.back().unit == name && orders.back().start_by == start_by) orders.pop_back();
            orders.push_back({name, have[start.type], start_by});
        }
        return added;
    }

    std::string warnings(const Danger& danger, int workers) const {
        double rushing = 0;
        for (int type = 0; type < kTypeIds; ++type) rushing += rules_.game.is_worker[type] * danger.attackers[type];
        const int fighting = std::min(whole(std::ceil(rules_.fights.real("margin") * rushing)), workers);
        return (danger.fronts[0].kind == kDetection ? k_.text("BLIND") : "") +
               (rushing > 0 ? k_.say("WORKERS_FIGHT", {std::to_string(fighting)}) : "");
    }

    static std::string_view outcome(const Danger& danger, const Plan& plan) {
        if (plan.delay > 0) return "LATE";
        if (plan.leastClosed() < 1) return "NOT_ENOUGH";
        return danger.is_short ? "ENOUGH" : "HELPS";
    }

    const std::string& word(std::string_view table, int type) const {
        return rules_.game.model.constants("agent.defend")[table].text(std::to_string(type));
    }

    DefenceRules rules_;
    std::optional<RiskModel> risk_;
    Part k_ = rules_.constants("agent.defend");
};

}  // namespace comsat::detail::runtime
