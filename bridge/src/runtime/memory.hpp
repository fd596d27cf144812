// What an opponent's history means for the next game: comsat/agent/memory.py, and predict_opening of models/bandit.py.
#pragma once

#include "runtime/model.hpp"
#include "runtime/past_game.hpp"

namespace comsat::detail::runtime {

/// An earlier game, labelled under this model.
struct Remembered {
    const std::string& played() const { return build.empty() ? own_opening : build; }

    std::optional<bool> won;
    std::string build;
    std::string own_opening;
    List<double> belief;  ///< over their openings
    List<double> facts;
    int frames;
    std::optional<int> first_attack;
    std::map<std::string, int> finished_by;
};

/// Of one matchup against one opponent.
class Memory {
public:
    explicit Memory(const Model& model)
        : k(model.constants("agent.memory")), bandit_(model.constants("models.bandit")) {}

    /// Three rates of forgetting, and replying to our last build, are each trusted as well as they have predicted.
    List<double> nextOpening(const List<double>& prior) const {
        if (games.empty()) return prior;
        const Grid<double> habits = bandit_.grid<double>("HABITS");
        const double memory = bandit_.real("TRUST_MEMORY");
        List<List<double>> counts(habits.rows, List<double>(prior.count()));
        List<double> trust(habits.rows + 1);
        std::map<std::string, List<double>> replies;
        List<double>* reply = nullptr;  // to our last build
        const auto predictions = [&] {
            List<List<double>> each;
            for (int at = 0; at < habits.rows; ++at)
                each.push_back(normalised(mixed(1, counts[at], habits(at, 1), prior)));
            each.push_back(reply != nullptr ? normalised(mixed(1, *reply, bandit_.real("REPLY_PRIOR_GAMES"), each[0]))
                                            : each[0]);
            return each;
        };
        for (const Remembered& game : games) {
            const auto each = predictions();
            for (int at = 0; at < trust.count(); ++at)
                trust[at] = memory * trust[at] + std::log(dot(each[at], game.belief) + bandit_.real("SURPRISE"));
            for (int at = 0; at < habits.rows; ++at) counts[at] = mixed(habits(at, 0), counts[at], 1, game.belief);
            if (reply != nullptr) *reply = mixed(memory, *reply, 1, game.belief);
            reply = &replies.emplace(game.played(), List<double>(prior.count())).first->second;
        }
        const List<double> shares = softmax(mixed(1, trust, 1, bandit_.reals("FIRST_TRUST")));
        const auto each = predictions();
        List<double> next(prior.count());
        for (int at = 0; at < shares.count(); ++at) next = mixed(1, next, shares[at], each[at]);
        return next;
    }

    /// The chance of each fact in the next game, before anything is seen.
    List<double> nextFacts(const List<double>& prior) const {
        List<double> sums(prior.count());
        double weight = 0;
        for (const Remembered& game : games) {
            sums = mixed(k.real("FACT_MEMORY"), sums, 1, game.facts);
            weight = k.real("FACT_MEMORY") * weight + 1;
        }
        return mixed(1 / (weight + prior_games_), sums, prior_games_ / (weight + prior_games_), prior);
    }

    /// How far this opponent's habits move the log-odds of each fact.
    List<double> factShifts(const List<double>& prior) const {
        const double rare = k.real("RARE");
        List<double> shifts = nextFacts(prior);
        for (int at = 0; at < shifts.count(); ++at)
            shifts[at] = logit(rare + (1 - 2 * rare) * shifts[at]) - logit(rare + (1 - 2 * rare) * prior[at]);
        return shifts;
    }

    /// The soonest finish of a threat in the last games, or 0.
    int habit(const std::string& name) const {
        std::optional<int> soonest;
        for (int at = firstOfHabits(); at < games.count(); ++at) {
            const auto found = games[at].finished_by.find(name);
            if (found != games[at].finished_by.end())
                soonest = std::min(soonest.value_or(found->second), found->second);
        }
        return soonest.value_or(0);
    }

    /// How often the first attack came within the next minute, of the games that had got this far without one.
    double attackHabit(int frame) const {
        double waiting = 0;
        double came = 0;
        for (int at = firstOfHabits(); at < games.count(); ++at) {
            const int first = games[at].first_attack.value_or(INT32_MAX);
            if (games[at].frames <= frame || first <= frame) continue;
            ++waiting;
            came += first <= frame + attack_frames_;
        }
        return came / (waiting + prior_games_);
    }

    Part k;
    List<Remembered> games;  ///< oldest first

private:
    int firstOfHabits() const { return std::max(games.count() - habit_games_, 0); }

    static List<double> normalised(const List<double>& values) { return mixed(1 / sumOf(values), values, 0, values); }

    Part bandit_;
    double prior_games_ = k.real("PRIOR_GAMES");
    int habit_games_ = std::max(k.whole("HABIT_GAMES"), 0);
    int attack_frames_ = k.whole("ATTACK_FRAMES");
};

}  // namespace comsat::detail::runtime
