// When to start each of a list of things, so that each is finished when it is due: comsat/combat/schedule.py.
#pragma once

#include "runtime/assets.hpp"

namespace comsat::detail::runtime {

/// A type, and the frame at which it is due or is started.
struct Dated {
    int frame;
    int type;
    bool operator<(const Dated& other) const { return std::tie(frame, type) < std::tie(other.frame, other.type); }
};

class Schedule {
public:
    /// The starts, with all that they need, in order of time. None if it cannot be done.
    static List<Dated> of(const Assets& assets, List<Dated> wanted) {
        Schedule plan(assets, wanted);
        std::sort(wanted.rbegin(), wanted.rend());
        for (const Dated& it : wanted) {
            if (!plan.place(it.type, it.frame)) return {};
        }
        if (!plan.addSupply()) return {};
        List<Dated> starts = plan.starts_;
        for (const auto& [type, frame] : plan.prerequisites_) starts.push_back({frame, type});
        std::sort(starts.begin(), starts.end());
        return plan.canPay(starts) ? starts : List<Dated>{};
    }

private:
    Schedule(const Assets& assets, const List<Dated>& wanted)
        : assets_(assets), has_tanks_(std::any_of(wanted.begin(), wanted.end(), [&](const Dated& it) {
              return assets.rules.job(it.type).makers == List<int>{assets.shop};
          })) {}

    bool place(int type, int due) {
        const Job& job = rules_.job(type);
        const int start = job.makers.empty() ? due - job.frames : book(job, due - job.frames);
        starts_.push_back({start, type});
        return hasNeeds(job, start);
    }

    bool hasNeeds(const Job& job, int start) {
        return start >= assets_.frame &&
               std::all_of(job.needs.begin(), job.needs.end(), [&](int need) { return haveReady(need, start); });
    }

    bool haveReady(int need, int by) {
        if (const auto owned = assets_.ready.find(need); owned != assets_.ready.end()) return owned->second <= by;
        if (!rules_.hasJob(need)) return false;
        int& start = prerequisites_.try_emplace(need, forever_).first->second;
        start = std::min(start, by - rules_.job(need).frames);
        return hasNeeds(rules_.job(need), start);
    }

    /// Takes the maker that can start it last. Returns that frame, or -1.
    int book(const Job& job, int latest) {
        int best = -1;
        int chosen = -1;
        const int first = job.makers[0];
        for (int at = 0; at < makers_.count(); ++at) {
            if (has_tanks_ ? makers_[at].type != first : !job.makers.has(makers_[at].type)) continue;
            const int start = std::min(latest, booked_[at] - job.busy);
            if (start >= makers_[at].free && start > best) {
                best = start;
                chosen = at;
            }
        }
        if (chosen >= 0) {
            const int type = makers_[chosen].type;
            booked_[chosen] = type == assets_.larva || type == assets_.creep_colony ? -1 : best;
            return best;
        }
        if (job.source >= 0) return place(job.source, latest) ? latest : -1;
        const auto is_first = [&](const Maker& it) { return it.type == first; };
        if (!rules_.hasJob(first) || assets_.ready.count(first) > 0 || !keep(makers_, is_first).empty()) return -1;
        // It is among the job's needs, and so will be built.
        makers_.push_back({first, assets_.frame});
        booked_.push_back(latest);
        return latest;
    }

    /// A provider, finished just in time, wherever a unit would have no room.
    bool addSupply() {
        const Job& provider = rules_.job(assets_.provider);
        const double provides = std::max(rules_.race.whole("provides"), 1);
        List<int> coming = assets_.coming_providers;
        if (prerequisites_.count(provider.type) > 0) coming.push_back(prerequisites_[provider.type] + provider.frames);
        List<Dated> units = keep(starts_, [&](const Dated& it) { return rules_.job(it.type).supply > 0; });
        std::sort(units.begin(), units.end());
        int used = assets_.supply_used;
        for (const Dated& unit : units) {
            used += rules_.job(unit.type).supply;
            if (used > std::min(k_.whole("MAX_SUPPLY"), 1000)) return false;
            const auto is_there = [&](int frame) { return frame <= unit.frame; };
            while (used > assets_.supply_total + provides * keep(coming, is_there).count()) {
                if (!place(provider.type, unit.frame)) return false;
                coming.push_back(unit.frame);
            }
        }
        return true;
    }

    /// What a builder would have mined meanwhile is part of the price. Half of the workers at most are used up.
    bool canPay(const List<Dated>& starts) const {
        double minerals = assets_.minerals;
        double gas = assets_.gas;
        int workers = assets_.workers;
        for (const Dated& start : starts) {
            const Job& job = rules_.job(start.type);
            const int waited = start.frame - assets_.frame;
            minerals -= job.minerals;
            gas -= job.gas;
            if (minerals + assets_.mineral_rate * waited < 0 || gas + assets_.gas_rate * waited < 0) return false;
            if (!job.makers.empty()) continue;
            workers -= job.busy == forever_;
            if (2 * workers < std::max(assets_.workers, 1)) return false;
            minerals -= assets_.mineral_rate / assets_.workers * std::min(job.busy, starts.back().frame - start.frame);
        }
        return true;
    }

    const Assets& assets_;
    const DefenceRules& rules_ = assets_.rules;
    Part k_ = rules_.constants("combat.schedule");
    int forever_ = k_.whole("FOREVER");
    bool has_tanks_;  ///< which keep the shops to themselves
    List<Maker> makers_ = assets_.makers;
    List<int> booked_ = List<int>(makers_.count(), forever_);  ///< the frame from which each maker is taken
    List<Dated> starts_;
    std::map<int, int> prerequisites_;  ///< the start of each, which is built once
};

}  // namespace comsat::detail::runtime
