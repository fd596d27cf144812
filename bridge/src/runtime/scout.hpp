// The look that is expected to remove the most doubt, in bits of entropy: comsat/agent/scout.py.
#pragma once

#include "runtime/enemy.hpp"

namespace comsat::detail::runtime {

class ScoutAdviser {
public:
    ScoutAdviser(const Rules& rules, const Atlas& atlas, const Scouting& scouting, const UnitCounts& own)
        : rules_(rules), atlas_(atlas), scouting_(scouting), own_(own) {
        require(step_frames_ > 0, "a step is empty");
        if (scouting.home.own != nullptr) findProxyGround(*scouting.home.own);
    }

    /// `advice` has the facts and the threats.
    std::optional<Scout> advise(const Advice& advice, const Enemies& enemies) {
        frame_ = advice.frame;
        best_ = {};
        asked_.clear();
        for (const Enemy* enemy : enemies) {
            if (frame_ > rules_.fact_frames) break;
            for (const Question& it : questionsOf(*enemy)) asked_.emplace_back(&it, advice.facts.at(it.fact));
        }
        const State& state = enemies[0]->state;
        if (const Start* start = scouting_.home.start()) {
            lookAtMain(*start, whole(state["looked.main_half"]), advice.threats);
            if (start->natural) lookAtNatural(*start->natural, state["natural_taken"] != 0);
            if (frame_ > k_.whole("THIRD_FROM")) lookAtThirds(*start);
        } else if (const Starts starts = scouting_.home.candidates(); !starts.empty()) {
            const Start* nearest = *leastBy(starts, [&](const Start* it) { return it->walk(own_.home); });
            consider(1 + std::log2(starts.count()), "start", nearest->centre, &k_.text("WHERE"));
        }
        const double found = state["proxy_production"] + state["proxy_cannons"] + state["proxy_other"];
        if (frame_ <= k_.whole("PROXY_UNTIL") && found == 0) lookForProxy();
        last_ = best_.question != nullptr && best_.bits >= k_.real("LEAST_BITS") ? best_.place : "";
        if (last_.empty()) return std::nullopt;
        return Scout{std::string(last_), best_.position[0], best_.position[1], *best_.question};
    }

private:
    struct Question {
        std::string fact;
        std::string place;
        std::string text;
        List<double> shown;
    };
    struct Look {
        double bits = 0;
        double rank = -HUGE_VAL;
        std::string_view place;
        Point position{};
        const std::string* question = nullptr;
    };
    /// Their sum, and the question of the largest.
    struct Doubts {
        void add(double bits, const std::string& text) {
            sum += bits;
            if (bits > most) question = &text;
            most = std::max(most, bits);
        }

        double sum = 0;
        double most = -HUGE_VAL;
        const std::string* question = nullptr;
    };

    const List<Question>& questionsOf(const Enemy& enemy) {
        const auto [entry, is_new] = questions_.try_emplace(&enemy);
        if (!is_new) return entry->second;
        const Part part = enemy.part["questions"];
        const List<std::string> facts = part.lines("fact");
        const List<std::string> places = part.lines("place");
        const List<std::string> texts = part.lines("text");
        const Grid<double> shown = part.grid<double>("shown");
        for (int at = 0; at < facts.count(); ++at) {
            entry->second.push_back({facts[at], places[at], texts[at], {}});
            for (int step = 0; step < shown.columns; ++step) entry->second.back().shown.push_back(shown(at, step));
        }
        return entry->second;
    }

    void consider(double bits, std::string_view place, Point position, const std::string* question) {
        const double rank = bits * (place == last_ ? loyalty_ : 1);
        if (question != nullptr && rank > best_.rank) best_ = {bits, rank, place, position, question};
    }

    void lookAtMain(const Start& start, int last, const std::vector<Threat>& threats) {
        Doubts doubts = doubtsAt("main", last);
        const double share = k_.real("TECH_SHARE") * (1 - freshness(last));
        const Part texts = k_["THREAT_QUESTIONS"];
        for (const Threat& threat : threats) {
            const double bits = share * entropy(threat.probability);
            bits > doubts.most ? doubts.add(bits, texts.text(threat.unit)) : void(doubts.sum += bits);
        }
        Point position = start.centre;
        if (scouting_.looks.at(position) > last)
            position = watched(*leastBy(start.main_cells, [&](int cell) { return scouting_.looks.ofCell(cell); }));
        consider(doubts.sum, "main", position, doubts.question);
    }

    void lookAtNatural(Point natural, bool taken) {
        const int last = scouting_.looks.at(natural);
        Doubts doubts = doubtsAt("natural", last);
        if (!taken) doubts.add(baseBits(std::max(last, k_.whole("NATURAL_FROM")), 1), k_.text("EXPANDED"));
        consider(doubts.sum, "natural", natural, doubts.question);
    }

    void lookAtThirds(const Start& start) {
        if (std::exchange(sites_of_, &start) != &start) {
            sites_ = keep(upTo(atlas_.bases.count()), [&](int site) {
                const Point centre = atlas_.bases[site].centre;
                return std::min(apart(centre, start.centre), apart(centre, start.natural.value_or(start.centre))) >
                       atlas_.base_radius;
            });
            sortBy(sites_, [&](int site) { return start.walk(atlas_.bases[site].centre); });
        }
        int free = 0;
        for (const int site : sites_) {
            if (free == third_shares_.count() || scouting_.counts.held[site] != 0 || own_.held[site] != 0) continue;
            const Point centre = atlas_.bases[site].centre;
            const int last = std::max(scouting_.looks.at(centre), k_.whole("THIRD_FROM"));
            consider(baseBits(last, third_shares_[free++]), "third", centre, &k_.text("ANOTHER_BASE"));
        }
    }

    void lookForProxy() {
        const auto proxies = keep(asked_, [](const auto& it) { return it.first->place == "proxy"; });
        const auto* likeliest = leastBy(proxies, [](const auto& it) { return -it.second; });
        for (int at = 0; likeliest != nullptr && at < std::min(proxy_ground_.count(), proxy_shares_.count()); ++at) {
            const double chance = likeliest->second;
            const double doubt =
                k_.real("PROXY_BITS") * entropy(chance * proxy_shares_[at]) + k_.real("FINDING_BITS") * chance * chance;
            consider(news(*likeliest->first, scouting_.looks.at(proxy_ground_[at])) * doubt, "proxy", proxy_ground_[at],
                     &likeliest->first->text);
        }
    }

    Doubts doubtsAt(std::string_view place, int last) const {
        Doubts doubts;
        for (const auto& [question, chance] : asked_) {
            if (question->place == place) doubts.add(entropy(chance) * news(*question, last), question->text);
        }
        return doubts;
    }

    /// The share of the answer that a look would show, and that the last one did not.
    double news(const Question& it, int last) const {
        const auto shown = [&](int frame) { return it.shown[std::min(frame / step_frames_, it.shown.count() - 1)]; };
        return shown(frame_ + walk_frames_) - shown(last) * freshness(last);
    }

    double freshness(int last) const { return std::exp((last - frame_) / stale_frames_); }

    double baseBits(int last, double share) const {
        const double chance = share * (1 - std::exp(-std::max(frame_ - last, 0) / k_.real("EXPANDING_FRAMES")));
        return k_.real("BASE_BITS") * entropy(std::min(chance, 0.5));
    }

    double entropy(double chance) const {
        if (!(chance > settled_ && chance < 1 - settled_)) return 0;
        return -chance * std::log2(chance) - (1 - chance) * std::log2(1 - chance);
    }

    /// The place whose being in sight counts as a look at a vision cell.
    Point watched(int cell) const {
        const int columns = atlas_.vision.columns;
        return {cell % columns * kCell + (kCell + kTile) / 2, cell / columns * kCell + (kCell + kTile) / 2};
    }

    void findProxyGround(const Start& own) {
        const int columns = atlas_.vision.columns;
        const List<int> walkable = keep(upTo(atlas_.vision.cells.count()), [&](int cell) {
            return atlas_.open_cells(cell / columns * 2 + 1, cell % columns * 2 + 1) != 0;
        });
        const List<int> near = keep(walkable, [&](int cell) { return own.walk(watched(cell)) <= own.home_radius; });
        const auto off_centre = [&](int cell) {
            const int down = cell / columns * 2 + 1 - atlas_.vision.rows;
            const int right = cell % columns * 2 + 1 - columns;
            return down * down + right * right;
        };
        if (near.empty()) return;
        proxy_ground_ = {watched(*leastBy(walkable, off_centre)), watched(*leastBy(near, off_centre))};
        if (own.natural) proxy_ground_.push_back(*own.natural);
    }

    const Rules& rules_;
    const Atlas& atlas_;
    const Scouting& scouting_;
    const UnitCounts& own_;
    Part k_ = rules_.model.constants("agent.scout");
    int step_frames_ = k_.whole("STEP_FRAMES");
    int walk_frames_ = k_.whole("WALK_FRAMES");
    double stale_frames_ = k_.real("STALE_FRAMES");
    double loyalty_ = k_.real("LOYALTY");
    double settled_ = k_.real("SETTLED");
    List<double> third_shares_ = k_.reals("THIRD_SHARES");
    List<double> proxy_shares_ = k_.reals("PROXY_SHARES");
    List<Point> proxy_ground_;
    std::map<const Enemy*, List<Question>> questions_;
    const Start* sites_of_ = nullptr;
    List<int> sites_;  ///< the bases beyond their natural, nearest first
    int frame_ = 0;
    List<std::pair<const Question*, double>> asked_;  ///< with each one's chance
    Look best_;
    std::string_view last_;
};

}  // namespace comsat::detail::runtime
