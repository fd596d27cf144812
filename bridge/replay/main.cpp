// Plays a recording through the in-process runtime, and prints what `comsat replay --json` does.
#include <charconv>
#include <iostream>

#include "adviser.hpp"
#include "json/reports.hpp"
#include "playback.hpp"
#include "rows/checks.hpp"

#ifdef _WIN32
#include <filesystem>
#endif

namespace {

using namespace comsat;
using namespace comsat::detail;

constexpr const char* kUsage =
    "Usage: comsat-embedded-replay MODEL RECORDING [--player 0|1] [--hide-race] [--features]\n"
    "                              [--on-sight] [--write-dir DIR --save-games N]\n"
    "MODEL is a file that `comsat export` wrote. It prints each report as one line of JSON.\n"
    "With --save-games it keeps N games in DIR, as a bot does, minding those in the folder `read` beside DIR.\n";

struct Arguments {
    std::vector<std::string> files;
    std::optional<int> player;
    bool hide_race = false;
    bool features = false;
    bool on_sight = false;
    std::string write_dir;
    int save_games = 0;
};

std::optional<Arguments> parse(const std::vector<std::string>& words) {
    Arguments given;
    const std::map<std::string, bool*> flags{
        {"--hide-race", &given.hide_race}, {"--features", &given.features}, {"--on-sight", &given.on_sight}};
    for (std::size_t at = 0; at < words.size(); ++at) {
        std::string word = words[at];
        const bool takes_value = word == "--player" || word == "--write-dir" || word == "--save-games";
        if (takes_value && at + 1 < words.size()) word.append("=").append(words[++at]);
        const std::string value = word.substr(word.find('=') + 1);
        if (word == "--player=0" || word == "--player=1") {
            given.player = word.back() - '0';
        } else if (flags.count(word) > 0) {
            *flags.at(word) = true;
        } else if (word.rfind("--write-dir=", 0) == 0) {
            given.write_dir = value;
        } else if (word.rfind("--save-games=", 0) == 0) {
            const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), given.save_games);
            if (error != std::errc() || *end != '\0' || given.save_games < 0) return std::nullopt;
        } else if (word.rfind('-', 0) != 0) {
            given.files.push_back(word);
        } else if (word != "--json") {
            return std::nullopt;
        }
    }
    if (given.save_games > 0 && given.write_dir.empty()) return std::nullopt;
    return given.files.size() == 2 ? std::optional<Arguments>(given) : std::nullopt;
}

Playback playbackOf(const Arguments& given) {
    try {
        return readPlayback(given.files[1], given.player, given.hide_race, kSightingFrames);
    } catch (const std::exception& error) {
        throw std::runtime_error(given.files[1] + ": " + error.what());
    }
}

void play(const Arguments& given) {
    const Playback playback = playbackOf(given);
    Options options;
    options.model = given.files[0];
    options.features = given.features;
    options.on_sight = given.on_sight;
    options.remember = false;  // a replayed game is no meeting with that opponent
    options.write_dir = given.write_dir;
    options.read_dir = given.write_dir + "/../read";
    options.save_games = given.save_games;
    std::optional<Advice> advice;
    std::optional<Response> response;
    std::string problem;
    const auto agent = makeAgent(playback.setup, options, {&advice, &response, &problem});
    for (const auto& [frame, rows] : playback.stretches) {
        advice.reset();
        agent->append(frame, rows);
        if (!advice) continue;
        Json line = Json::object({{"file", given.files[1]}});
        toJson(*advice).forEachMember([&](const std::string& key, const Json& value) { line.add(key, value); });
        std::cout << line.dump() << '\n';
    }
    if (playback.ended) agent->end(playback.winner, {});
    if (!problem.empty()) throw std::runtime_error(problem);
}

template <class Letter>
int run(int count, Letter** arguments) noexcept {
    try {
        std::vector<std::string> words;
        for (int at = 1; at < count; ++at) {
#ifdef _WIN32
            words.push_back(std::filesystem::path(arguments[at]).u8string());
#else
            words.emplace_back(arguments[at]);
#endif
        }
        if (const auto given = parse(words)) {
            play(*given);
            return 0;
        }
        const bool asked = words.size() == 1 && (words[0] == "-h" || words[0] == "--help");
        (asked ? std::cout : std::cerr) << kUsage;
        return asked ? 0 : 2;
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
        return 1;
    }
}

}  // namespace

#ifdef _WIN32
int wmain(int count, wchar_t** arguments) { return run(count, arguments); }
#else
int main(int count, char** arguments) { return run(count, arguments); }
#endif
