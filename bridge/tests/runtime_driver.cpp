// Plays recordings through the runtime for tests and benchmarks. bridge/tests/driver.py describes its commands.
#include <ctime>
#include <iostream>

#include "adviser.hpp"
#include "json/reports.hpp"
#include "playback.hpp"
#include "saving/saved_games.hpp"

namespace {

using namespace comsat;
using namespace comsat::detail;

/// Of the processor, so that other work on the machine counts for little.
template <class Step>
double microseconds(Step step) {
    const std::clock_t began = std::clock();
    step();
    return 1e6 * static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
}

/// What the runtime does with a game's file, without the time that a model takes. Each row gets `copies` more.
/// Returns the microseconds, by the clock on the wall, of each stretch that is written.
Json saveOnly(const Playback& playback, const Options& options, std::optional<int> winner, const Json& command) {
    const std::string id = newGameId();
    Json times = Json::list();
    std::optional<runtime::LiveRecording> recording;
    recording.emplace(runtime::SavedGames(options).makeRoom(), playback.setup, id);
    for (const auto& [frame, rows] : playback.stretches) {
        if (frame > command["until"].integer()) break;
        Rows thick = rows;
        for (const UnitRow& row : rows.units)
            thick.units.insert(thick.units.end(), static_cast<std::size_t>(command["copies"].integer()), row);
        runtime::sortBy(thick.units, [](const UnitRow& row) { return row.frame; });
        const auto began = std::chrono::steady_clock::now();
        recording->append(frame, thick);
        const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - began;
        if (frame % runtime::LiveRecording::kWriteFrames == 0) times.add(time.count());
    }
    if (!command["abandoned"].isNull()) return times;
    recording->end(winner);
    recording.reset();
    runtime::SavedGames(options).settle(id);
    return times;
}

Json play(const Playback& playback, const Json& command) {
    Options options;
    options.model = command["model"].text();
    options.features = command["features"].boolean();
    options.on_sight = !command["on_sight"].isNull() && command["on_sight"].boolean();
    options.facts = command["facts"].text();
    options.save_games = command["save_games"].isNull() ? 0 : command["save_games"].integer();
    options.remember = !command["folder"].isNull();
    for (const Json& build : command["repertoire"].items()) options.repertoire.push_back(buildFrom(build));
    Setup setup = playback.setup;
    if (options.remember) {
        options.read_dir = command["folder"].text() + "/read";
        options.write_dir = command["folder"].text() + "/write";
        setup.players.at(setup.player == 0 ? 1 : 0).name = command["opponent"].text();
    }
    std::optional<Advice> advice;
    std::optional<Response> response;
    std::string problem;
    Json answer = Json::object();
    Json reports = Json::list();
    Json times = Json::list();
    const auto winner = command["winner"].isNull() ? std::nullopt : std::optional<int>(command["winner"].integer());
    if (!command["copies"].isNull())
        return Json::object({{"write_times", saveOnly(playback, options, winner, command)}});
    try {
        std::unique_ptr<Adviser> agent;
        answer.add("start_time", microseconds([&] {
                       agent = makeAgent(setup, options, {&advice, &response, &problem});
                   }));
        answer.add("response", response ? toJson(*response) : Json());
        if (!command["build"].isNull()) agent->setBuild(command["build"].text());
        for (const auto& stretch : playback.stretches) {
            if (stretch.first > command["until"].integer()) break;
            const double time = microseconds([&] { agent->append(stretch.first, stretch.second); });
            if (advice->frame != stretch.first) continue;
            times.add(time);
            if (command["reports"].boolean()) reports.add(toJson(*advice));
        }
        if (command["abandoned"].isNull()) answer.add("end_time", microseconds([&] { agent->end(winner, {}); }));
    } catch (const std::exception& error) {
        problem = error.what();
    }
    answer.add("problem", problem);
    answer.add("reports", std::move(reports));
    answer.add("report_times", std::move(times));
    return answer;
}

}  // namespace

int main() {
    std::string loaded;
    Playback playback;
    for (std::string line; std::getline(std::cin, line);) {
        const Json command = Json::parse(line);
        const Json& game = command["game"];
        if (std::exchange(loaded, game.dump()) != game.dump()) {
            playback = {};
            playback = readPlayback(game[0].text(), game[1].integer(), game[2].boolean(), kSightingFrames);
        }
        std::cout << play(playback, command).dump() << std::endl;
    }
}
