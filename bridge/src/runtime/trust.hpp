// The facts, mixed with those of the games that this one repeats: mix_facts of comsat/models/memory/trust.py.
#pragma once

#include "runtime/remembered.hpp"

namespace comsat::detail::runtime {

/// The chance that this game repeats each remembered one.
using Recall = List<double>;

/// A game that showed nothing leaves the `usual` chance, so only the rest is evidence.
inline List<double> mixFacts(const Model& model, const Recall& recall, List<double> chances,
                             const List<RememberedBuild>& builds, const List<double>& usual) {
    const Part k = model.constants("models.memory.trust");
    const double least = k.real("LEAST_CHANCE");
    const double news_share = k.real("NEWS_SHARE");
    const double glimpses = model.root()["memory"].real("glimpses");
    const auto log_odds = [&](double chance) { return logit(clip(chance, least, 1 - least)); };
    const double share = sumOf(recall) + 1e-12;
    const double log_games = std::log(clip(share * share / (dot(recall, recall) + 1e-12), 1, 100));
    List<double> odds(builds.count());
    for (int fact = 0; fact < chances.count(); ++fact) {
        double mean = 0;
        double square = 0;
        for (int game = 0; game < builds.count(); ++game) {
            const double answer = builds[game].facts[fact];
            odds[game] = log_odds(answer);
            mean += recall[game] / share * answer;
            square += recall[game] / share * answer * answer;
        }
        const double accord = 1 - 2 * std::sqrt(clip(square - mean * mean, 0, 0.25));
        const double shift = news_share * (log_odds(chances[fact]) - log_odds(usual[fact])) +
                             glimpses * accord * log_games * (dot(recall, odds) / share - log_odds(usual[fact]));
        chances[fact] *= 1 - share;
        for (int game = 0; game < builds.count(); ++game) chances[fact] += recall[game] * sigmoid(odds[game] + shift);
    }
    return chances;
}

}  // namespace comsat::detail::runtime
