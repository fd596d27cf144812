// A game that is written while it is played: version 2 of docs/formats.md.
#pragma once

#include "json/setup.hpp"
#include "rows/known_rows.hpp"
#include "runtime/past_game.hpp"
#include "saving/growing_zip.hpp"

namespace comsat::detail::runtime {

/// A method throws if the file cannot be written, which then still holds the game up to the write before.
class LiveRecording {
public:
    static constexpr std::size_t kMostBytes = 8'000'000;
    static constexpr int kWriteFrames = 480;

    LiveRecording(const std::filesystem::path& path, const Setup& setup, std::string id)
        : zip_(path, terrainMembers(setup.map), "rows"),
          id_(std::move(id)),
          player_(setup.player),
          map_(toJson(setup.map)),
          players_(Json::list({toJson(setup.players[0]), toJson(setup.players[1])})) {
        write();
    }

    void append(int frame, const Rows& given) {
        if (!whole_) return;
        const Rows rows = knownTo(player_, given);
        appendRecords(tables_, rows);
        const int before = std::exchange(frame_, frame);
        if (reaches(kWriteFrames, before, frame)) write();
    }

    void setBuild(const std::string& name) { build_ = name; }

    void end(std::optional<int> winner) {
        winner_ = winner;
        ended_ = true;
        write();
    }

    /// Adds the rows since the last write, and a header that is up to date.
    void write() {
        std::size_t row_bytes = 0;
        for (const Bytes& table : tables_) row_bytes += table.size();
        if (zip_.bytes() + row_bytes + kRoomToEnd > kMostBytes) {
            whole_ = false;
            frame_ = written_frame_;
            tables_ = {};
        }
        const Bytes header = npyOfText(headerText());
        Bytes stretch;
        for (const Bytes& table : tables_) appendLittleEndian<std::uint32_t>(stretch, table.size());
        appendLittleEndian<std::uint32_t>(stretch, zip_.endingBytes("header.npy", header));
        for (Bytes& table : tables_) {
            stretch.insert(stretch.end(), table.begin(), table.end());
            table.clear();
        }
        zip_.append(stretch, "header.npy", header);
        written_frame_ = frame_;
    }

    /// The last header of such a file, or null.
    static Json headerOf(const std::filesystem::path& path, std::uintmax_t bytes) {
        std::ifstream file(path, std::ios::binary);
        // It is near the end, unless a write was cut off.
        for (const std::uintmax_t reach : {4096U, 65536U}) {
            std::string end(static_cast<std::size_t>(std::min(bytes, reach)), '\0');
            file.seekg(static_cast<std::streamoff>(bytes - end.size()));
            file.read(end.data(), static_cast<std::streamsize>(end.size()));
            end.resize(std::min(end.size(), end.rfind("\nPK\1\2")));
            const std::size_t begin = end.rfind(R"({"format":"comsat-recording")");
            if (begin != std::string::npos) return Json::parse(end.substr(begin));
        }
        return {};
    }

private:
    static constexpr std::size_t kRoomToEnd = 50'000;  // three endings, with the longest names

    [[nodiscard]] Bytes headerText() const {
        Bytes text = toUtf8(Json::object({{"format", "comsat-recording"},
                                          {"version", 2},
                                          {"view", player_},
                                          {"frames", std::max(frame_, 0)},
                                          {"date", time_.substr(0, time_.find('T'))},
                                          {"map", map_},
                                          {"players", players_},
                                          {"winner", winner_},
                                          {"game", id_},
                                          {"time", time_},
                                          {"build", build_},
                                          {"ended", ended_},
                                          {"whole", whole_}}));
        text.push_back('\n');
        return text;
    }

    GrowingZip zip_;
    std::string id_;
    std::string time_ = timeNow();
    int player_;
    Json map_;
    Json players_;
    std::optional<std::string> build_;
    std::optional<int> winner_;
    bool ended_ = false;
    bool whole_ = true;
    int frame_ = -1;
    int written_frame_ = -1;
    PackedRows tables_;
};

}  // namespace comsat::detail::runtime
