// Which defenders to order: comsat/agent/defenders.py.
#pragma once

#include "runtime/schedule.hpp"

namespace comsat::detail::runtime {

/// What is lacking against the ground, the air or cloak.
struct Gap {
    int due;
    const List<double>* worth;  ///< by type id
    double shortfall;
};

struct Plan {
    List<Dated> starts;
    List<double> closed;  ///< the share of each gap
    int delay = 0;        ///< by which the last of it comes after the arrival

    double leastClosed() const { return *std::min_element(closed.begin(), closed.end()); }
};

class DefenderChoice {
public:
    DefenderChoice(const Assets& assets, const List<int>& own) : assets_(assets), own_(own) {}

    /// With no `delays` all is due at the arrival. Else they are tried in turn, until one is enough for anything.
    Plan plan(const List<Gap>& gaps, int arrival, const List<int>& delays) {
        for (const Gap& gap : gaps) {
            if (delays.empty()) close(gap, arrival);
            for (int at = 0; at < delays.count() && (at == 0 || gain(gap) == 0); ++at)
                close(gap, std::max(gap.due, arrival + delays[at]));
        }
        Plan made{starts_, {}, 0};
        for (const Gap& gap : gaps) made.closed.push_back(std::min(gain(gap) / gap.shortfall, 1.0));
        for (const Dated& it : wanted_) made.delay = std::max(made.delay, it.frame - arrival);
        return made;
    }

private:
    static double worthOf(const Job& job, const Gap& gap) { return job.batch * (*gap.worth)[job.type]; }

    void close(const Gap& gap, int due) {
        List<std::pair<double, const Job*>> offers;
        for (const Job& job : rules_.jobs) {
            if (job.most == 0 || worthOf(job, gap) == 0) continue;
            const int cost = job.minerals + job.gas + (job.source >= 0 ? rules_.job(job.source).minerals : 0);
            offers.emplace_back(cost / worthOf(job, gap) + costOfNeeds(job) / gap.shortfall, &job);
        }
        sortBy(offers, [](const auto& it) { return it.first; });
        for (const auto& [price, job] : offers) {
            const double left = gap.shortfall - gain(gap);
            if (left <= 0) return;
            if (gain(gap) == 0 || costOfNeeds(*job) <= left) add(*job, std::ceil(left / worthOf(*job, gap)), due);
        }
    }

    /// As many of that many orders as can be had.
    void add(const Job& job, double orders, int due) {
        const int room = std::min({k_.whole("MOST_DEFENDERS"), (job.most - count(job.type)) / job.batch, 99});
        const int most = whole(clip(orders, 0, room));
        const List<Dated> before = wanted_;
        const int bunkers = count(rules_.bunker);
        const int marines = count(rules_.marine);
        const auto fits = [&](int number) {
            List<Dated> wanted = before;
            for (int at = 0; at < number; ++at) wanted.push_back({due, job.type});
            const int crew = job.type == rules_.bunker ? (bunkers + number) * rules_.bunker_crew - marines : 0;
            for (int at = 0; at < crew; ++at) wanted.push_back({due, rules_.marine});
            const List<Dated> starts = Schedule::of(assets_, wanted);
            if (starts.empty()) return false;
            wanted_ = wanted;
            starts_ = starts;
            return true;
        };
        if (most <= 0 || !fits(1)) return;
        for (int low = 2, high = most + 1; low < high;) {
            const int middle = (low + high) / 2;
            fits(middle) ? low = middle + 1 : high = middle;
        }
    }

    int count(int type) const {
        int total = own_[type];
        for (const Dated& it : wanted_) total += it.type == type ? rules_.job(type).batch : 0;
        return total;
    }

    double gain(const Gap& gap) const {
        double total = 0;
        for (const Dated& it : wanted_) total += worthOf(rules_.job(it.type), gap);
        return total;
    }

    /// Of those that are neither there nor planned.
    double costOfNeeds(const Job& job) const {
        double total = 0;
        for (const int need : job.needs) {
            const auto is_need = [&](const Dated& it) { return it.type == need; };
            if (!rules_.hasJob(need) || assets_.ready.count(need) > 0 || !keep(starts_, is_need).empty()) continue;
            total += rules_.job(need).minerals + rules_.job(need).gas + costOfNeeds(rules_.job(need));
        }
        return total;
    }

    const Assets& assets_;
    const List<int>& own_;
    const DefenceRules& rules_ = assets_.rules;
    Part k_ = rules_.constants("agent.defenders");
    List<Dated> wanted_;
    List<Dated> starts_;
};

/// The first gap has the first claim on the money. `own` has our counts by type id.
inline Plan planDefence(const Assets& assets, const List<int>& own, const List<Gap>& gaps) {
    const int arrival = leastBy(gaps, [](const Gap& it) { return it.due; })->due;
    Plan in_time = DefenderChoice(assets, own).plan(gaps, arrival, {});
    if (in_time.leastClosed() >= 0.5) return in_time;
    Plan late = DefenderChoice(assets, own).plan(gaps, arrival, listedWholes(assets.rules.part["delays"]));
    for (int at = 0; at < gaps.count(); ++at) {
        if (late.closed[at] > 2 * in_time.closed[at]) return late;
    }
    return in_time;
}

}  // namespace comsat::detail::runtime
