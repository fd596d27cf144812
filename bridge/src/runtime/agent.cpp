// The agent that runs inside a bot: rows in, and a report for every 240th frame out. The reference is
// comsat/agent/agent.py, with reading.py and reporter.py. The runtime is one translation unit, to compile quickly.
#include <list>

#include "adviser.hpp"
#include "runtime/account.hpp"
#include "runtime/defend.hpp"
#include "runtime/history.hpp"
#include "runtime/lookout.hpp"
#include "runtime/mixture.hpp"
#include "runtime/observer.hpp"
#include "runtime/repertoire.hpp"
#include "runtime/response.hpp"
#include "runtime/rush.hpp"
#include "runtime/scout.hpp"

namespace comsat::detail::runtime {

/// What is worked out from the model. It may throw, if that is anyone's file.
class Agent {
public:
    Agent(const Setup& setup, const Options& options, History* history)
        : player_(setup.player),
          own_(setup.players.at(player_ == 0 ? 0 : 1)),
          enemy_(setup.players.at(player_ == 0 ? 1 : 0)),
          map_name_(setup.map.name),
          wants_features_(options.features),
          on_sight_(options.on_sight),
          model_(options),
          atlas_(model_, setup.map),
          observer_(rules_, atlas_, setup, own_, enemy_),
          builds_(repertoireOf(model_, options)) {
        checkOwnFacts(model_, options);
        for (const std::string& race : rules_.races) {
            if (enemy_.race != race && enemy_.race != "Unknown") continue;
            Enemy& enemy = all_.emplace_back(rules_, own_.race, race);
            const int most = std::max(enemy.memory.k.whole("RECENT_GAMES"), 0);
            enemy.remember(history != nullptr ? history->recent(race, most) : List<PastGame>{}, own_build_);
            possible_.push_back(&enemy);
        }
        const auto of_our_race = [&](const Build& it) { return it.opening.empty() || it.opening[0] == own_.race[0]; };
        responder_ = std::make_unique<Responder>(rules_, possible_, own_build_, keep(builds_, of_our_race));
    }

    /// The advice before the first frame.
    const Response& firstResponse() { return respond(0, mixture_.facts(possible_)); }

    const Response& respond(int frame, const Facts& facts) {
        List<double> belief;
        for (const Enemy& enemy : all_) {
            const double share = possible_.has(&enemy) ? 1.0 / possible_.count() : 0;
            for (const double chance : enemy.belief.chances) belief.push_back(chance * share);
        }
        return responder_->respond(frame, belief, facts, possible_);
    }

    bool hasBuild(const std::string& name) const {
        return !keep(builds_, [&](const Build& it) { return it.name == name; }).empty();
    }

    void play(const std::string& build) {
        if (std::exchange(build_, build) != build) responder_->played(build);
    }

    /// `rows` are those since the last report that the player could know.
    Advice report(int frame, const Rows& rows) {
        observer_.update(frame, rows);
        if (frame - kReportFrames < rules_.opening_frames) own_build_.update(rows.units);
        possible_ = possibleIn(observer_);
        Advice advice = readEnemy(observer_, possible_);
        account_.update(possible_[0]->state);
        List<double> factors = win_.noFactors();
        for (Enemy* enemy : possible_) enemy->win.weigh(enemy->state, 1.0 / possible_.count(), factors);
        win_.update(factors, advice);
        std::optional<Defend> defend = std::move(advice.response.defend);
        advice.response = respond(frame, advice.facts);
        advice.response.defend = std::move(defend);
        advice.response.scout = scout_.advise(advice, possible_);
        regular_ = {advice.win_probability, advice.win_factors, advice.response};
        return advice;
    }

    /// Adds the frames that are due for a report on sighting. The alarm heeds them even if no report is wanted.
    void lookOut(int after, const Rows& rows, std::set<int>& frames) {
        if (on_sight_ || after < rush_frames_) lookout_.update(rows, frames);
        if (!on_sight_) frames.erase(frames.upper_bound(rush_frames_), frames.end());
    }

    /// `rows` are those since the last regular report. Nothing is kept of this, but that it may raise the alarm.
    std::optional<Advice> onSight(int frame, const Rows& rows) {
        if (alarm_.is_raised && !on_sight_) return std::nullopt;
        Observer ahead = observer_;
        ahead.update(frame, rows);
        const Enemies enemies = possibleIn(ahead);
        if (!on_sight_ && !rush_.readsFacts()) {
            rushIn(ahead, enemies);
            return std::nullopt;
        }
        Advice advice = readEnemy(ahead, enemies);
        std::optional<Defend> defend = std::move(advice.response.defend);
        advice.win_probability = regular_.win_probability;
        advice.win_factors = regular_.win_factors;
        advice.response = regular_.response;
        advice.response.defend = std::move(defend);
        return on_sight_ ? std::optional(std::move(advice)) : std::nullopt;
    }

    /// This game, for the opponent's history.
    Json pastGame(const std::string& id, int frames, std::optional<int> winner) const {
        Json steps = Json::list();
        for (const Step& step : own_build_.steps) steps.add(Json::list({step.frame, rules_.name[step.type]}));
        const auto& times = observer_.scouting.times;
        Json game = Json::object({{"game", id},
                                  {"time", timeNow()},
                                  {"map", map_name_},
                                  {"frames", frames},
                                  {"race", own_.race},
                                  {"enemy_race", times ? possible_[0]->race : "Unknown"},
                                  {"won", winner ? Json(*winner == player_) : Json()},
                                  {"build", build_.empty() ? Json() : Json(build_)},
                                  {"steps", steps}});
        account_.write(game, *possible_[0], times ? &times->by : nullptr, observer_.intrusion.first);
        return game;
    }

private:
    /// What a report on sighting keeps of the last regular one.
    struct Regular {
        double win_probability = 0;
        std::vector<WinFactor> win_factors;
        Response response;
    };

    /// The enemies that the observer leaves possible, with their states written.
    Enemies possibleIn(const Observer& observer) const {
        const auto& times = observer.scouting.times;
        Enemies enemies = keep(possible_, [&](const Enemy* it) { return !times || it->race == times->tree.race; });
        for (Enemy* enemy : enemies) observer.write(enemy->state);
        return enemies;
    }

    /// A report with only the enemy and the defence.
    Advice readEnemy(const Observer& observer, const Enemies& enemies) {
        for (Enemy* enemy : enemies) enemy->update(observer.frame, observer.seen_starts);
        Advice advice;
        advice.player = player_;
        advice.frame = observer.frame;
        advice.view = "fog";
        mixture_.fill(enemies, advice);
        advice.rush = rushIn(observer, enemies);
        advice.risk = defence_.risk(advice, enemies, observer.own_state.counts);
        advice.response.defend = defence_.advise(advice, enemies, observer.own_state.counts, regular_.response.defend);
        const State& state = enemies[0]->state;
        const int features = wants_features_ ? observer.featuresIn(state) : 0;
        for (int at = 0; at < features; ++at) advice.features[state.names[at]] = state.values[at];
        return advice;
    }

    Rush rushIn(const Observer& observer, const Enemies& enemies) {
        return alarm_.update(rush_.forecast(enemies, observer.intrusion), observer.frame, observer.intrusion.last);
    }

    int player_;
    PlayerInfo own_;
    PlayerInfo enemy_;
    std::string map_name_;
    bool wants_features_;
    bool on_sight_;
    Model model_;
    Rules rules_{model_};
    Atlas atlas_;
    Observer observer_;
    Lookout lookout_{rules_, atlas_, player_, own_.start};
    OwnBuild own_build_{rules_, own_,
                        model_.matchup(own_.race, enemy_.race == "Unknown" ? rules_.races[0] : enemy_.race)};
    RaceMixture mixture_{model_};
    RushForecast rush_{model_};
    RushAlarm alarm_{model_};
    int rush_frames_ = model_.constants("game.rush").whole("RUSH_FRAMES");
    WinEstimator win_{model_};
    DefenceAdviser defence_{rules_, own_.race};
    ScoutAdviser scout_{rules_, atlas_, observer_.scouting, observer_.own_state.counts};
    List<Build> builds_;
    std::list<Enemy> all_;
    Enemies possible_;
    std::unique_ptr<Responder> responder_;
    Regular regular_;
    std::string build_;
    Account account_{model_};
};

/// Gathers the rows of each report, and reads and writes the history.
class EmbeddedAdviser final : public Adviser {
public:
    EmbeddedAdviser(const Setup& setup, const Options& options, Inbox inbox, std::string id)
        : id_(std::move(id)),
          options_(options),
          inbox_(inbox),
          player_(setup.player),
          vision_bytes_(visionBytes(setup.map)) {
        checkSetup(setup);
        const PlayerInfo& enemy = setup.players.at(player_ == 0 ? 1 : 0);
        const List<std::string_view> races{"Unknown", "Protoss", "Terran", "Zerg"};
        require(races.find(setup.players.at(player_ == 0 ? 0 : 1).race) > 0 && races.has(enemy.race),
                "a race is not Protoss, Terran or Zerg");
        if (options.remember && canBeRemembered(enemy.name)) opponent_ = enemy.name;
        const auto history = opponent_.empty() ? nullptr : std::make_unique<History>(options, opponent_);
        naming([&] {
            agent_ = std::make_unique<Agent>(setup, options, history.get());
            *inbox_.response = agent_->firstResponse();
        });
        *inbox_.problem = history ? history->problem : "";
    }

    void append(int frame, const Rows& rows) override {
        checkRows(rows, frame_, frame, vision_bytes_);
        naming([&] { agent_->lookOut(frame_, rows, sightings_); });
        while (frame_ < frame) {
            const int regular = frame_ < 0 ? 0 : frame_ - frame_ % kReportFrames + kReportFrames;
            const int due = sightings_.empty() ? regular : std::min(*sightings_.begin(), regular);
            gather(rows, frame_, std::min(due, frame));
            frame_ = std::min(due, frame);
            if (frame_ == frame && !next_build_.empty()) agent_->play(std::exchange(next_build_, {}));
            if (frame_ < due) return;
            sightings_.erase(due);
            naming([&] { deliver(due == regular ? agent_->report(due, waiting_) : agent_->onSight(due, waiting_)); });
            if (due != regular) continue;
            for (auto* table : {&waiting_.units, &waiting_.sightings}) table->clear();
            waiting_.economy.clear();
            waiting_.research.clear();
            waiting_.vision.clear();
        }
    }

    bool setBuild(const std::string& name) override {
        if (agent_->hasBuild(name)) next_build_ = name;
        return agent_->hasBuild(name);
    }

    void end(std::optional<int> winner, std::chrono::milliseconds /*limit*/) override {
        if (!next_build_.empty()) agent_->play(next_build_);
        if (!opponent_.empty() && frame_ >= 0) History(options_, opponent_).add(agent_->pastGame(id_, frame_, winner));
    }

private:
    template <class Step>
    void naming(Step step) const {
        try {
            step();
        } catch (const std::exception& error) {
            throw std::runtime_error((options_.model_bytes.empty() ? options_.model : "the built-in model") + ": " +
                                     error.what());
        }
    }

    void deliver(std::optional<Advice> advice) const {
        if (advice) *inbox_.response = inbox_.advice->emplace(std::move(*advice)).response;
    }

    /// Keeps the rows of the frames (`after`, `until`] that the player could know.
    void gather(const Rows& rows, int after, int until) {
        const auto take = [&](const auto& table, auto& kept, auto is_known) {
            for (const auto& row : table) {
                if (row.frame > after && row.frame <= until && is_known(row)) kept.push_back(row);
            }
        };
        const auto is_ours = [&](const auto& row) { return row.player == player_; };
        take(rows.units, waiting_.units, is_ours);
        take(rows.sightings, waiting_.sightings, [&](const UnitRow& row) { return !is_ours(row); });
        take(rows.economy, waiting_.economy, is_ours);
        take(rows.research, waiting_.research,
             [&](const ResearchRow& row) { return is_ours(row) != (row.state == ResearchState::Revealed); });
        take(rows.vision, waiting_.vision, is_ours);
    }

    std::string id_;
    Options options_;
    Inbox inbox_;
    int player_;
    int vision_bytes_;
    std::string opponent_;  ///< if the game is to be remembered
    std::unique_ptr<Agent> agent_;
    Rows waiting_;
    std::set<int> sightings_;  ///< the frames of reports on sighting that are still to come
    std::string next_build_;
    int frame_ = -1;
};

}  // namespace comsat::detail::runtime

std::unique_ptr<comsat::detail::Adviser> comsat::detail::makeBareAgent(const Setup& setup, const Options& options,
                                                                       Inbox inbox, const std::string& id) {
    return std::make_unique<runtime::EmbeddedAdviser>(setup, options, inbox, id);
}
