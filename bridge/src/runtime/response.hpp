// Which opening to play, and which of the bot's builds: Adviser of comsat/agent/response.py.
#pragma once

#include "runtime/choices.hpp"

namespace comsat::detail::runtime {

/// A belief is over the openings of each of the first `enemies`, one race after another.
class Responder {
public:
    Responder(const Rules& rules, const Enemies& enemies, const OwnBuild& own_build, List<Build> builds)
        : rules_(rules),
          own_build_(own_build),
          builds_(std::move(builds)),
          openings_(openingsOf(enemies)),
          ids_(each(openings_, &OwnOpening::id)),
          choices_(rules.model, enemies, ids_, ids_, false),
          build_choices_(rules.model, enemies, each(builds_, &Build::name), each(builds_, &Build::opening), true) {
        for (Enemy* enemy : enemies) {
            for (const std::string& name : enemy->reader.part.lines("labels")) enemy_labels_.push_back(name);
            known_[enemy] = each(openingsOf({enemy}), &OwnOpening::id);
        }
        // The few rushes in the games are mostly those that the game outlived, so their payoffs say little.
        usual_ = narrowed(upTo(ids_.count()), [&](int row) {
            return !own_build.openings.rushes.has(ids_[row]) && ids_[row] != own_build.openings.other;
        });
        usual_ = open_ = narrowed(usual_, [&](int row) { return openings_[row].games >= k_.whole("FEWEST_GAMES"); });
        k_["DIES_TO"].json().forEachMember([&](const std::string& fact, const Json& /*parts*/) {
            dies_to_.emplace_back(fact, k_["DIES_TO"].lines(fact));
        });
    }

    void played(const std::string& name) {
        if (const int row = each(builds_, &Build::name).find(name); row >= 0) build_choices_.current = row;
    }

    /// `enemies` are those that are still possible.
    const Response& respond(int frame, const List<double>& belief, const Facts& facts, const Enemies& enemies) {
        dangers_ = keep(upTo(dies_to_.count()), [&](int at) {
            const auto found = facts.find(dies_to_[at].first);
            return found != facts.end() && found->second > likely_ && !own_build_.hasExpanded();
        });
        const bool begun = choices_.current >= 0;
        if (begun && frame >= rules_.opening_frames && killerOf(response_.opening).empty())
            return builds_.empty() ? response_ : withBuild(k_.text("OVER"));
        const bool by_rule = enemies[0]->matchup["own_rules"].whole("by_rule") != 0;
        const auto is_known = [&](int row) {
            return std::any_of(enemies.begin(), enemies.end(),
                               [&](const Enemy* it) { return known_.at(it).has(ids_[row]); });
        };
        const auto is_reachable = [&](int row) { return !by_rule || own_build_.canReach(openings_[row], frame); };
        const auto survives = [&](int row) { return killerOf(ids_[row]).empty(); };
        const List<int> fitting = keep(keep(open_, is_known), is_reachable);
        if (!fitting.empty() || begun) open_ = fitting.empty() ? List<int>{choices_.current} : fitting;
        List<int> allowed = keep(open_, survives);
        // It is better to change course than to go on with what dies.
        if (allowed.empty()) allowed = narrowed(keep(keep(usual_, survives), is_known), is_reachable);
        if (allowed.empty()) allowed = {ids_.find(own_build_.openings.other)};
        const auto dying = std::find_if_not(usual_.begin(), usual_.end(), survives);
        const std::string killer = dying == usual_.end() ? "" : killerOf(ids_[*dying]);
        explain(belief, choices_.shifts(facts, enemies), allowed, !fitting.empty(),
                killer.empty() ? "" : k_.say("SURVIVES", {wordsOf(killer), percent(facts.at(killer))}));
        return builds_.empty() ? response_ : withBuild(chooseBuild(frame, belief, facts, enemies));
    }

private:
    template <class Item>
    static List<std::string> each(const List<Item>& items, std::string Item::*field) {
        List<std::string> texts;
        for (const Item& item : items) texts.push_back(item.*field);
        return texts;
    }

    /// Each once, as it is in the matchup that plays it most.
    static List<OwnOpening> openingsOf(const Enemies& enemies) {
        List<OwnOpening> all;
        for (const Enemy* enemy : enemies) {
            for (int at = 0; at < enemy->matchup["own_openings"].count(); ++at)
                all.emplace_back(enemy->matchup["own_openings"][at]);
        }
        sortBy(all, [](const OwnOpening& it) { return it.games; });
        List<OwnOpening> distinct;
        for (const OwnOpening& opening : all) {
            const int at = each(distinct, &OwnOpening::id).find(opening.id);
            at >= 0 ? void(distinct[at] = opening) : distinct.push_back(opening);
        }
        return distinct;
    }

    /// The rows that pass, or all if none does.
    template <class Test>
    static List<int> narrowed(const List<int>& rows, Test test) {
        const List<int> left = keep(rows, test);
        return left.empty() ? rows : left;
    }

    static std::string wordsOf(std::string fact) {
        std::replace(fact.begin(), fact.end(), '_', ' ');
        return fact;
    }

    /// The first likely fact that the opening dies to, unless it is one of `spared`; or else nothing.
    std::string killerOf(const std::string& opening, const std::vector<std::string>& spared = {}) const {
        for (const int at : dangers_) {
            const auto& [fact, parts] = dies_to_[at];
            const auto is_part = [&](const std::string& part) { return opening.find(part) != std::string::npos; };
            if (std::any_of(parts.begin(), parts.end(), is_part) && std::count(spared.begin(), spared.end(), fact) == 0)
                return fact;
        }
        return {};
    }

    /// `forced` says why other openings are ruled out, if any are.
    void explain(const List<double>& belief, const List<double>& shifts, const List<int>& allowed, bool reachable,
                 const std::string& forced) {
        const int row = choices_.choose(belief, shifts, allowed, k_.real("SWITCH_GAIN"));
        const List<double> rates = choices_.rates(belief, shifts);
        List<double> squares = belief;
        for (double& chance : squares) chance *= chance;
        const double sure = k_.real("NINETY_PERCENT");
        const double rate = rates[row];
        const double variance = dot(choices_.rows[row].variance, squares);
        const int likeliest = argmax(belief);
        response_ = {};
        response_.reason = k_.say("WINS", {percent(rate)}) +
                           k_.say("LIKELIEST", {enemy_labels_[likeliest], percent(belief[likeliest])});
        const List<int> others = keep(allowed, [&](int other) { return other != row; });
        if (!forced.empty()) {
            response_.decisive = true;
            response_.reason += forced;
        } else if (const int* rival = leastBy(others, [&](int other) { return -rates[other]; })) {
            const double rival_rate = rates[*rival];
            response_.decisive =
                rate - rival_rate > sure * std::sqrt(variance + dot(choices_.rows[*rival].variance, squares));
            response_.reason += k_.say(response_.decisive ? "CLEARLY_BETTER" : "NO_BETTER",
                                       {openings_[*rival].part.text("label"), percent(rival_rate)});
        } else {
            response_.reason += k_.text(reachable ? "ONLY_FIT" : "LEFT_KNOWN");
        }
        response_.reason += choices_.record(row);
        response_.opening = ids_[row];
        response_.name = openings_[row].part.text("name");
        response_.win_rate = rounded(clip(rate, 0, 1), 1e4);
        response_.low = rounded(clip(rate - sure * std::sqrt(variance), 0, 1), 1e4);
        response_.high = rounded(clip(rate + sure * std::sqrt(variance), 0, 1), 1e4);
        for (double& chance : squares = belief) chance = chance > 0;
        response_.games = whole(dot(choices_.rows[row].games, squares));
    }

    /// What a build's repertoire says of it.
    struct Purpose {
        std::pair<double, std::string> good;  ///< the likeliest fact that it is good against
        std::pair<double, std::string> never;
        bool dies;
    };

    Purpose purposeOf(const Build& build, const Facts& facts) const {
        const auto likeliest = [&](const std::vector<std::string>& names) {
            const std::string* name = leastBy(names, [&](const std::string& it) { return -facts.at(it); });
            return name == nullptr ? std::make_pair(0.0, std::string())
                                   : std::make_pair(facts.at(*name), wordsOf(*name));
        };
        return {likeliest(build.good_against), likeliest(build.never_against),
                !killerOf(build.opening, build.good_against).empty()};
    }

    List<int> allowedBuilds(int frame, const List<Purpose>& purposes) const {
        const int current = build_choices_.current;
        const bool must_leave = current >= 0 && (purposes[current].dies || purposes[current].never.first > likely_);
        const List<int> playable = keep(upTo(builds_.count()), [&](int row) {
            if (current < 0 || current == row || frame == 0) return current < 0 || current == row;
            const int like = ids_.find(builds_[row].opening);
            return like >= 0 ? own_build_.canReach(openings_[like], frame)
                             : must_leave || purposes[row].good.first > likely_;
        });
        const List<int> safe = keep(upTo(builds_.count()), [&](int row) { return !purposes[row].dies; });
        return safe.empty() ? playable : narrowed(safe, [&](int row) { return playable.has(row); });
    }

    std::string chooseBuild(int frame, const List<double>& belief, const Facts& facts, const Enemies& enemies) {
        Choices& choices = build_choices_;
        List<Purpose> purposes;
        for (const Build& build : builds_) purposes.push_back(purposeOf(build, facts));
        const List<int> allowed = allowedBuilds(frame, purposes);
        List<double> shifts = choices.shifts(facts, enemies);
        const List<double> rates = choices.rates(belief, shifts);
        for (int at = 0; at < shifts.count(); ++at)
            shifts[at] += choices.rows[at].trust * (k_.real("GOOD_GAIN") * purposes[at].good.first -
                                                    k_.real("NEVER_LOSS") * purposes[at].never.first);
        const int row = choices.choose(belief, shifts, allowed, k_.real("BUILD_SWITCH_GAIN"));
        const auto& [good, never, dies] = purposes[row];
        const std::string meant = k_.say("MEANT_FOR", {good.second, percent(good.first)});
        if (good.first > likely_) return meant + choices.record(row);
        const Purpose* shunned = leastBy(purposes, [](const Purpose& it) { return -it.never.first; });
        if (shunned->never.first > likely_ && never.first <= likely_) {
            return k_.say("AVOIDS", {builds_[static_cast<int>(shunned - purposes.data())].name, shunned->never.second,
                                     percent(shunned->never.first)}) +
                   choices.record(row);
        }
        std::string reason = k_.say("WINS", {percent(rates[row])}) + choices.record(row);
        const bool is_best = keep(allowed, [&](int other) { return rates[other] > rates[row]; }).empty();
        if (choices.met > 0 && choices.rows[row].met < k_.whole("FEWEST_GAMES") && !is_best)
            return reason + k_.text("UNTRIED");
        if (choices.met > 0 || sumOf(choices.rows[row].games) > 0) return reason;
        return good.first > 0 ? meant : k_.text("NO_GAMES");
    }

    const Response& withBuild(std::string reason) {
        response_.build = builds_[std::max(build_choices_.current, 0)].name;
        response_.build_reason = std::move(reason);
        return response_;
    }

    const Rules& rules_;
    const OwnBuild& own_build_;
    Part k_ = rules_.model.constants("agent.response");
    List<Build> builds_;
    List<OwnOpening> openings_;
    List<std::string> ids_;
    Choices choices_;
    Choices build_choices_;
    List<std::string> enemy_labels_;
    std::map<const Enemy*, List<std::string>> known_;  ///< the ids that are played against each
    double likely_ = k_.real("LIKELY");
    List<std::pair<std::string, List<std::string>>> dies_to_;  ///< a fact, and parts of the ids that die to it
    List<int> dangers_;                                        ///< those of them that are likely now
    List<int> usual_;
    List<int> open_;
    Response response_;
};

}  // namespace comsat::detail::runtime
