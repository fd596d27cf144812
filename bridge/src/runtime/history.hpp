// One opponent's files, which Python reads and writes too: comsat/agent/history.py.
#pragma once

#include "comsat.hpp"
#include "runtime/files.hpp"
#include "runtime/past_game.hpp"

namespace comsat::detail::runtime {

/// A name that was lost on its way would be shared by many.
inline bool canBeRemembered(const std::string& opponent) {
    for (std::size_t at = 0; at < opponent.size(); at += opponent[at] == '?' ? 1 : 3) {
        if (opponent[at] != '?' && opponent.compare(at, 3, "\xEF\xBF\xBD") != 0) return true;
    }
    return false;
}

/// The file's name, less ".json".
inline std::string historyStem(const std::string& opponent) {
    std::string readable;
    for (std::size_t at = 0; at < opponent.size(); ++at) {
        char letter = within(opponent[at], 'A', 'Z') ? static_cast<char>(opponent[at] - 'A' + 'a') : opponent[at];
        // Only the dotted I and the kelvin sign have a lower case that is ASCII.
        if (opponent.compare(at, 2, "\xC4\xB0") == 0) letter = 'i';
        if (opponent.compare(at, 3, "\xE2\x84\xAA") == 0) at += 2, letter = 'k';
        const bool plain = within(letter, 'a', 'z') || within(letter, '0', '9');
        if (plain || (!readable.empty() && readable.back() != '_')) readable += plain ? letter : '_';
    }
    readable.erase(readable.find_last_not_of('_') + 1);
    return "comsat-" + readable.substr(0, 32) + "-" + shortSha256(opponent);
}

/// It holds only where each game lies in its file, so that a long history takes little memory.
class History {
public:
    static constexpr int kMostBytes = 64 << 20;
    static constexpr std::size_t kUsualBytes = 200000;

    /// A damaged file or game is passed over, and named in `problem`.
    History(const Options& options, const std::string& opponent)
        : opponent_(opponent),
          stem_(historyStem(opponent)),
          write_dir_(pathOf(options.write_dir)),
          stamp_(stampOf(target())) {
        List<std::filesystem::path> folders{pathOf(options.read_dir)};
        if (folders[0] != write_dir_) folders.push_back(write_dir_);
        for (const auto& folder : folders) {
            for (const auto& path : waitingIn(folder)) scan(path, folder == write_dir_);
        }
        for (const auto& folder : folders) scan(folder / (stem_ + ".json"), false);
        merge();
    }

    /// The last in which they played that race, oldest first.
    List<PastGame> recent(const std::string& enemy, int most) {
        const List<Entry> chosen = keep(games_, [&](const Entry& it) { return it.enemy_race == enemy; });
        List<PastGame> found;
        for (int at = std::max(chosen.count() - most, 0); at < chosen.count(); ++at)
            found.emplace_back(Json::parse(textOf(chosen[at])));
        return found;
    }

    /// Rewrites the file whole. If that cannot be done, the game waits in a file of its own, which is read too.
    void add(const Json& game) {
        const PastGame checked(game);
        added_ = game.dump();
        const Entry entry = entryOf(checked, -1, 0, added_.size());
        std::error_code ignored;
        std::filesystem::create_directories(write_dir_, ignored);
        removeAbandoned();
        try {
            games_.push_back(entry);
            rewrite(checked.id);
        } catch (const std::exception&) {
            const auto waiting = write_dir_ / (stem_ + "." + checked.id.substr(0, 12) + ".json");
            put(writePartial({entry}, checked.id), waiting);
        }
    }

    std::string problem;

private:
    struct Entry {
        std::string id;
        std::int64_t time;
        std::pair<bool, int> worth;  ///< whether it has a result, and its frames
        std::string enemy_race;
        int file;  ///< or -1 for the game that is added
        std::size_t begin;
        std::size_t end;
        bool may_be_thinned;
        std::string thinned{};  ///< its text, once it has been

        std::size_t bytes() const { return thinned.empty() ? end - begin : thinned.size(); }
    };

    struct File {
        std::filesystem::path path;
        std::ifstream stream;
        bool whole;
        bool is_waiting;  ///< in the folder that is written
    };

    using Stamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;

    static Stamp stampOf(const std::filesystem::path& path) {
        std::error_code ignored;
        return {std::filesystem::file_size(path, ignored), std::filesystem::last_write_time(path, ignored)};
    }

    static Entry entryOf(const PastGame& game, int file, std::size_t begin, std::size_t end) {
        const auto has = [&](const char* name) {
            return std::any_of(game.evidence.begin(), game.evidence.end(),
                               [&](const auto& it) { return it.first == name; });
        };
        // The first releases kept no pressure, and learned no peak of it from a file.
        const bool is_new = game.pressure || (has("peak_pressure") && !has("supply_total"));
        return {game.id, game.time, {game.won.has_value(), game.frames}, game.enemy_race, file, begin, end, is_new};
    }

    std::filesystem::path target() const { return write_dir_ / (stem_ + ".json"); }

    List<std::filesystem::path> waitingIn(const std::filesystem::path& folder) const {
        return keep(pathsIn(folder), [&](const std::filesystem::path& it) {
            return it.extension() == ".json" && it.stem().has_extension() && it.stem().stem() == stem_;
        });
    }

    /// What killed processes were writing. Python names its own alike.
    void removeAbandoned() const {
        for (const auto& path : pathsIn(write_dir_)) {
            if (path.extension() != ".partial") continue;
            const std::string name = utf8Of(path.stem());
            if (name.size() == 33 && name[0] == '.' &&
                name.find_first_not_of("0123456789abcdef", 1) == std::string::npos)
                removeStale(path, std::chrono::minutes(10));
        }
    }

    void scan(const std::filesystem::path& path, bool is_waiting) {
        std::error_code ignored;
        if (!std::filesystem::exists(path, ignored)) return;
        File& file = files_.emplace_back(File{path, std::ifstream(path, std::ios::binary), true, is_waiting});
        const auto passOver = [&](const std::string& why) {
            if (std::exchange(file.whole, false)) problem = utf8Of(path) + ": " + why;
        };
        List<Entry> found;
        try {
            checkedSize(path, kMostBytes);
            require(file.stream.is_open(), "the file cannot be read");
            int damaged = 0;
            const Json history =
                Json::parse(*file.stream.rdbuf(), "games", [&](const Json& game, std::size_t begin, std::size_t end) {
                    try {
                        found.push_back(entryOf(PastGame(game), files_.count() - 1, begin, end));
                    } catch (const std::exception& error) {
                        passOver(std::string("a damaged game is passed over: ") + error.what());
                        require(++damaged <= 10000, "it is damaged");
                    }
                });
            require(history["format"].text() == "comsat-history", "it is of another kind");
            require(history["version"].integer() == 1, "it was written by a newer Comsat");
            require(history["games"].size() == 0 && history["opponent"].text().size() < 1 << 20, "it is damaged");
            games_.insert(games_.end(), found.begin(), found.end());
        } catch (const std::exception& error) {
            file.whole = true;
            passOver(std::string("the history is passed over: ") + error.what());
        }
    }

    /// Each game once, oldest first. Of two accounts of a game, the one with a result stands, else the longer.
    void merge() {
        sortBy(games_, [](const Entry& it) { return it.worth; });
        std::map<std::string, int> places;
        List<Entry> merged;
        for (const Entry& game : games_) {
            const int at = places.emplace(game.id, merged.count()).first->second;
            at < merged.count() ? void(merged[at] = game) : merged.push_back(game);
        }
        sortBy(merged, [](const Entry& it) { return it.time; });
        games_ = std::move(merged);
    }

    std::string textOf(const Entry& game) {
        if (!game.thinned.empty()) return game.thinned;
        if (game.file < 0) return added_;
        std::string text(game.end - game.begin, '\0');
        std::ifstream& stream = files_[game.file].stream;
        stream.seekg(static_cast<std::streamoff>(game.begin));
        require(stream.read(text.data(), static_cast<std::streamsize>(text.size())).good(),
                "a history changed as it was read");
        return text;
    }

    /// Games are copied as they are, so that nothing is lost that a later Comsat has added to them.
    std::filesystem::path writePartial(const List<Entry>& games, const std::string& unique) {
        auto path = write_dir_ / ("." + unique + ".partial");
        std::ofstream out(path, std::ios::binary);
        out << R"({"format":"comsat-history","version":1,"opponent":)" << Json(opponent_).dump() << R"(,"games":[)";
        for (int at = 0; at < games.count(); ++at) out << (at > 0 ? "," : "") << textOf(games[at]);
        out << "]}";
        out.close();
        if (out.fail()) put(path, {});
        return path;
    }

    /// A partial file that cannot take its place, or has none, is removed.
    void put(const std::filesystem::path& partial, const std::filesystem::path& place) const {
        std::error_code error;
        if (!place.empty()) std::filesystem::rename(partial, place, error);
        if (!place.empty() && !error) return;
        std::filesystem::remove(partial, error);
        throw std::runtime_error("cannot write the history in " + utf8Of(write_dir_));
    }

    std::filesystem::path keptAs(const std::filesystem::path& path, const std::string& content,
                                 const char* ending) const {
        return write_dir_ / pathOf(utf8Of(path.filename()) + "." + shortSha256(content).substr(0, 8) + ending);
    }

    /// The folder that is only read still has the games that went into a ".full" file.
    void dropWhatWasSetAside() {
        const auto is_full_file = [&](const std::filesystem::path& it) {
            return it.extension() == ".full" && it.stem().stem() == target().filename();
        };
        if (keep(pathsIn(write_dir_), is_full_file).empty() || files_.empty() || files_.back().path != target()) return;
        games_.erase(games_.begin(), std::find_if(games_.begin(), games_.end(), [&](const Entry& it) {
                         return it.file < 0 || files_[it.file].is_waiting || files_[it.file].path == target();
                     }));
    }

    std::size_t bytes() const {
        const auto add_bytes = [](std::size_t sum, const Entry& it) { return sum + it.bytes() + 1; };
        return std::accumulate(games_.begin(), games_.end(), std::size_t{4096}, add_bytes);
    }

    /// Takes from the oldest games until the file has its usual size, but spares so many of the newest.
    void thin(int spared, bool to_result) {
        Json emptied = Json::parse(R"({"evidence":{},"finished_by":{},"pressure":[],"army":{},"lost_workers":[]})");
        if (to_result) emptied.fillFrom(Json::parse(R"({"steps":[],"facts":{}})"));
        std::size_t size = bytes();
        for (int at = 0; at < games_.count() - spared && size > kUsualBytes; ++at) {
            Entry& game = games_[at];
            if (!game.may_be_thinned) continue;
            Json kept = emptied;
            Json::parse(textOf(game)).forEachMember([&](const std::string& key, const Json& value) {
                if (!emptied.has(key)) kept.add(key, value);
            });
            size -= game.bytes();
            game.thinned = kept.dump();
            size += game.bytes();
        }
    }

    void rewrite(const std::string& unique) {
        merge();
        // What cannot be read is about to be replaced, so the file's bytes are kept under another name.
        for (const File& file : files_) {
            if (file.whole) continue;
            const auto kept = keptAs(file.path, readFile(file.path, kMostBytes), ".unread");
            if (!std::filesystem::exists(kept)) std::filesystem::copy_file(file.path, kept);
        }
        thin(24, false);
        thin(100, true);
        thin(10, false);
        const auto is_full = [&] { return bytes() > kMostBytes; };
        if (is_full()) dropWhatWasSetAside();
        if (is_full()) put(writePartial(games_, unique), keptAs(target(), unique, ".full"));
        while (is_full()) games_.erase(games_.begin(), games_.begin() + (games_.count() + 1) / 2);
        const auto partial = writePartial(games_, unique);
        for (File& file : files_) file.stream.close();  // Windows replaces no open file
        // A file that another game has written meanwhile is left alone.
        const Turn turn(write_dir_ / (stem_ + ".lock"));
        put(partial, turn.isTaken() && stampOf(target()) == stamp_ ? target() : std::filesystem::path());
        std::error_code ignored;
        for (const File& file : files_) {
            if (file.is_waiting) std::filesystem::remove(file.path, ignored);
        }
    }

    std::string opponent_;
    std::string stem_;
    std::filesystem::path write_dir_;
    Stamp stamp_;
    List<File> files_;
    List<Entry> games_;
    std::string added_;
};

}  // namespace comsat::detail::runtime
