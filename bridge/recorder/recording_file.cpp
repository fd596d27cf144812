#include "recording_file.hpp"

#include <zip.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "json/setup.hpp"
#include "rows/npy.hpp"

namespace comsat::detail {
namespace {

template <class Row>
const std::vector<Row>& sortBy(std::vector<Row>& rows, int Row::*field) {
    std::stable_sort(rows.begin(), rows.end(), [&](const Row& a, const Row& b) { return a.*field < b.*field; });
    return rows;
}

Bytes header(const Recording& recording) {
    Json players = Json::list();
    for (const RecordedPlayer& player : recording.players) {
        Json entry = toJson(player.info);
        entry.add("left", player.left);
        entry.add("defeated", player.defeated);
        players.add(entry);
    }
    // BWAPI tells neither a replay's date nor who saved it.
    return toUtf8(Json::object({{"format", "comsat-recording"},
                                {"version", 1},
                                {"view", Json()},
                                {"frames", recording.frames},
                                {"date", Json()},
                                {"map", toJson(recording.map)},
                                {"players", players},
                                {"detection", "estimated"},
                                {"saver", Json()},
                                {"winner", Json()}}));
}

Bytes vision(const Recording& recording) {
    const int samples = recording.frames / kSampleFrames + 1;
    const int lines = recording.map.height / 4;
    const int line_bytes = (recording.map.width + 31) / 32;
    const int sample_bytes = lines * line_bytes;
    const int all_bytes = 2 * samples * sample_bytes;
    Bytes cells(static_cast<std::size_t>(all_bytes));
    for (const VisionRow& row : recording.rows.vision) {
        const int offset = (row.player * samples + row.frame / kSampleFrames) * sample_bytes;
        std::copy(row.cells.begin(), row.cells.end(), cells.begin() + offset);
    }
    return npy<std::uint8_t>({2, samples, lines, line_bytes}, cells);
}

void writeZip(const Members& members, const std::string& utf8_path) {
    int code = 0;
    std::unique_ptr<zip_t, decltype(&zip_discard)> zip(zip_open(utf8_path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, &code),
                                                       zip_discard);
    if (!zip) throw std::runtime_error("cannot create " + utf8_path);
    const auto failure = [&] {
        return std::runtime_error("cannot write " + utf8_path + ": " + zip_strerror(zip.get()));
    };
    for (const auto& [name, bytes] : members) {
        zip_source_t* source = zip_source_buffer(zip.get(), bytes.data(), bytes.size(), 0);
        if (source == nullptr || zip_file_add(zip.get(), (name + ".npy").c_str(), source, 0) < 0) {
            zip_source_free(source);
            throw failure();
        }
    }
    // libzip writes a temporary file and renames it. It frees the archive only if that works.
    zip_t* closing = zip.release();
    if (zip_close(closing) != 0) {
        zip.reset(closing);
        throw failure();
    }
}

}  // namespace

void writeRecording(Recording recording, const std::filesystem::path& path) {
    Members members = terrainMembers(recording.map);
    members["header"] = npyOfText(header(recording));
    members["vision"] = vision(recording);
    addTable(members, "units", sortBy(recording.rows.units, &UnitRow::unit));
    addTable(members, "sightings", sortBy(recording.rows.sightings, &UnitRow::unit));
    addTable(members, "economy", sortBy(recording.rows.economy, &EconomyRow::player));
    addTable(members, "research", sortBy(recording.rows.research, &ResearchRow::frame));
    const auto utf8_path = path.u8string();
    writeZip(members, {utf8_path.begin(), utf8_path.end()});
}

}  // namespace comsat::detail
