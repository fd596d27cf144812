// The agent that runs inside a bot: rows in, and a report for every 240th frame out. comsat/agent/agent.py is the
// reference, and docs/runtime.md the guide. The runtime is this one translation unit, so that it compiles quickly.
#include <list>

#include "adviser.hpp"
#include "runtime/defend.hpp"
#include "runtime/history.hpp"
#include "runtime/mixture.hpp"
#include "runtime/own_state.hpp"
#include "runtime/repertoire.hpp"
#include "runtime/response.hpp"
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
          model_(options),
          atlas_(model_, setup.map),
          scouting_(rules_, atlas_, setup, own_, enemy_),
          builds_(repertoireOf(model_, options)) {
        checkOwnFacts(model_, options);
        for (const std::string& race : rules_.races) {
            if (enemy_.race != race && enemy_.race != "Unknown") continue;
            Enemy& enemy = all_.emplace_back(rules_, own_.race, race);
            const int most = std::max(enemy.memory.k.whole("RECENT_GAMES"), 0);
            enemy.remember(history != nullptr ? history->recent(own_.race, race, most) : List<PastGame>{}, own_build_);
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
        own_state_.update(frame, rows);
        scouting_.update(frame, rows);
        seen_starts_.update(frame, rows.sightings);
        approach_.update(frame);
        if (frame - kReportFrames < rules_.opening_frames) own_build_.update(rows.units);
        if (scouting_.times)
            possible_ = keep(possible_, [&](const Enemy* it) { return it->race == scouting_.times->tree.race; });
        List<double> factors = win_.noFactors();
        for (Enemy* enemy : possible_) {
            enemy->state.set("frame", frame);
            own_state_.write(enemy->state);
            scouting_.write(enemy->state);
            approach_.write(enemy->state);
            enemy->state.checkWritten(featuresIn(enemy->state));
            enemy->update(frame, seen_starts_);
            enemy->win.weigh(enemy->state, 1.0 / possible_.count(), factors);
        }
        const State& state = possible_[0]->state;
        if (frame <= k_.whole("LAST_EVIDENCE_FRAME")) evidence_ = {&state, state.values};
        noteAttack(frame, state);

        Advice advice;
        advice.player = player_;
        advice.frame = frame;
        advice.view = "fog";
        win_.update(factors, advice);
        mixture_.fill(possible_, advice);
        advice.response = respond(frame, advice.facts);
        advice.response.defend = defence_.advise(advice, possible_, own_state_.counts);
        advice.response.scout = scout_.advise(advice, possible_);
        const int features = featuresIn(state);
        for (int at = 0; wants_features_ && at < features; ++at) advice.features[state.names[at]] = state.values[at];
        return advice;
    }

    /// This game, for the opponent's history.
    Json pastGame(const std::string& id, int frames, std::optional<int> winner) const {
        Json steps = Json::list();
        Json evidence = Json::object();
        Json finished_by = Json::object();
        Json facts = Json::object();
        for (const Step& step : own_build_.steps) steps.add(Json::list({step.frame, rules_.name[step.type]}));
        for (int at = 0; at < evidence_.second.count(); ++at) {
            if (evidence_.second[at] != 0)
                evidence.add(evidence_.first->names[at], rounded(clip(evidence_.second[at], -1e9, 1e9), 1e4));
        }
        const Enemy& enemy = *possible_[0];
        for (int at = 0; scouting_.times && at < enemy.threats.names.count(); ++at) {
            const int by = scouting_.times->by[enemy.threats.nodes[at]];
            if (by != 0) finished_by.add(enemy.threats.names[at], std::min(by + enemy.threats.frames[at], kMaxFrames));
        }
        for (int at = 0; scouting_.times && at < enemy.facts_by_this_game.count(); ++at)
            facts.add(enemy.race_facts.names[at], rounded(enemy.facts_by_this_game[at], 1e3));
        return Json::object({{"game", id},
                             {"time", timeNow()},
                             {"map", map_name_},
                             {"frames", frames},
                             {"race", own_.race},
                             {"enemy_race", scouting_.times ? enemy.race : "Unknown"},
                             {"won", winner ? Json(*winner == player_) : Json()},
                             {"build", build_.empty() ? Json() : Json(build_)},
                             {"steps", steps},
                             {"evidence", evidence},
                             {"finished_by", finished_by},
                             {"facts", facts},
                             {"attack", first_attack_ > 0 ? Json::list({first_attack_, attack_peak_}) : Json()}});
    }

private:
    /// Against a Random enemy who is still unseen, they end early.
    int featuresIn(const State& state) const { return scouting_.times ? state.names.count() : state.block("scouted"); }

    /// The first attack that was seen, and its peak within a minute.
    void noteAttack(int frame, const State& state) {
        if (frame == 0 || state["last_attack"] != frame) return;
        if (first_attack_ == 0) first_attack_ = frame;
        if (frame > first_attack_ + k_.whole("ATTACK_FRAMES")) return;
        attack_peak_ =
            std::max(attack_peak_, rounded(std::min(state["army_within.1400"] * attackThreshold(model_, frame), 1e6)));
    }

    int player_;
    PlayerInfo own_;
    PlayerInfo enemy_;
    std::string map_name_;
    bool wants_features_;
    Model model_;
    Part k_ = model_.constants("agent.agent");
    Rules rules_{model_};
    Atlas atlas_;
    OwnState own_state_{rules_, atlas_, own_};
    Scouting scouting_;
    SeenStarts seen_starts_{rules_, scouting_, own_.start};
    Approach approach_{rules_, scouting_, own_state_.counts};
    OwnBuild own_build_{rules_, own_,
                        model_.matchup(own_.race, enemy_.race == "Unknown" ? rules_.races[0] : enemy_.race)};
    RaceMixture mixture_{model_};
    WinEstimator win_{model_};
    DefenceAdviser defence_{rules_, own_.race};
    ScoutAdviser scout_{rules_, atlas_, scouting_, own_state_.counts};
    List<Build> builds_;
    std::list<Enemy> all_;
    Enemies possible_;
    std::unique_ptr<Responder> responder_;
    std::string build_;
    std::pair<const State*, List<float>> evidence_;  ///< the last state in which their opening was judged
    int first_attack_ = 0;
    int attack_peak_ = 0;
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
        while (frame_ < frame) {
            const int due = frame_ < 0 ? 0 : frame_ - frame_ % kReportFrames + kReportFrames;
            gather(rows, frame_, std::min(due, frame));
            frame_ = std::min(due, frame);
            if (frame_ == frame && !next_build_.empty()) agent_->play(std::exchange(next_build_, {}));
            if (frame_ < due) return;
            naming([&] { *inbox_.response = inbox_.advice->emplace(agent_->report(due, waiting_)).response; });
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
    std::string next_build_;
    int frame_ = -1;
};

}  // namespace comsat::detail::runtime

std::unique_ptr<comsat::detail::Adviser> comsat::detail::makeBareAgent(const Setup& setup, const Options& options,
                                                                       Inbox inbox, const std::string& id) {
    return std::make_unique<runtime::EmbeddedAdviser>(setup, options, inbox, id);
}
