// The chance of each fact, and the evidence for it: comsat/models/facts/forecast.py, votes.py and reasons.py.
#pragma once

#include "runtime/known_builds.hpp"
#include "runtime/network.hpp"
#include "runtime/relations.hpp"

namespace comsat::detail::runtime {

/// "pool started about 1:10"
inline std::string startedText(const Model& model, const std::string& label, double after, double by) {
    const Part k = model.constants("models.facts.reasons");
    return by - after <= k.real("EXACT_FRAMES") ? k.say("STARTED_ABOUT", {label, model.clock((after + by) / 2)})
                                                : k.say("STARTED_BY", {label, model.clock(by)});
}

/// The facts that can be true of one race. Those that the network knows come first.
class RaceFacts {
public:
    struct Reason {
        std::string text;
        bool any_seen = false;
    };

    RaceFacts(const Model& model, const Part& race)
        : names(race["facts"].lines("names")),
          most(model.constants("models.facts.forecast").real("SETTLED")),
          model_(model),
          part_(race["facts"]) {
        see({});
    }

    /// Takes the table of the starts that were seen.
    void see(const List<Started>& table) {
        const Bounds before = std::exchange(seen_, set_.bounds(table, 0));
        Bounds sure = seen_;
        Bounds presumed = seen_;
        List<int> changed;
        for (int event = 0; event < seen_.low.rows; ++event) {
            if (high(event) == kNever) seen_.low(event, 0) = 0;
            if (high(event) == kNever || once_[event] == 0) sure.low(event, 0) = 0;
            if (high(event) == kNever) presumed.low(event, 0) = kNever;
            if (before.low.rows == 0 || before.low(event, 0) != low(event) || before.high(event, 0) != high(event))
                changed.push_back(event);
        }
        if (changed.empty()) return;
        for (const int event : changed) moveBuilds(event);
        settled = set_.verdicts(sure).cells;
        presumed_ = set_.verdicts(presumed).cells;
        verdicts_ = set_.verdicts(moved_);
        for (int fact = 0; fact < names.count(); ++fact) {
            const List<int>& events = events_[fact];
            if (std::any_of(events.begin(), events.end(), [&](int event) { return changed.has(event); }))
                reasons[fact] = reasonFor(fact);
        }
    }

    List<double> chances(const Evidence& evidence) {
        Grid<float> item_inputs(names.count(), k_.whole("FACT_INPUTS"));
        List<double> found = vote(evidence, item_inputs);
        const Grid<float> corrections = network_ ? network_->predict(evidence.inputs, item_inputs) : Grid<float>();
        for (int fact = 0; fact < names.count(); ++fact)
            found[fact] = sigmoid(found[fact] + (fact < corrections.rows ? corrections(fact, 0) : 0));
        return settle(found);
    }

    /// In line with what scouting has settled, and with each other.
    List<double> settle(List<double> chances) const {
        const double least = k_.real("LEAST_CHANCE");
        for (int fact = 0; fact < names.count(); ++fact)
            chances[fact] =
                clip(chances[fact], settled[fact] == kYes ? most : least, settled[fact] == kNo ? 1 - most : most);
        relations_.reconcile(chances, settled);
        return chances;
    }

    /// How many are the model's own. A user's follow them.
    int declared() const {
        return part_.has("declared") ? std::clamp(part_.whole("declared"), 0, names.count()) : names.count();
    }

    List<std::string> names;
    List<Short> settled;  ///< the verdict that is sure
    List<Reason> reasons = List<Reason>(names.count());
    double most;  ///< the chance of what is settled

private:
    int low(int event) const { return seen_.low(event, 0); }
    int high(int event) const { return seen_.high(event, 0); }

    /// Each known build is moved into the interval that was seen, so that even a fact that none has can be found true.
    void moveBuilds(int event) {
        const int builds = known_.low.columns;
        const int after = low(event);
        const int by = high(event);
        Short* lows = moved_.low.row(event, builds);
        Short* highs = moved_.high.row(event, builds);
        std::copy_n(known_.low.row(event, builds), builds, lows);
        std::copy_n(known_.high.row(event, builds), builds, highs);
        for (int build = 0; by < kNever && build < builds; ++build) {
            if (within(highs[build], after, by)) continue;
            // One that is far too late is spread over the interval, as it says nothing of where in it.
            const double place = build * 0.618034 - static_cast<int>(build * 0.618034);
            const double frame =
                highs[build] - by < 1000 ? clip(highs[build], after, by) : by - place * place * (by - after);
            lows[build] = highs[build] = static_cast<Short>(frame);
        }
    }

    Reason reasonFor(int fact) const {
        const Part k = model_.constants("models.facts.reasons");
        const Part labels = part_["labels"][fact];
        std::string seen;
        std::string unseen;
        for (int at = 0; at < events_[fact].count(); ++at) {
            const int event = events_[fact][at];
            const std::string& label = labels[at].text();
            if (high(event) == kNever) {
                appendPart(unseen, label, ", ");
            } else {
                appendPart(seen, visits_[event] != 0 ? k.say("VISITED", {label, model_.clock(high(event))})
                                                     : startedText(model_, label, low(event), high(event)));
            }
        }
        Reason reason{seen, !seen.empty()};
        if (!unseen.empty()) appendPart(reason.text, k.say("NOT_SEEN", {unseen}));
        return reason;
    }

    /// The weight of the builds that say no, and of those that say yes, for each fact.
    Grid<float> tally(const Evidence& evidence, double temperature) const {
        const int builds = verdicts_.columns;
        const float faint = single(model_.constants("models.facts.votes").real("FAINT"));
        List<float> all = exponentials(evidence.scores, single(1 / std::max(temperature, 1e-3)));
        all.all(builds);
        float* weights = all.data();
        const float* scores = evidence.scores.data();
        for (int at = 0; at < builds; ++at) weights[at] = keptIf(scores[at] >= faint, weights[at]);
        Grid<float> votes(names.count(), 2);
        for (int fact = 0; fact < names.count(); ++fact) {
            const Short* verdicts = verdicts_.row(fact, builds);
            votes(fact, 0) = sumOver(builds, [&](int at) { return keptIf(verdicts[at] == kNo, weights[at]); });
            votes(fact, 1) = sumOver(builds, [&](int at) { return keptIf(verdicts[at] == kYes, weights[at]); });
        }
        return votes;
    }

    /// Returns the known builds' log-odds, and fills in the network's inputs.
    List<double> vote(const Evidence& evidence, Grid<float>& inputs) const {
        const List<double> temperatures = model_.constants("models.facts.votes").reals("TEMPERATURES");
        const std::array<Grid<float>, 2> votes{tally(evidence, temperatures[0]), tally(evidence, temperatures[1])};
        const State& state = evidence.state;
        const List<double> looks{state["looked.main"], state["looked.main_half"], state["looked.main_most"],
                                 state["looked.natural"]};
        const double prior = k_.real("PRIOR_VOTES");
        const double least = k_.real("LEAST_CHANCE");
        const double fit = std::tanh(evidence.best_score / 8);
        List<double> log_odds;
        for (int fact = 0; fact < names.count(); ++fact) {
            const auto total = [&](const Grid<float>& it) { return it(fact, 0) + it(fact, 1) + prior; };
            const auto share = [&](const Grid<float>& it) {
                return clip((it(fact, 1) + prior * rates_[fact]) / total(it), least, 1 - least);
            };
            const double sharp = logit(share(votes[0])) / 3;
            const double soft = logit(share(votes[1])) / 3;
            const int event = subjects_(fact, 0);
            const double deadline = subjects_(fact, 1);
            const double sign = subjects_(fact, 2);
            setRow(inputs, fact, 0,
                   {sharp, soft, share(votes[0]), share(votes[1]), logit(rates_[fact]) / 3,
                    1.0 * (presumed_[fact] == kYes), 1.0 * (presumed_[fact] == kOpen)});
            if (high(event) < kNever) {
                setRow(inputs, fact, 7,
                       {sign, sign * std::tanh((deadline - high(event)) / 1000),
                        sign * std::tanh((deadline - low(event)) / 1000)});
            } else {
                setRow(inputs, fact, 10, {sign * std::tanh((state.frame() - deadline) / 2000)});
                for (int at = 0; at < looks.count(); ++at)
                    setRow(inputs, fact, 11 + at, {sign * std::min(looks[at] / deadline, 1.2)});
            }
            setRow(inputs, fact, 15, {std::log(total(votes[0])) / 3 * sharp, fit * sharp});
            log_odds.push_back(1.5 * (sharp + soft));
        }
        return log_odds;
    }

    const Model& model_;
    Part part_;
    Part k_ = model_.constants("models.facts.forecast");
    FactSet set_{part_["set"]};
    Relations relations_{model_, part_};
    std::unique_ptr<Network> network_ = networkIfAny(part_);
    List<int> once_ = part_.wholes("once");      ///< by event: whether the one that was seen is surely the first
    List<int> visits_ = part_.wholes("visits");  ///< likewise
    List<List<int>> events_ = part_.ragged("events");
    List<double> rates_ = part_.reals("rates");
    Grid<int> subjects_ = part_.grid<int>("subjects");  ///< of a fact's first clause: its event, deadline and sign
    Bounds known_{part_.grid<Short>("low"), part_.grid<Short>("high")};
    Bounds moved_ = known_;
    Bounds seen_;
    List<Short> presumed_;  ///< the verdict if nothing unseen came sooner
    Grid<Short> verdicts_;  ///< of the moved builds
};

}  // namespace comsat::detail::runtime
