// The win rate of each thing that the bot may play: _Choices of comsat/agent/response.py, and models/bandit.py.
#pragma once

#include "runtime/enemy.hpp"

namespace comsat::detail::runtime {

using Facts = std::map<std::string, double>;

/// Rows of the payoff matrix, with this opponent's games in them, against each possible race's openings.
class Choices {
public:
    /// Each row has a name, and the id of the opening that it is like, if any.
    Choices(const Model& model, const Enemies& enemies, const List<std::string>& names,
            const List<std::string>& openings, bool by_build)
        : rows(names.count()), k_(model.constants("agent.response")), bandit_(model.constants("models.bandit")) {
        for (const Enemy* enemy : enemies) {
            const Part payoffs = enemy->matchup["payoffs"];
            const List<std::string> known = payoffs.lines("rows");
            const List<Grid<double>> tables{payoffs.grid<double>("mean"), payoffs.grid<double>("worth"),
                                            payoffs.grid<double>("games")};
            Gains& gains =
                gains_[enemy] = {payoffs.lines("facts"), payoffs.reals("usual"), payoffs.grid<double>("gains"), {}};
            for (int row = 0; row < names.count(); ++row) {
                const int stored =
                    known.has(openings[row]) ? known.find(openings[row]) : known.count();  // the last is for any other
                gains.rows.push_back(stored);
                const auto is_ours = [&](const Remembered& game) {
                    return game.won && (by_build ? game.build : game.own_opening) == names[row];
                };
                for (int column = 0; column < enemy->reader.ids.count(); ++column) {
                    const auto [mean, worth] = learned(tables[0](stored, column), tables[1](stored, column),
                                                       enemy->memory.games, column, is_ours);
                    rows[row].mean.push_back(mean);
                    rows[row].variance.push_back(mean * (1 - mean) / (worth + 1));
                    rows[row].hope.push_back(mean + bandit_.real("CURIOSITY") * std::sqrt(rows[row].variance.back()));
                    rows[row].games.push_back(tables[2](stored, column));
                }
                for (const Remembered& game : enemy->memory.games) {
                    rows[row].met += is_ours(game);
                    rows[row].won += is_ours(game) && game.won == true;
                }
            }
        }
        for (const Row& row : rows) met += row.met;
        const double word = k_.real("WORD_GAMES");
        for (Row& row : rows) row.trust = word / (word + row.met + k_.real("OTHER_BUILDS_GAMES") * (met - row.met));
    }

    /// What the enemy's facts add to each row's win rate, once their race is known.
    List<double> shifts(const Facts& facts, const Enemies& enemies) const {
        List<double> sums(rows.count());
        const Gains& gains = gains_.at(enemies[0]);
        for (int fact = 0; enemies.count() == 1 && fact < gains.facts.count(); ++fact) {
            const auto found = facts.find(gains.facts[fact]);
            const double surprise = found == facts.end() ? 0 : found->second - gains.usual[fact];
            for (int row = 0; row < rows.count(); ++row)
                sums[row] += rows[row].trust * gains.table(gains.rows[row], fact) * surprise;
        }
        return sums;
    }

    List<double> rates(const List<double>& belief, List<double> shifts) const {
        for (int row = 0; row < rows.count(); ++row)
            shifts[row] = clip(dot(rows[row].mean, belief) + shifts[row], 0, 1);
        return shifts;
    }

    /// Untried rows get the benefit of the doubt only where there is a series of games to learn in.
    int choose(const List<double>& belief, const List<double>& shifts, const List<int>& allowed, double least_gain) {
        const auto score = [&](int row) {
            return shifts[row] + dot(met > 0 ? rows[row].hope : rows[row].mean, belief);
        };
        require(!allowed.empty(), "the model has no opening to suggest");
        const int best = *leastBy(allowed, [&](int row) { return -score(row); });
        if (!allowed.has(current) || score(best) > score(current) + least_gain) current = best;
        return current;
    }

    std::string record(int row) const {
        return rows[row].met > 0 ? k_.say("RECORD", {std::to_string(rows[row].won), std::to_string(rows[row].met)})
                                 : "";
    }

    struct Row {
        List<double> mean;
        List<double> variance;
        List<double> hope;  ///< the mean, raised for what is still unknown
        List<double> games;
        int met = 0;  ///< games against this opponent with a result
        int won = 0;
        double trust = 1;  ///< how much of what is said of it beforehand is left after those
    };

    List<Row> rows;
    int met = 0;
    int current = -1;

private:
    struct Gains {
        List<std::string> facts;
        List<double> usual;
        Grid<double> table;
        List<int> rows;  ///< the table's, for each of ours
    };

    /// A cell's mean and worth, moved by our own results. Older ones count less.
    template <class IsOurs>
    std::pair<double, double> learned(double mean, double worth, const List<Remembered>& games, int column,
                                      IsOurs is_ours) const {
        if (games.empty()) return {mean, worth};
        const double memory = bandit_.real("RESULT_MEMORY");
        const double shared = bandit_.real("SHARED");
        double played = std::min(worth, bandit_.real("MOST_PRIOR_GAMES"));
        double won = mean * played;
        for (int age = 0; age < games.count(); ++age) {
            const Remembered& game = games[games.count() - 1 - age];
            if (!is_ours(game)) continue;
            const double weight = std::pow(memory, age) * (game.belief[column] + shared * (1 - game.belief[column]));
            won += weight * (game.won == true);
            played += weight;
        }
        return {won / played, played};
    }

    Part k_;
    Part bandit_;
    std::map<const Enemy*, Gains> gains_;
};

}  // namespace comsat::detail::runtime
