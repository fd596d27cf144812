#include <algorithm>
#include <stdexcept>

#include "adviser.hpp"
#include "bwapi/overlay.hpp"
#include "bwapi/reading.hpp"
#include "comsat.hpp"
#include "rows/fog_view.hpp"

#ifndef COMSAT_EMBEDDED
#include "server/link.hpp"
#endif

namespace comsat {
namespace {

using namespace detail;

constexpr int kLinePixels = 11;

/// For how many frames after a command BWAPI may be showing its effect unconfirmed.
int commandFrames(BWAPI::Game& game) {
    // 4.2 counts by the first and 4.4 by the second.
    return game.isLatComEnabled() ? (std::max)(game.getLatency(), game.getLatencyFrames()) + kCommandSlackFrames : 0;
}

bool seesAll(BWAPI::Game& game) { return game.isFlagEnabled(BWAPI::Flag::CompleteMapInformation); }

Setup readSetup(BWAPI::Game& game) {
    if (game.self() == nullptr || game.enemy() == nullptr || game.enemies().size() > 1 || !game.allies().empty()) {
        throw std::invalid_argument("Comsat advises only a player of a one-on-one game");
    }
    Setup setup{0, {readPlayer(game.self()), readPlayer(game.enemy())}, readMap(game)};
    setup.players[1].start.reset();  // BWAPI gives it away to a bot with complete map information
    // It gives away a Random enemy's race too, and then nothing tells whether they chose Random.
    if (seesAll(game)) setup.players[1].race = "Unknown";
    if (game.enemy()->getID() < game.self()->getID()) {
        setup.player = 1;
        std::swap(setup.players[0], setup.players[1]);
    }
    return setup;
}

std::unique_ptr<Adviser> makeAdviser(const Setup& setup, const Options& options, Inbox inbox) {
    if (hasModel(options)) return makeAgent(setup, options, inbox);
#ifdef COMSAT_EMBEDDED
    throw std::invalid_argument("this bot was built without the link to a server, so Options::model must be set");
#else
    return std::make_unique<Link>(setup, options, inbox);
#endif
}

}  // namespace

struct Bridge::Game {
    Game(BWAPI::Game& game, const Setup& setup, const Options& options, Inbox inbox)
        : self(game.self()),
          enemy(game.enemy()),
          player(setup.player),
          view(player),
          adviser(makeAdviser(setup, options, inbox)) {}

    void readUnits(BWAPI::Game& game) {
        for (BWAPI::Unit unit : game.getAllUnits()) {
            const BWAPI::Player owner = unit->getPlayer();
            const int type = unit->getType().getID();
            // A refinery dies by turning back into its geyser, with no event.
            if (type == types::kGeyser) snapshot.deaths.push_back(unit->getID());
            if (owner == self && (types::hasRows(type) || type == types::kNone)) {
                UnitState& state = snapshot.units.emplace_back(readUnit(unit, player));
                state.commanded = snapshot.frame - unit->getLastCommandFrame() <= snapshot.command_frames &&
                                  snapshot.command_frames > 0;
            } else if (owner == enemy && types::hasRows(type) && unit->isVisible()) {
                snapshot.units.push_back(readUnit(unit, 1 - player));
            }
        }
    }

    void takeFrame(BWAPI::Game& game) {
        snapshot.frame = game.getFrameCount();
        // A paused game repeats its frame.
        if (snapshot.frame <= view.frame() || isOut(self) || isOut(enemy)) return;
        snapshot.command_frames = commandFrames(game);
        readUnits(game);
        snapshot.economy = readEconomy(self);
        snapshot.research = readResearch(self);
        snapshot.enemy_upgrades = readUpgradeLevels(enemy);
        if (seesAll(game)) hideUnseenUpgrades(snapshot.enemy_upgrades, snapshot.units, 1 - player);
        if (reaches(kSampleFrames, view.frame(), snapshot.frame)) snapshot.vision = readVision(game);
        adviser->append(snapshot.frame, view.take(snapshot));
        has_buildings = std::any_of(snapshot.units.begin(), snapshot.units.end(), [&](const UnitState& unit) {
            return unit.row.player == player && types::isBuilding(unit.row.type);
        });
        snapshot.units.clear();
        snapshot.deaths.clear();
    }

    /// BWAPI says "not the winner" of a draw and of a game that the bot leaves, and OpenBW calls a leaver defeated.
    [[nodiscard]] std::optional<int> winner(bool is_winner) const {
        if (is_winner) return player;
        const bool destroyed = self->isDefeated() && !has_buildings && !enemy->isDefeated();
        if (resigned || destroyed || enemy->isVictorious()) return 1 - player;
        return std::nullopt;
    }

    void end(bool is_winner, std::chrono::milliseconds limit) const {
        if (!winner(is_winner) && !isOut(enemy)) adviser->leave();
        adviser->end(winner(is_winner), limit);
    }

    BWAPI::Player self;
    BWAPI::Player enemy;
    int player;
    bool has_buildings = true;
    bool resigned = false;
    bool failed = false;  ///< and so is only to be ended
    Snapshot snapshot;
    FogView view;
    std::unique_ptr<Adviser> adviser;
};

/// Runs a step and returns whether it got through. One that fails ends the advice for this game, and nothing else.
template <class Step>
bool Bridge::guarded(Step step) noexcept {
    try {
        try {
            step();
            return true;
        } catch (const std::exception& error) {
            problem_ = error.what();
        }
    } catch (...) {
        problem_ = "unknown error";  // short enough to need no memory
    }
    // In process, the game so far can still be remembered and saved with its result.
    if (game_ && hasModel(options_)) {
        game_->failed = true;
    } else {
        game_.reset();
    }
    return false;
}

Bridge::Bridge(Options options) noexcept : options_(std::move(options)) {}

Bridge::~Bridge() = default;

void Bridge::onStart() noexcept {
    game_.reset();
    advice_.reset();
    response_.reset();
    guarded([&] {
        if (BWAPI::BroodwarPtr == nullptr) throw std::logic_error("onStart was called before BWAPI had a game");
        BWAPI::Game& game = *BWAPI::BroodwarPtr;
        game_ = std::make_unique<Game>(game, readSetup(game), options_, Inbox{&advice_, &response_, &problem_});
    });
}

void Bridge::onFrame() noexcept {
    if (game_ && !game_->failed && BWAPI::BroodwarPtr != nullptr)
        guarded([&] { game_->takeFrame(*BWAPI::BroodwarPtr); });
}

void Bridge::onUnitDestroy(const BWAPI::UnitInterface* unit) noexcept {
    if (game_ && !game_->failed && unit != nullptr) guarded([&] { game_->snapshot.deaths.push_back(unit->getID()); });
}

void Bridge::onEnd(bool is_winner, std::chrono::milliseconds limit) noexcept {
    if (game_) guarded([&] { game_->end(is_winner, limit); });
    game_.reset();
}

void Bridge::resign() noexcept {
    if (game_) game_->resigned = true;
}

bool Bridge::wait(std::chrono::milliseconds limit) noexcept {
    bool answered = false;
    return game_ && !game_->failed && guarded([&] { answered = game_->adviser->wait(limit); }) && answered;
}

bool Bridge::setBuild(const std::string& name) noexcept {
    bool known = false;
    return game_ && guarded([&] { known = game_->adviser->setBuild(name); }) && known;
}

void Bridge::draw(int x, int y) const noexcept {
    if (BWAPI::BroodwarPtr == nullptr) return;
    try {
        for (const std::string& line : overlayLines(advice_, problem_)) {
            BWAPI::BroodwarPtr->drawTextScreen(x, y, "%s", line.c_str());
            y += kLinePixels;
        }
    } catch (...) {
        return;  // out of memory, and the overlay is the first thing to do without
    }
}

}  // namespace comsat
