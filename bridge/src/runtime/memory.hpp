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
    std::string own_opening;  ///< or our race, if that was another
    List<double> belief;      ///< over their openings
};

/// Of the games in which one opponent played one race.
class Memory {
public:
    explicit Memory(const Model& model)
        : k(model.constants("agent.memory")), bandit_(model.constants("models.bandit")) {}

    /// Three rates of forgetting, and replying to our last build, are each trusted as well as they have predicted.
    List<double> nextOpening(const List<double>& prior) const {
        if (all.empty()) return prior;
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
        for (const Remembered& game : all) {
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

    /// How often something held lately, from whether it did in each game. Empty if it never did.
    std::string record(const List<char>& held) const {
        const int told = std::clamp(k.whole("TOLD_GAMES"), 0, held.count());
        const auto count = std::count(held.end() - told, held.end(), 1);
        return count > 0 ? k.say("RECORD", {std::to_string(count), std::to_string(told)}) : "";
    }

    Part k;
    List<Remembered> all;    ///< oldest first
    List<Remembered> games;  ///< those in which we played this race, since results do not carry over

private:
    static List<double> normalised(const List<double>& values) { return mixed(1 / sumOf(values), values, 0, values); }

    Part bandit_;
};

}  // namespace comsat::detail::runtime
