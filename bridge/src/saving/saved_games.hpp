// Which saved games stay. A ladder copies `write` over `read` and never deletes, so the names are few and are reused.
#pragma once

#include "comsat.hpp"
#include "saving/live_recording.hpp"

namespace comsat::detail::runtime {

/// The games that `read` will hold once `write` has been copied over it. There is one name more than games are kept, so
/// that no loss is overwritten by a game that turns out a win.
class SavedGames {
public:
    static constexpr int kMostGames = 1000;
    static constexpr std::uintmax_t kMostBytes = 32'000'000;

    explicit SavedGames(const Options& options)
        : read_dir_(pathOf(options.read_dir)),
          write_dir_(pathOf(options.write_dir)),
          most_(std::min(options.save_games, kMostGames)) {
        std::filesystem::create_directories(write_dir_);
        turn_.emplace(write_dir_ / "comsat-games.lock");
        std::map<std::string, Game> by_name;
        for (const auto& folder : {read_dir_, write_dir_}) {
            for (const auto& path : pathsIn(folder)) {
                if (path.extension() == ".npz" && isOurs(utf8Of(path.stem())))
                    by_name[utf8Of(path.filename())] = {path};
            }
        }
        for (auto& [name, game] : by_name) {
            if (look(game)) games_.push_back(game);
        }
        rank();
    }

    /// Where a new game is to be written, with room for it to grow to the most.
    std::filesystem::path makeRoom() {
        std::uintmax_t total = LiveRecording::kMostBytes;
        for (const Game& game : games_) total += game.bytes;
        while (total > kMostBytes || games_.count() > most_) {
            total -= games_[0].bytes;
            giveUp(games_[0]);
            games_.erase(games_.begin());
        }
        for (int number = 1;; ++number) {
            const std::string name = std::string(kStart) + std::to_string(number) + ".npz";
            const auto has_it = [&](const Game& it) { return it.path.filename() == name; };
            if (std::none_of(games_.begin(), games_.end(), has_it)) return write_dir_ / name;
        }
    }

    /// Once the game `id` is over, drops the one that is worth least, where that leaves no empty file.
    void settle(const std::string& id) const {
        const List<Game> ours = keep(games_, [&](const Game& it) { return it.id == id; });
        if (games_.count() <= most_ || ours.empty()) return;
        const Game& worst = games_[0];
        if (!isInRead(worst) || worst.id == id) {
            std::filesystem::remove(inWrite(worst));
        } else if (!isInRead(ours[0])) {
            std::filesystem::rename(ours[0].path, inWrite(worst));
        }
    }

private:
    static constexpr std::string_view kStart = "comsat-game-";

    enum class Worth : std::uint8_t { Win, NoResult, Loss, Crash };

    struct Game {
        std::filesystem::path path;
        std::uintmax_t bytes = 0;
        Worth worth = Worth::NoResult;
        std::string time{};
        std::string id{};
    };

    static bool isOurs(const std::string& stem) {
        return stem.size() > kStart.size() && stem.compare(0, kStart.size(), kStart) == 0 &&
               stem.find_first_not_of("0123456789", kStart.size()) == std::string::npos;
    }

    static std::uintmax_t bytesOf(const std::filesystem::path& path) {
        std::error_code error;
        const std::uintmax_t bytes = std::filesystem::file_size(path, error);
        return error ? 0 : bytes;
    }

    /// Returns whether the name is in use. A file that cannot be understood counts as the oldest with no result.
    static bool look(Game& game) {
        game.bytes = bytesOf(game.path);
        if (game.bytes == 0) return false;
        try {
            const Json header = LiveRecording::headerOf(game.path, game.bytes);
            game.id = header["game"].text();
            game.time = header["time"].text();
            if (!header["ended"].boolean()) game.worth = Worth::Crash;
            if (!header["winner"].isNull())
                game.worth = header["winner"].integer() == header["view"].integer() ? Worth::Win : Worth::Loss;
        } catch (const std::exception&) {
            game.time.clear();
        }
        return true;
    }

    /// Puts first what is to go first. Only the newest crashes outrank losses, or a mended one would stay for ever.
    void rank() {
        sortBy(games_, [](const Game& it) { return it.time; });
        int crashes = 0;
        for (auto game = games_.rbegin(); game != games_.rend(); ++game) {
            if (game->worth == Worth::Crash && ++crashes > (most_ + 3) / 4) game->worth = Worth::Loss;
        }
        sortBy(games_, [](const Game& it) { return it.worth; });
    }

    [[nodiscard]] std::filesystem::path inWrite(const Game& game) const { return write_dir_ / game.path.filename(); }

    /// Whether a file of its name would stay there.
    [[nodiscard]] bool isInRead(const Game& game) const {
        std::error_code ignored;
        return bytesOf(read_dir_ / game.path.filename()) > 0 &&
               !std::filesystem::equivalent(read_dir_, write_dir_, ignored);
    }

    /// An empty file is the only way to be rid of one in `read`.
    void giveUp(const Game& game) const {
        std::filesystem::remove(inWrite(game));
        if (isInRead(game)) require(std::ofstream(inWrite(game)).good(), "it cannot be written");
    }

    std::filesystem::path read_dir_;
    std::filesystem::path write_dir_;
    int most_;
    std::optional<Turn> turn_;  ///< so that two games which begin at once take different names
    List<Game> games_;
};

}  // namespace comsat::detail::runtime
