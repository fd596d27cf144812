// What the bot has built, and which ids that leaves open: comsat/agent/own_build.py and models/openings/rules.py.
#pragma once

#include <set>

#include "runtime/verdicts.hpp"

namespace comsat::detail::runtime {

struct Step {
    int frame;
    int type;
    Point place{-1, -1};
};

/// The rules that give a build its id.
class OpeningRules {
public:
    OpeningRules(const Rules& rules, const Part& part)
        : rushes(part.lines("rushes")), other(part.text("other")), rules_(rules), part_(part) {}

    /// When each of the rules' events came in the opening.
    Bounds boundsOf(const List<Step>& steps, const List<Point>& home = {}) const {
        List<Started> starts;
        for (const Step& it : steps) {
            if (it.frame < rules_.opening_frames)
                starts.push_back({it.type, false, it.frame, it.frame, distanceOf(it.place, home)});
        }
        return set_.bounds(starts, kNever);
    }

    /// With `usual`, rushes are left aside.
    std::string idOf(const Bounds& bounds, bool usual) const {
        const List<Short> verdicts = set_.verdicts(bounds).cells;
        for (int at = 0; !usual && at < rushes.count(); ++at) {
            if (verdicts[at] == kYes) return rushes[at];
        }
        const List<std::string> words = wordsOf(verdicts);
        return words.count() < parts_.count() ? other
                                              : std::accumulate(words.begin(), words.end(), part_.text("letter"));
    }

    /// One from each part, up to the first part that has none that is true.
    List<std::string> wordsOf(const Bounds& bounds) const { return wordsOf(set_.verdicts(bounds).cells); }

    List<std::string> rushes;
    std::string other;

private:
    List<std::string> wordsOf(const List<Short>& verdicts) const {
        List<std::string> found;
        int first = -1;
        for (const List<int>& words : parts_) {
            const auto word = std::find_if(words.begin(), words.end(), [&](int at) {
                return verdicts[rushes.count() + at] == kYes && (follows_[at].empty() || follows_[at].has(first));
            });
            if (word == words.end()) break;
            if (first < 0) first = *word;
            found.push_back(words_[*word]);
        }
        return found;
    }

    const Rules& rules_;
    Part part_;
    FactSet set_{part_["set"]};  ///< the rushes', and then the words'
    List<std::string> words_ = part_.lines("words");
    List<List<int>> parts_ = part_.ragged("parts");
    List<List<int>> follows_ = part_.ragged("follows");  ///< the first words that each may follow; any, if none
};

/// One of the bot's race.
struct OwnOpening {
    explicit OwnOpening(const Part& source) : part(source) {}

    Part part;
    std::string id = part.text("id");
    int games = part.whole("games");
    Grid<int> example = part.grid<int>("example");  ///< the frame and type of each step
};

class OwnBuild {
public:
    OwnBuild(const Rules& rules, const PlayerInfo& player, const Part& matchup)
        : openings(rules, matchup["own_rules"]),
          rules_(rules),
          home_(player.start ? List<Point>{*player.start} : List<Point>{}),
          telling_(rules.model.race(player.race)["alphabet"].wholes("types")),
          depot_(rules.model.race(player.race)["tree"].whole("depot")) {}

    void update(const std::vector<UnitRow>& units) {
        for (const UnitRow& row : units) {
            if (row.frame >= rules_.opening_frames || has(row, kCompleted | kGone) || !telling_.has(row.type)) continue;
            if (started_.insert({row.unit, row.type}).second) steps.push_back({row.frame, row.type, placeOf(row)});
        }
        sortBy(steps, [](const Step& it) { return std::tie(it.frame, it.type, it.place); });
    }

    /// Whether going on from here with the rest of the opening's example would make a build of that name.
    bool canReach(const OwnOpening& opening, int frame) const {
        if (openings.rushes.has(opening.id)) {
            return frame < rules_.model.constants("agent.own_build").whole("RUSH_DECIDED_FRAMES") ||
                   openings.idOf(openings.boundsOf(steps, home_), false) == opening.id;
        }
        List<int> built;
        for (const Step& step : steps) built.push_back(step.type);
        List<Step> whole_build = steps;
        for (int at = 0; at < opening.example.rows; ++at) {
            const int type = opening.example(at, 1);
            if (built.has(type)) {
                built[built.find(type)] = -1;
            } else {
                whole_build.push_back(
                    {std::max(opening.example(at, 0), frame + whole_build.count() - steps.count() + 1), type});
            }
        }
        return opening.example.rows > 0 && openings.idOf(openings.boundsOf(whole_build), true) == opening.id;
    }

    bool hasExpanded() const {
        return std::any_of(steps.begin(), steps.end(), [&](const Step& it) { return it.type == depot_; });
    }

    /// Of an earlier game: the rules' id, else the most played of `known` that could stand for it.
    std::string plainLabel(const List<Step>& build, const Part& known) const {
        const Bounds bounds = openings.boundsOf(build);
        const std::string said = openings.idOf(bounds, false);
        const auto start_of = [](const std::string& id) { return id.substr(0, id.find('.', 2)); };
        const auto lacks = [&](int event) { return bounds.high(event, 0) == kNever; };
        std::pair<int, std::string> best{-1, said};
        for (int at = 0; at < known.count(); ++at) {
            const OwnOpening it(known[at]);
            if (it.id == said) return it.id;
            const bool fits = start_of(it.id) == start_of(said) && it.part.has("named") &&
                              keep(it.part.wholes("named"), lacks).empty();
            if (fits && it.games > best.first) best = {it.games, it.id};
        }
        return best.second;
    }

    OpeningRules openings;
    List<Step> steps;

private:
    const Rules& rules_;
    List<Point> home_;
    List<int> telling_;
    int depot_;
    std::set<std::pair<int, int>> started_;
};

}  // namespace comsat::detail::runtime
