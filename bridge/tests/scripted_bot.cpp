// A bot for tests and benchmarks to steer. tests/bots/processes.py describes its commands.
#include <BWAPI.h>

#include <comsat.hpp>
#include <iostream>
#include <nlohmann/json.hpp>
#include <utility>

using Json = nlohmann::json;

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
    static void to_json(Json& json, const std::optional<Value>& value) { json = value ? Json(*value) : Json(); }
};

namespace comsat {

#define PUT(field) json[#field] = value.field;
#define WRITTEN_AS(Struct, ...) \
    void to_json(Json& json, const Struct& value) { NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(PUT, __VA_ARGS__)) }

WRITTEN_AS(WinFactor, name, text, weight)
WRITTEN_AS(Candidate, id, name, probability)
WRITTEN_AS(Threat, unit, probability, earliest_frame, likely_frame)
WRITTEN_AS(Deadlines, detection, anti_air)
WRITTEN_AS(ResearchThreat, name, probability, earliest_frame, likely_frame)
WRITTEN_AS(Attack, probability, likely_frame, value)
WRITTEN_AS(Need, probability, likely_frame)
WRITTEN_AS(Needs, detection, anti_air)
WRITTEN_AS(Response, opening, name, win_rate, low, high, games, decisive, reason, army, army_reason, build,
           build_reason)
WRITTEN_AS(Advice, player, frame, view, win_probability, win_factors, openings, reason, unfamiliar, response, threats,
           deadlines, army, army_samples, archetypes, features, facts, fact_reasons, attack, research, needs)

}  // namespace comsat

namespace {

using Clock = std::chrono::steady_clock;

comsat::Options readOptions(const Json& given) {
    comsat::Options options;
    options.address = given.value("address", options.address);
    options.features = given.value("features", options.features);
    options.samples = given.value("samples", options.samples);
    options.remember = given.value("remember", options.remember);
    options.facts = given.value("facts", options.facts);
    for (const Json& build : given.value("repertoire", Json::array())) {
        options.repertoire.push_back({build.at("name"), build.value("opening", "")});
    }
    return options;
}

class ScriptedBot {
public:
    explicit ScriptedBot(const Json& options) : bridge_(readOptions(options)) {}

    Json obey(const Json& command) {
        const Json result = run(command.at("do"), command);
        noteAdvice();
        return {{"result", result},
                {"reports", std::exchange(reports_, Json::array())},
                {"response", bridge_.response()},
                {"problem", bridge_.problem()}};
    }

private:
    Json run(const std::string& verb, const Json& command) {
        const std::chrono::milliseconds limit(command.value("milliseconds", 0));
        if (verb == "start") start(command.at("script"));
        if (verb == "play") return play(command.at("until"), command.at("every"), limit);
        if (verb == "wait") return bridge_.wait(limit);
        if (verb == "build") return bridge_.setBuild(command.at("name"));
        if (verb == "resign") bridge_.resign();
        if (verb == "end") bridge_.onEnd(command.at("won"), limit);
        if (verb == "draw") {
            bridge_.draw();
            return std::exchange(game_->drawn, {});
        }
        return nullptr;
    }

    void start(const std::string& path) {
        if (path != script_path_) script_ = stand_in::readScript(path);
        script_path_ = path;
        game_ = std::make_unique<BWAPI::Game>(script_);
        BWAPI::BroodwarPtr = game_.get();
        frame_ = -1;
        bridge_.onStart();
        advice_frame_ = -1;
    }

    /// Returns the microseconds that the bridge took on each frame.
    std::vector<double> play(int until, int every, std::chrono::milliseconds limit) {
        std::vector<double> costs;
        if (until == frame_) bridge_.onFrame();  // as in a paused game
        while (frame_ < until) {
            if (++frame_ > 0) game_->advance();
            const Clock::time_point began = Clock::now();
            for (const BWAPI::Event& event : game_->getEvents()) {
                if (event.getType() == BWAPI::EventType::UnitDestroy) bridge_.onUnitDestroy(event.getUnit());
            }
            if (frame_ % every == 0) bridge_.onFrame();
            costs.push_back(std::chrono::duration<double, std::micro>(Clock::now() - began).count());
            if (limit.count() > 0) bridge_.wait(limit);
            noteAdvice();
        }
        return costs;
    }

    void noteAdvice() {
        const auto& advice = bridge_.advice();
        if (!advice || advice->frame == advice_frame_) return;
        advice_frame_ = advice->frame;
        reports_.emplace_back(*advice);
    }

    comsat::Bridge bridge_;
    std::string script_path_;
    stand_in::Script script_;
    std::unique_ptr<BWAPI::Game> game_;
    int frame_ = -1;
    int advice_frame_ = -1;
    Json reports_ = Json::array();
};

}  // namespace

int main() {
    try {
        std::string line;
        std::getline(std::cin, line);
        ScriptedBot bot(Json::parse(line));
        while (std::getline(std::cin, line)) {
            std::cout << bot.obey(Json::parse(line)).dump(-1, ' ', true, Json::error_handler_t::replace) << std::endl;
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
