// An earlier game as a build, and how like the game in hand it is: comsat/agent/remembered.py and
// comsat/models/memory/likeness.py.
#pragma once

#include "runtime/army.hpp"
#include "runtime/known_builds.hpp"
#include "runtime/past_game.hpp"

namespace comsat::detail::runtime {

constexpr double kUnknown = -1;

/// What a game cannot tell is kUnknown.
struct RememberedBuild {
    /// `state` has the game's evidence.
    RememberedBuild(const Model& model, const PastGame& game, const State& state, const ArmyEstimate& types)
        : frames(game.frames), lost_workers(game.lost_workers) {
        const Part k = model.constants("agent.remembered");
        const int rush_frames = model.constants("game.rush").whole("RUSH_FRAMES");
        const int doubt_frames = model.constants("models.rush").whole("DOUBT_FRAMES");
        readPressure(game, k);
        double nearly = 0;
        for (int at = 0; at < pressure.count(); ++at) {
            const double multiple = pressure[at] / attackThreshold(model, at * kReportFrames);
            const double faint = k.real("FAINT_ATTACK");
            attacks.push_back(pressure[at] < 0 ? kUnknown : clip((multiple - faint) / (1 - faint), 0, 1));
            peaks.push_back(pressure[at] < 0 || at == 0 ? pressure[at] : std::max(pressure[at], peaks.back()));
            if (at * kReportFrames <= doubt_frames) nearly = std::max(nearly, k.real("NEAR_RUSH") * attacks.back());
        }
        rush_frame = game.pressure ? game.rush : game.first_attack.value_or(0);
        if (!game.pressure && rush_frame > rush_frames) rush_frame = 0;
        rushed = rush_frame > 0 ? 1 : pressure[rush_frames / kReportFrames] >= 0 ? nearly : kUnknown;
        distance = state["proxy_production"] + state["proxy_cannons"] == 0 ? state["rush_distance"] : 0;
        for (const auto& [name, counts] : game.army) army.resize(std::max(army.size(), counts.size()));
        for (List<double>& step : army) step = List<double>(types.names.count());
        for (const auto& [name, counts] : game.army) {
            for (int step = 0; types.names.has(name) && step < counts.count(); ++step)
                army[step][types.names.find(name)] = counts[step];
        }
    }

    int frames;
    List<double> lost_workers;  ///< ours, by each step
    List<double> pressure;      ///< at each report
    List<double> attacks;       ///< likewise, from 0 to 1
    List<double> peaks;         ///< the highest pressure by then
    int rush_frame = 0;         ///< or 0
    double rushed = 0;          ///< from 0 to 1
    double distance = 0;        ///< that their army had to walk, or 0
    List<List<double>> army;    ///< by step and type, for as long as it is known
    List<double> facts;
    List<Date> dates;
    List<int> finished;  ///< each threat's frame, or 0
    bool other_race = false;

private:
    /// An older release kept only the first attack, and none from a replay, whose evidence has nothing of our own.
    void readPressure(const PastGame& game, const Part& k) {
        pressure = List<double>(std::clamp(k.whole("REPORTS"), 1, 1000), kUnknown);
        const int last = game.frames / kReportFrames;
        const int first = game.first_attack.value_or(0) / kReportFrames;
        const bool was_live =
            !game.facts.empty() && std::any_of(game.evidence.begin(), game.evidence.end(),
                                               [](const auto& it) { return it.first == "supply_total"; });
        for (int at = 0; at < pressure.count(); ++at) {
            if (game.pressure) {
                pressure[at] = at < game.pressure->count() ? (*game.pressure)[at] : kUnknown;
            } else if (game.first_attack) {
                const bool lasts = at < first + k.whole("ATTACK_FRAMES") / kReportFrames && at <= last;
                pressure[at] = at < first ? 0 : lasts ? game.attack_peak : kUnknown;
            } else if (was_live && at <= last) {
                pressure[at] = 0;
            }
        }
    }
};

/// The chance that the game in hand repeats each remembered one.
class Likeness {
public:
    /// `rates` has those of the model's own facts.
    Likeness(const Model& model, const List<RememberedBuild>& builds, const List<double>& rates) : model_(model) {
        for (const double rate : rates) rates_.push_back(clip(rate, k_.real("RARE"), 1 - k_.real("RARE")));
        const auto weight_of = [&](int at) { return std::pow(k_.real("STEADINESS_MEMORY"), builds.count() - 1 - at); };
        double pairs = k_.real("PRIOR_PAIRS");
        double games = pairs;
        for (int game = 1; game < builds.count(); ++game) {
            double likest = -HUGE_VAL;
            for (int earlier = 0; earlier < game; ++earlier) {
                const double agreed = agreement(builds[game].facts, builds[earlier].facts).in_all;
                const Compared dated = compare(builds[game].dates, builds[earlier].dates);
                likest = std::max(likest, agreed + dated.matched - dated.missed - dated.lacking - dated.extra);
                steadiness_ += weight_of(game) * weight_of(earlier) * std::tanh(agreed / 3);
                pairs += weight_of(game) * weight_of(earlier);
            }
            repeats_ += weight_of(game) * std::tanh(likest / 3);
            games += weight_of(game);
        }
        steadiness_ /= pairs;
        repeats_ /= games;
    }

    /// `reports` has the moment of each game that is like now.
    List<double> weights(const State& state, const List<Date>& dates, const List<double>& facts,
                         const List<RememberedBuild>& builds, const List<int>& reports) const {
        const double peak = state["peak_pressure"] * attackThreshold(model_, state.frame());
        List<double> scores;
        for (int at = 0; at < builds.count(); ++at) {
            const RememberedBuild& build = builds[at];
            const Compared dated = compare(dates, build.dates);
            const auto peak_at = [&](int shift) {
                return build.peaks[std::clamp(reports[at] + shift * slack_reports_, 0, build.peaks.count() - 1)];
            };
            const List<double> terms{dated.missed,
                                     dated.matched,
                                     dated.lacking,
                                     dated.extra,
                                     agreement(facts, build.facts).against,
                                     peak_at(1) >= 0 ? exceeds(peak, peak_at(1)) : 0,
                                     peak_at(-1) >= 0 ? exceeds(peak_at(-1), peak) : 0,
                                     build.other_race ? 1.0 : 0.0,
                                     std::log(builds.count() - at)};
            scores.push_back(dot(terms, weights_));
        }
        const List<double> news{1, steadiness_, repeats_, std::log(builds.count())};
        scores.push_back(std::inner_product(news.begin(), news.end(), weights_.all(kNew + news.count()) + kNew, 0.0));
        List<double> shares = softmax(scores);
        shares.pop_back();
        return shares;
    }

private:
    static constexpr int kNew = 9;  ///< the first of the terms of "something new"

    struct Agreement {
        double in_all = 0;
        double against = 0;
    };

    Agreement agreement(const List<double>& one, const List<double>& other) const {
        Agreement sums;
        for (int at = 0; at < rates_.count(); ++at) {
            const double nats =
                std::log(one[at] * other[at] / rates_[at] + (1 - one[at]) * (1 - other[at]) / (1 - rates_[at]));
            sums.in_all += nats;
            sums.against += std::max(-nats - slight_nats_, 0.0);
        }
        return sums;
    }

    double exceeds(double army, double other) const {
        return clip(std::log((army + small_army_) / (other + small_army_)), 0, 2);
    }

    struct Compared {
        double missed = 0;
        double matched = 0;
        double lacking = 0;
        double extra = 0;
    };

    /// A building that one game has counts against the other only if a look would have shown it.
    Compared compare(const List<Date>& dates, const List<Date>& past) const {
        Compared sums;
        for (int at = 0; at < dates.count(); ++at) {
            const Date& now = dates[at];
            const Date& then = past[at];
            const double slack = slack_frames_ + slack_share_ * (now.by > 0 ? now.by : then.by);
            if (now.by > 0 && then.by > 0) {
                sums.missed += clip((now.after - then.by) / slack, 0, 2) + clip((then.after - now.by) / slack, 0, 2);
                if (now.by - now.after <= exact_frames_ && then.by - then.after <= exact_frames_)
                    sums.matched += std::exp(-2 * std::abs(now.by - then.by) / slack);
            } else if (then.by > 0 && then.by <= build_frames_) {
                sums.lacking += clip((now.looked - then.by) / slack / 2, 0, 1);
            } else if (now.by > 0 && now.by <= build_frames_) {
                sums.extra += clip((then.looked - now.by) / slack / 2, 0, 1);
            }
        }
        return sums;
    }

    const Model& model_;
    Part k_ = model_.constants("models.memory.likeness");
    List<double> weights_ = model_.root()["memory"].numbers("likeness");
    List<double> rates_;
    double steadiness_ = 0;  ///< how alike all the games are
    double repeats_ = 0;     ///< how like each is to the likest before it
    int slack_reports_ = k_.whole("ARRIVAL_SLACK_REPORTS");
    double slight_nats_ = k_.real("SLIGHT_NATS");
    double small_army_ = k_.real("SMALL_ARMY");
    double slack_frames_ = k_.real("SLACK_FRAMES");
    double slack_share_ = k_.real("SLACK_SHARE");
    double build_frames_ = k_.real("BUILD_FRAMES");
    double exact_frames_ = k_.real("EXACT_FRAMES");
};

}  // namespace comsat::detail::runtime
