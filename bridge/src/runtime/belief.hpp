// Which opening the enemy plays, and why: comsat/models/openings/belief.py, scouted_order.py and reasons.py.
#pragma once

#include "runtime/facts.hpp"
#include "runtime/presumed.hpp"

namespace comsat::detail::runtime {

struct Belief {
    List<double> chances;
    bool unfamiliar = false;
};

/// The scouted build order, aligned against the beginnings of known ones. These form a trie, in which a node's parent
/// comes before it and the root is node 0.
class Aligner {
public:
    Aligner(const Model& model, const Part& race, const Part& openings)
        : k_(model.constants("models.openings.scouted_order")),
          part_(race["alphabet"]),
          trie_(openings.grid<int>("trie")) {}

    /// The score of each node, and whether these are new.
    bool align(const State& state) {
        Query query = queryOf(state);
        if (!scores.empty() && query.clues == query_.clues && query.skips == query_.skips) return false;
        query_ = std::move(query);
        const int length = query_.clues.count();
        // Every gap is charged at the outset, and refunded by a pair.
        Grid<double> gains(query_.skips.count(), length);
        List<double> charged(trie_.rows);
        const double clue_gap = k_.real("CLUE_GAP");
        for (int at = 0; at < length; ++at) {
            const auto& [kind, low, high] = query_.clues[at];
            const double gap = std::min(buckets_ - high, clue_gap);
            charged[0] -= gap;
            for (int bucket = 0; bucket < buckets_; ++bucket) {
                const int letter = kind * buckets_ + bucket;
                gains(letter, at) = -std::max({low - bucket - 1, bucket - high, 0.0}) + gap + query_.skips[letter];
            }
        }
        Grid<double> best(trie_.rows, length + 1);
        scores = charged;
        for (int node = 1; node < trie_.rows; ++node) {
            const int* it = trie_.row(node, 2);  // the parent and the letter
            const double* above = best.row(it[0], 0);
            const double* gain = gains.row(it[1], 0);
            double* row = best.row(node, 0);
            for (int at = 0; at < length; ++at) row[at + 1] = std::max({above[at + 1], row[at], above[at] + gain[at]});
            charged[node] = charged[it[0]] - query_.skips[it[1]];
            scores[node] = charged[node] + row[length];
        }
        return true;
    }

    List<double> scores;

private:
    struct Query {
        List<std::tuple<int, double, double>> clues;  ///< the kind of building, and its interval in buckets
        List<double> skips;                           ///< by letter: what it costs that it was not seen
    };

    Query queryOf(const State& state) const {
        Query query{{}, List<double>(part_.whole("kinds") * buckets_)};
        const int afters = state.block("started_after");
        const int bys = state.block("started_by");
        for (int at = 0; at < dated_.rows; ++at) {
            const double after = state.values[afters + dated_(at, 1)];
            const double by = state.values[bys + dated_(at, 1)];
            if (by > 0 && after < bounds_[buckets_])
                query.clues.emplace_back(std::clamp(dated_(at, 0), 0, 255), placeAmong(bounds_, after),
                                         placeAmong(bounds_, by));
        }
        const List<double> looks{state["looked.main"], state["looked.main_half"], state["looked.main_most"],
                                 state["looked.natural"]};
        const int expansion = state["natural_taken"] == 0 ? part_.whole("depot") : -1;
        const double natural_cost = k_.real("NATURAL_COST");
        for (int bucket = 0; bucket < buckets_; ++bucket) {
            const double middle = (bounds_[bucket] + bounds_[bucket + 1]) / 2;
            double in_main = 0;
            for (int look = 0; look < 3; ++look) in_main += main_costs_[look] * (looks[look] > middle);
            for (int kind = 0; kind * buckets_ < query.skips.count(); ++kind) {
                query.skips[kind * buckets_ + bucket] =
                    kind == expansion ? natural_cost * (looks[3] > middle) : in_main;
            }
        }
        return query;
    }

    Part k_;
    Part part_;
    Grid<int> trie_;
    Grid<int> dated_ = part_.grid<int>("dated");  ///< each dated feature that is a letter: its kind, and its index
    List<double> bounds_ = k_.reals("BOUNDS");
    List<double> main_costs_ = k_.reals("MAIN_COSTS");
    int buckets_ = std::clamp(bounds_.count() - 1, 0, 100);
    Query query_;
};

class OpeningReader {
public:
    OpeningReader(const Rules& rules, const Part& race, const Part& matchup)
        : part(matchup["openings"]),
          k_(rules.model.constants("models.openings.belief")),
          power_(rules.model.root().real("belief_power")),
          ties_(rules.model, part),
          aligner_(rules.model, race, part),
          presumption_(rules, part) {}

    /// `usual` takes the place of `prior`. `facts` has the chance of each of the race's.
    Belief believe(const Evidence& evidence, const List<double>& usual, const List<double>& facts) {
        if (aligner_.align(evidence.state)) weighFits();
        if (evidence.state["scouted"] == 0) return {usual, unfamiliar_};
        Grid<float> inputs(ids.count(), k_.whole("BELIEF_INPUTS"));
        const List<double> shares = sharesOf(evidence);
        const double total = dot(prior, fits_);
        for (int at = 0; at < ids.count(); ++at) {
            const double chance = prior[at] * fits_[at] / total;
            setRow(inputs, at, 0,
                   {std::log(chance + 0.003) / 3, chance, std::log(prior[at]) / 3, std::log(fits_[at] + 1e-4) / 5,
                    std::log(shares[at] + 0.003) / 3, std::log(shares[ids.count() + at] + 0.003) / 3});
        }
        presumption_.fill(evidence.state, inputs, 6);
        const Grid<float> corrections =
            network_ ? network_->predict(evidence.inputs, inputs) : Grid<float>(ids.count(), 1);
        List<double> log_odds;
        const double power = power_ == 1 || evidence.state["by_hand"] != 0 ? 1 : power_;
        for (int at = 0; at < ids.count(); ++at)
            log_odds.push_back(power * (std::log(prior[at] * fits_[at]) + corrections(at, 0)) +
                               std::log(usual[at] / prior[at]));
        Belief belief{softmax(log_odds), unfamiliar_};
        ties_.apply(belief.chances, facts, belief.unfamiliar);
        return belief;
    }

    Part part;
    Part rushes = part["rushes"];  ///< each has the index of its `opening`, and that of its `fact` or -1
    List<std::string> ids = part.lines("ids");
    List<std::string> names = part.lines("names");
    List<double> prior = part.reals("prior");
    List<int> placed = part.wholes("placed");  ///< the rushes that are a matter of where, which the aligner cannot see

private:
    /// An opening's likelihood is the mean fit of its builds.
    void weighFits() {
        const double unfamiliar_score = k_.real("UNFAMILIAR_SCORE");
        const double borrowed = k_.real("BORROWED_BUILDS");
        List<double> builds(prior.count());
        fits_ = builds;
        unfamiliar_ = true;
        for (int at = 0; at < ends_.rows; ++at) {
            const int* it = ends_.row(at, 3);
            fits_[it[1]] += it[2] * std::exp(clip(aligner_.scores[it[0]], -60, 60));
            builds[it[1]] += it[2];
            unfamiliar_ = unfamiliar_ && aligner_.scores[it[0]] < unfamiliar_score;
        }
        const double average = sumOf(fits_) / sumOf(builds);
        for (int at = 0; at < prior.count(); ++at)
            fits_[at] = (fits_[at] + borrowed * average) / (builds[at] + borrowed) + 1e-30;
        fits_[part.whole("other")] += std::exp(unfamiliar_score);
        double usual = 0;
        for (int at = 0; at < prior.count(); ++at) usual += placed.has(at) ? 0 : fits_[at] * prior[at];
        for (const int at : placed) fits_[at] = std::min(fits_[at], k_.real("MOST_RUSH_ODDS") * usual);
    }

    /// The weight of the known builds that have each label, and then of those that could be labelled so.
    List<double> sharesOf(const Evidence& evidence) const {
        List<double> by_group(members_.count());
        for (int build = 0; build < groups_.count(); ++build) by_group[groups_[build]] += evidence.weights[build];
        List<double> shares(2 * ids.count());
        for (int group = 0; group < members_.count(); ++group) {
            for (const int at : members_[group]) shares[at] += by_group[group];
        }
        return shares;
    }

    Part k_;
    double power_;
    Ties ties_;
    Aligner aligner_;
    Presumption presumption_;
    std::unique_ptr<Network> network_ = networkIfAny(part);
    Grid<int> ends_ = part.grid<int>("ends");  ///< a node of the trie, an opening, and how many of its builds end there
    List<int> groups_ = part.wholes("groups");  ///< of each known build. Those of one group count for the same openings
    List<List<int>> members_ = part.ragged("members");
    List<double> fits_;
    bool unfamiliar_ = false;
};

/// The evidence for an opening, in a player's words.
class OpeningReasons {
public:
    OpeningReasons(const Model& model, const Part& race) : model_(model), part_(race["clues"]) {}

    bool builtNothing(const State& state) const {
        const double value = state["seen_building_value"];
        return state["looked.main_most"] >= k_.real("IDLE_FRAMES") && state["killed_buildings"] == 0 && value > 0 &&
               value <= part_.real("depot_value");
    }

    /// `rush` is the reason for one, or empty.
    std::string reason(const State& state, const std::string& rush, bool unfamiliar) const {
        if (state["scouted"] == 0) return k_.text("NOTHING_SCOUTED");
        std::string text = builtNothing(state) ? k_.text("NO_BUILDINGS") : "";
        const auto found = clues(state);
        for (int at = 0; at < std::min(found.count(), k_.whole("MOST_CLUES")); ++at) appendPart(text, found[at].second);
        if (state["looked.natural"] >= k_.real("NATURAL_FRAMES") && state["natural_taken"] == 0)
            appendPart(text, k_.say("NO_NATURAL", {model_.clock(state["looked.natural"])}));
        if (state["depot_in_our_base"] != 0) appendPart(text, k_.say("DEPOT_IN_OUR_BASE", {part_.text("depot")}));
        if (state["gas_steal"] != 0) appendPart(text, k_.say("GAS_STOLEN", {model_.clock(state["gas_steal"])}));
        if (text.empty()) text = k_.text("NOTHING_TELLING");
        if (!rush.empty()) appendPart(text, rush);
        if (unfamiliar) appendPart(text, k_.text("UNFAMILIAR"));
        return text;
    }

private:
    List<std::pair<double, std::string>> clues(const State& state) const {
        const int afters = state.block("started_after");
        const int bys = state.block("started_by");
        List<std::pair<double, std::string>> found;
        for (int at = 0; at < dated_.count(); ++at) {
            const double after = state.values[afters + dated_[at]];
            const double by = state.values[bys + dated_[at]];
            if (by != 0 && (by - after <= exact_frames_ ? after : by) < opening_frames_)
                found.emplace_back(by, startedText(model_, labels_[at], after, by));
        }
        std::sort(found.begin(), found.end());
        return found;
    }

    const Model& model_;
    Part part_;
    Part k_ = model_.constants("models.openings.reasons");
    double exact_frames_ = k_.real("EXACT_FRAMES");
    double opening_frames_ = k_.real("OPENING_FRAMES");
    List<int> dated_ = part_.wholes("dated");
    List<std::string> labels_ = part_.lines("labels");
};

}  // namespace comsat::detail::runtime
