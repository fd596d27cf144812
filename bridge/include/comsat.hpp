// Comsat for BWAPI bots: the whole C++ interface. docs/bots.md is the guide.
#pragma once

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "Every file that includes comsat.hpp needs C++17: give /std:c++17 or -std=c++17 to the whole project"
#endif

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace BWAPI {
class UnitInterface;
}

namespace comsat {

/// One of the bot's own builds.
struct Build {
    std::string name;
    std::string opening{};                     ///< the id of the opening that it is like, or empty
    std::vector<std::string> good_against{};   ///< names of facts, such as "early_pool"
    std::vector<std::string> never_against{};  ///< likewise
};

struct Options {
    std::string address{};            ///< if empty, COMSAT_ADDRESS, and failing that tcp://127.0.0.1:21998
    bool features = false;            ///< fill Advice::features
    int samples = 0;                  ///< how many Advice::army_samples to draw, up to 64
    std::vector<Build> repertoire{};  ///< the builds for Response::build to choose among, up to 64
    bool remember = true;             ///< read and write this opponent's history
    std::string facts{};              ///< the text of a TOML file of the bot's own facts, or empty

    // With a model, the advice is worked out inside the bot, and there is no server. docs/bots.md is the guide.
    std::string model{};             ///< the path, in UTF-8, of a file that `comsat export` wrote
    std::string_view model_bytes{};  ///< or its content, such as exportedModel(), which must outlive the Bridge
    std::string read_dir = "bwapi-data/read";    ///< where histories are read from then
    std::string write_dir = "bwapi-data/write";  ///< and also where they are written
    int save_games = 0;  ///< how many games to keep there as recordings, losses first, in 32 MB at most

    bool on_sight = false;  ///< also report at the next 24th frame after a telling sighting
};

/// Defined by the source file that `comsat export --out comsat_model.cpp` writes.
std::string_view exportedModel();

// The fields below are the keys of docs/reports.md. Units have the names that BWAPI::UnitType::getName gives.

struct WinFactor {
    std::string name;
    std::string text;
    double weight = 0;  ///< in log-odds; positive if it favours the bot
};

/// An opening, or a kind of army, that the enemy may have.
struct Candidate {
    std::string id;
    std::string name;
    double probability = 0;
};

struct Threat {
    std::string unit;
    double probability = 0;  ///< that the first is finished within 2,880 frames, or is already
    std::optional<int> earliest_frame;
    std::optional<int> likely_frame;
};

struct Deadlines {
    std::optional<int> detection;
    std::optional<int> anti_air;
};

/// An upgrade or a spell that changes a fight.
struct ResearchThreat {
    std::string name;        ///< as BWAPI::UpgradeType::getName or BWAPI::TechType::getName gives it
    double probability = 0;  ///< that it is finished within 2,880 frames, or is already
    std::optional<int> earliest_frame;
    std::optional<int> likely_frame;
};

/// The enemy's next attack on the bot's base.
struct Attack {
    double probability = 0;  ///< that one is under way within 1,440 frames
    std::optional<int> likely_frame;
    double value = 0;  ///< the likely cost of the attacking units, in minerals and gas, if it comes
};

/// An army, three workers, or a cannon, bunker or sunken at the bot's base by frame 5,760.
struct Rush {
    double probability = 0;  ///< that one arrives, or has arrived
    bool alarm = false;      ///< once true, it stays so until the rush is over or ruled out
    std::optional<int> likely_frame;
    std::string reason;
};

struct Need {
    double probability = 0;  ///< that an attacker which calls for it is finished within 2,880 frames, or is already
    std::optional<int> likely_frame;
};

struct Needs {
    Need detection;
    Need anti_air;
};

/// Something to start, unless the bot has that many already.
struct DefendOrder {
    std::string unit;
    int have = 0;      ///< how many to own in all, so that obeying twice does no harm
    int start_by = 0;  ///< the last frame at which starting it is in time
};

/// An attack that is likely within two minutes, and whether the bot will hold it.
struct Defend {
    int frame = 0;                     ///< when it is likely to come
    int value = 0;                     ///< the cost of the attackers, with the army behind them
    std::map<std::string, int> units;  ///< the likely attackers
    int strength = 0;                  ///< what the bot will have by then, in the same measure
    bool holds = false;
    std::map<std::string, int> build;  ///< if not, the cheapest defenders to start now
    std::string reason;
    std::vector<DefendOrder> orders{};  ///< what to start, in turn, with prerequisites and supply
};

/// The look that is expected to remove the most doubt.
struct Scout {
    std::string place;  ///< "main", "natural", "third", "start" or "proxy"
    int x = 0;          ///< in pixels
    int y = 0;
    std::string question;
};

/// What to play.
struct Response {
    std::string opening;
    std::string name;
    double win_rate = 0;
    double low = 0;
    double high = 0;
    int games = 0;
    bool decisive = false;
    std::string reason;
    std::map<std::string, int> army;  ///< how many more of each unit to build, once the opening is over
    std::string army_reason;
    std::optional<std::string> build;  ///< one of Options::repertoire
    std::string build_reason;
    std::optional<Defend> defend{};
    std::optional<Scout> scout{};
};

/// One report. There is a new one for every 240th frame, and with Options::on_sight for some between.
struct Advice {
    int player = 0;
    int frame = 0;  ///< the last frame that it knows
    std::string view;
    double win_probability = 0;
    std::vector<WinFactor> win_factors;
    std::vector<Candidate> openings;  ///< likeliest first
    std::string reason;
    bool unfamiliar = false;
    Response response;
    std::vector<Threat> threats;  ///< likeliest first
    Deadlines deadlines;
    std::map<std::string, double> army;
    std::vector<std::map<std::string, int>> army_samples;
    std::vector<Candidate> archetypes;  ///< likeliest first
    std::map<std::string, double> features;
    // An older agent leaves these empty.
    std::map<std::string, double> facts{};              ///< the probability of each, such as "early_pool"
    std::map<std::string, std::string> fact_reasons{};  ///< by the fact's name; not every fact has one
    Attack attack{};
    std::vector<ResearchThreat> research{};
    Needs needs{};
    Rush rush{};
    double risk = 0;  ///< the chance that a third of the workers, and at least four, die within 2,880 frames
};

/// Tells the agent what the bot sees, and keeps its latest advice. The agent is `comsat serve` or, given a model, a
/// part of the bot. One Bridge serves any number of games.
///
/// Call it from the thread that BWAPI calls. Nothing here throws, and only wait() and onEnd() wait.
class Bridge {
public:
    explicit Bridge(Options options = {}) noexcept;
    ~Bridge();
    Bridge(const Bridge&) = delete;
    Bridge(Bridge&&) = delete;
    Bridge& operator=(const Bridge&) = delete;
    Bridge& operator=(Bridge&&) = delete;

    void onStart() noexcept;
    /// Call it on every frame, before the bot gives any command.
    void onFrame() noexcept;
    void onUnitDestroy(const BWAPI::UnitInterface* unit) noexcept;
    /// Gives a connected agent up to `limit` to take the rest of the game, then closes the socket and its threads.
    /// A draw has no winner. A game that the bot leaves is a loss if its chance of winning was under 25%.
    void onEnd(bool is_winner, std::chrono::milliseconds limit = std::chrono::milliseconds(500)) noexcept;

    /// The latest report of this game, if there is one yet. The next onStart, onFrame, wait or onEnd may change it.
    [[nodiscard]] const std::optional<Advice>& advice() const noexcept { return advice_; }
    /// The latest report's response or, until there is a report, the advice before the first frame.
    [[nodiscard]] const std::optional<Response>& response() const noexcept { return response_; }
    /// Why the advice has stopped or not begun, for a log. Empty if nothing is known to be wrong.
    [[nodiscard]] const std::string& problem() const noexcept { return problem_; }

    /// Waits until the agent has answered all that is due, and returns whether it has.
    ///
    /// After onStart it fetches response(); after each onFrame it puts the bot in lock step with the agent. All the
    /// calls between one report and the next share `limit`, so an absent agent costs that much in 240 frames.
    bool wait(std::chrono::milliseconds limit) noexcept;
    /// Says which build the bot plays, from the next frame on. False if there is no game, or no such build in the
    /// repertoire.
    bool setBuild(const std::string& name) noexcept;
    /// Says that the bot gives this game up, so that leaving counts as a loss however the game stands.
    void resign() noexcept;
    /// Draws the advice, or the problem, for one frame, at that point of the screen.
    void draw(int x = 10, int y = 10) const noexcept;

private:
    struct Game;
    template <class Step>
    bool guarded(Step step) noexcept;

    Options options_;
    std::optional<Advice> advice_;
    std::optional<Response> response_;
    std::string problem_;
    std::unique_ptr<Game> game_;
};

}  // namespace comsat
