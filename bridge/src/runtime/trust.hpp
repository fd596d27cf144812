// A chance of the model's, blended with what happened in the remembered games: comsat/models/memory/trust.py.
#pragma once

#include "runtime/network.hpp"

namespace comsat::detail::runtime {

struct Recall {
    List<double> weights;  ///< of each game, which add up to the chance that this one repeats one of them
    double steadiness = 0;
};

struct Asked {
    double chance;         ///< by this game alone
    List<double> answers;  ///< of each game, or below 0 where it cannot tell
    double usual;          ///< what a game that showed nothing would have answered, or else `chance`
    std::array<double, 2> cues;
};

class Trust {
public:
    Trust(const Model& model, const char* kind) : k_(model.constants("models.memory.trust")) {
        if (model.root()["memory"].has(kind)) network_ = std::make_unique<Network>(model.root()["memory"][kind]);
    }

    double blend(const Recall& recall, const Asked& asked, double frame) {
        const double usual = logOdds(asked.usual);
        const double news = news_share_ * (logOdds(asked.chance) - usual);
        Sums sums;
        for (int game = 0; game < recall.weights.count(); ++game) {
            const double weight = recall.weights[game];
            const double answer = asked.answers[game];
            if (answer < 0) continue;
            const double odds = logOdds(answer);
            sums.share += weight;
            sums.squared_shares += weight * weight;
            sums.answers += weight * answer;
            sums.squares += weight * answer * answer;
            sums.odds += weight * odds;
            sums.repeated += weight * sigmoid(odds + news);
            sums.most += weight * fourthPower(answer);
            sums.doubt += weight * fourthPower(1 - answer);
        }
        const double share = sums.share;
        const double plain = clip((1 - share) * asked.chance + sums.repeated, 1e-6, 1 - 1e-6);
        if (!network_) return plain;
        const double mean = sums.answers / share;
        const double games = std::log(clip(share * share / sums.squared_shares, 1, 100));
        Grid<float> inputs(1, k_.whole("TRUST_INPUTS"));
        setRow(inputs, 0, 0,
               {logOdds(asked.chance) / 3, logOdds(mean) / 3, sums.odds / share / 3,
                (sums.odds / share - usual) * games / 3,
                2 * std::sqrt(clip(sums.squares / share - mean * mean, 0, 1) + 1e-4), sums.most / share,
                sums.doubt / share, share, games / 2, recall.steadiness, frame / time_frames_, usual / 3, asked.cues[0],
                asked.cues[1]});
        return sigmoid(logit(plain) + share * network_->predict({}, inputs)(0, 0));
    }

private:
    /// Each game counts by its weight.
    struct Sums {
        double share = 1e-12;
        double squared_shares = 1e-12;
        double answers = 0;
        double squares = 0;
        double odds = 0;
        double repeated = 0;
        double most = 0;
        double doubt = 0;
    };

    static double fourthPower(double x) { return x * x * x * x; }
    double logOdds(double chance) const { return logit(clip(chance, least_, 1 - least_)); }

    Part k_;
    double least_ = k_.real("LEAST_CHANCE");
    double news_share_ = k_.real("NEWS_SHARE");
    double time_frames_ = k_.real("TIME_FRAMES");
    std::unique_ptr<Network> network_;
};

}  // namespace comsat::detail::runtime
