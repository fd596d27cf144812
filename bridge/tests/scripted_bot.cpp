// A bot for tests and benchmarks to steer. tests/bots/processes.py describes its commands.
#include <BWAPI.h>

#include <comsat.hpp>
#include <iostream>
#include <utility>

#include "json/reports.hpp"

using comsat::detail::Json;

namespace {

using Clock = std::chrono::steady_clock;

comsat::Options readOptions(const Json& given) {
    comsat::Options options;
    const auto take = [&](const char* key, auto& field, auto read) {
        if (given.has(key)) field = (given[key].*read)();
    };
    take("address", options.address, &Json::text);
    take("features", options.features, &Json::boolean);
    take("samples", options.samples, &Json::integer);
    take("remember", options.remember, &Json::boolean);
    take("on_sight", options.on_sight, &Json::boolean);
    take("facts", options.facts, &Json::text);
    take("save_games", options.save_games, &Json::integer);
    take("model", options.model, &Json::text);
    take("read_dir", options.read_dir, &Json::text);
    take("write_dir", options.write_dir, &Json::text);
    for (int at = 0; given.has("repertoire") && at < given["repertoire"].size(); ++at) {
        options.repertoire.push_back(comsat::detail::buildFrom(given["repertoire"][at]));
    }
    return options;
}

class ScriptedBot {
public:
    explicit ScriptedBot(const Json& options) : bridge_(readOptions(options)) {}

    Json obey(const Json& command) {
        const Json result = run(command["do"].text(), command);
        noteAdvice();
        const auto& response = bridge_.response();
        return Json::object({{"result", result},
                             {"reports", std::exchange(reports_, Json::list())},
                             {"response", response ? comsat::detail::toJson(*response) : Json()},
                             {"problem", bridge_.problem()}});
    }

private:
    Json run(const std::string& verb, const Json& command) {
        const std::chrono::milliseconds limit(
            command.has("milliseconds") ? static_cast<long long>(command["milliseconds"].number()) : 0);
        if (verb == "start") start(command["script"].text());
        if (verb == "play") return play(command["until"].integer(), command["every"].integer(), limit);
        if (verb == "wait") return bridge_.wait(limit);
        if (verb == "build") return bridge_.setBuild(command["name"].text());
        if (verb == "resign") bridge_.resign();
        if (verb == "end") bridge_.onEnd(command["won"].boolean(), limit);
        if (verb == "draw") {
            bridge_.draw();
            const auto lines = std::exchange(game_->drawn, {});
            return Json::list({lines.begin(), lines.end()});
        }
        return {};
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
    Json play(int until, int every, std::chrono::milliseconds limit) {
        Json costs = Json::list();
        if (until == frame_) bridge_.onFrame();  // as in a paused game
        while (frame_ < until) {
            if (++frame_ > 0) game_->advance();
            const Clock::time_point began = Clock::now();
            for (const BWAPI::Event& event : game_->getEvents()) {
                if (event.getType() == BWAPI::EventType::UnitDestroy) bridge_.onUnitDestroy(event.getUnit());
            }
            if (frame_ % every == 0) bridge_.onFrame();
            costs.add(std::chrono::duration<double, std::micro>(Clock::now() - began).count());
            if (limit.count() > 0) bridge_.wait(limit);
            noteAdvice();
        }
        return costs;
    }

    void noteAdvice() {
        const auto& advice = bridge_.advice();
        if (!advice || advice->frame == advice_frame_) return;
        advice_frame_ = advice->frame;
        reports_.add(comsat::detail::toJson(*advice));
    }

    comsat::Bridge bridge_;
    std::string script_path_;
    stand_in::Script script_;
    std::unique_ptr<BWAPI::Game> game_;
    int frame_ = -1;
    int advice_frame_ = -1;
    Json reports_ = Json::list();
};

}  // namespace

int main() {
    try {
        std::string line;
        std::getline(std::cin, line);
        ScriptedBot bot(Json::parse(line));
        while (std::getline(std::cin, line)) {
            std::cout << bot.obey(Json::parse(line)).dump() << std::endl;
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
