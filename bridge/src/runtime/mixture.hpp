// The keys of a report that are about the enemy, mixed over their possible races: comsat/agent/mixture.py.
#pragma once

#include "runtime/enemy.hpp"

namespace comsat::detail::runtime {

class RaceMixture {
public:
    explicit RaceMixture(const Model& model)
        : grid_(model), least_count_(model.constants("agent.enemy").real("LEAST_COUNT")) {
        for (const std::string& name : model.root().lines("fact_names")) no_facts_[name] = 0;
    }

    /// Every fact's latest chance. Those of another race are 0.
    std::map<std::string, double> facts(const Enemies& enemies) const {
        auto all = no_facts_;
        for (const Enemy* enemy : enemies) {
            for (int at = 0; at < enemy->facts.count(); ++at)
                all[enemy->race_facts.names[at]] += enemy->facts[at] / enemies.count();
        }
        for (auto& fact : all) fact.second = rounded(fact.second, 1e4);
        return all;
    }

    void fill(const Enemies& enemies, Advice& advice) const {
        const double share = 1.0 / enemies.count();
        advice.reason = enemies[0]->reason;
        advice.unfamiliar = enemies[0]->belief.unfamiliar;
        advice.facts = facts(enemies);
        if (enemies.count() == 1) advice.fact_reasons = enemies[0]->factReasons();
        for (const Enemy* enemy : enemies) {
            addCandidates(advice.openings, enemy->reader.ids, enemy->reader.names, enemy->belief.chances, share);
            if (const Phase* phase = enemy->army.phase) {
                const int known = keep(enemies, [](const Enemy* it) { return it->army.phase != nullptr; }).count();
                addCandidates(advice.archetypes, phase->ids, phase->names, enemy->army.archetypes, 1.0 / known);
            }
            for (int at = 0; at < enemy->army.counts.count(); ++at) {
                const double count = enemy->army.counts[at] * share;
                if (count >= least_count_) advice.army.emplace(enemy->army.names[at], rounded(count, 1e3));
            }
        }
        for (auto* candidates : {&advice.openings, &advice.archetypes})
            sortBy(*candidates, [](const Candidate& it) { return -it.probability; });
        fillThreats(enemies, advice);
        fillDangers(enemies, advice);
        fillAttack(enemies, advice);
    }

private:
    static void addCandidates(std::vector<Candidate>& all, const List<std::string>& ids, const List<std::string>& names,
                              const List<double>& chances, double share) {
        for (int at = 0; at < chances.count(); ++at) all.push_back({ids[at], names[at], chances[at] * share});
    }

    template <class Curve>
    double soon(int now, Curve curve) const {
        return rounded(curve(grid_.pointAt(now + grid_.horizon)), 1e4);
    }

    void fillThreats(const Enemies& enemies, Advice& advice) const {
        struct Row {
            double probability;
            std::optional<int> earliest;
            std::optional<int> likely;
            const std::string* name;
            bool is_unit;
        };
        List<Row> rows;
        const int now = advice.frame;
        const double share = 1.0 / enemies.count();
        for (const Enemy* enemy : enemies) {
            const ThreatForecast& threats = enemy->threats;
            for (int at = 0; at < threats.names.count(); ++at) {
                const auto curve = [&](int point) { return threats.chanceAt(at, point) * share; };
                rows.push_back({soon(now, curve), grid_.quantile(now, grid_.earliest, curve),
                                grid_.quantile(now, grid_.likely, curve), &threats.names[at], at < threats.units});
            }
        }
        sortBy(rows, [](const Row& it) { return std::make_pair(-it.probability, it.earliest.value_or(INT32_MAX)); });
        for (const Row& it : rows) {
            it.is_unit ? advice.threats.push_back({*it.name, it.probability, it.earliest, it.likely})
                       : advice.research.push_back({*it.name, it.probability, it.earliest, it.likely});
        }
    }

    void fillDangers(const Enemies& enemies, Advice& advice) const {
        const int now = advice.frame;
        const auto curve = [&](int which) {
            return [&enemies, which](int point) {
                double sum = 0;
                for (const Enemy* enemy : enemies) sum += enemy->threats.dangerAt(which, point);
                return sum / enemies.count();
            };
        };
        const auto need = [&](int which) {
            return Need{soon(now, curve(which)), grid_.quantile(now, grid_.likely, curve(which))};
        };
        advice.deadlines = {grid_.quantile(now, grid_.earliest, curve(0)),
                            grid_.quantile(now, grid_.earliest, curve(1))};
        advice.needs = {need(2), need(3)};
    }

    static void fillAttack(const Enemies& enemies, Advice& advice) {
        const AttackForecast& first = enemies[0]->attack;
        List<double> within(first.waits.count());
        double value = 0;
        for (const Enemy* enemy : enemies) {
            within = mixed(1, within, 1.0 / enemies.count(), enemy->attack.within);
            value += enemy->attack.value / enemies.count();
        }
        advice.attack = {rounded(within[first.minute], 1e4), std::nullopt, rounded(value, 1)};
        const double soon = within[first.minute + 1];
        const double level = first.given_soon && soon >= 0.5 ? soon / 2 : 0.5;
        for (int at = 0; at < within.count() && !advice.attack.likely_frame; ++at) {
            if (!(within[at] >= level)) continue;
            const double wait = at > 0 ? first.waits[at - 1] : 0;
            const double chance = at > 0 ? within[at - 1] : 0;
            const double reports = wait + (first.waits[at] - wait) * (level - chance) / (within[at] - chance);
            advice.attack.likely_frame = advice.frame + whole(std::max(reports, 1.0) * kReportFrames);
        }
    }

    CurveGrid grid_;
    double least_count_;
    std::map<std::string, double> no_facts_;
};

}  // namespace comsat::detail::runtime
