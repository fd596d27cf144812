// What the server does for a game beside advising it, inside the bot: comsat/bridge/server.py is the reference.
#include "adviser.hpp"
#include "saving/saved_games.hpp"

namespace comsat::detail::runtime {

/// Judges a game that the bot leaves, and saves the game. Trouble with saving is named, and the advice goes on.
class LocalGame final : public Adviser {
public:
    LocalGame(const Setup& setup, const Options& options, Inbox inbox)
        : options_(options), inbox_(inbox), player_(setup.player), agent_(makeBareAgent(setup, options, inbox, id_)) {
        if (options.save_games > 0) saving([&] { recording_.emplace(SavedGames(options).makeRoom(), setup, id_); });
    }

    ~LocalGame() override {
        try {
            if (recording_) recording_->write();
        } catch (...) {
            return;  // the file holds all but the last frames
        }
    }

    void append(int frame, const Rows& rows) override {
        agent_->append(frame, rows);
        if (recording_) saving([&] { recording_->append(frame, rows); });
    }

    bool setBuild(const std::string& name) override {
        const bool known = agent_->setBuild(name);
        if (known && recording_) recording_->setBuild(name);
        return known;
    }

    void leave() override { left_ = true; }

    void end(std::optional<int> winner, std::chrono::milliseconds limit) override {
        const std::optional<Advice>& advice = *inbox_.advice;
        if (!winner && left_ && advice && advice->win_probability * 100 < kBeatenPercent) winner = 1 - player_;
        if (recording_) {
            saving([&] {
                recording_->end(winner);
                recording_.reset();  // Windows renames no open file
                SavedGames(options_).settle(id_);
            });
        }
        agent_->end(winner, limit);
    }

private:
    template <class Step>
    void saving(Step step) {
        try {
            step();
        } catch (const std::exception& error) {
            recording_.reset();
            *inbox_.problem = "cannot save the game in " + options_.write_dir + ": " + error.what();
        }
    }

    Options options_;
    Inbox inbox_;
    int player_;
    std::string id_ = newGameId();
    std::unique_ptr<Adviser> agent_;
    std::optional<LiveRecording> recording_;
    bool left_ = false;
};

}  // namespace comsat::detail::runtime

std::unique_ptr<comsat::detail::Adviser> comsat::detail::makeAgent(const Setup& setup, const Options& options,
                                                                   Inbox inbox) {
    return std::make_unique<runtime::LocalGame>(setup, options, inbox);
}
