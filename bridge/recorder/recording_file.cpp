#include "recording_file.hpp"

#include <zip.h>

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>

#include "json/setup.hpp"
#include "rows/packing.hpp"

namespace comsat::detail {
namespace {

using Members = std::map<std::string, Bytes>;

/// NumPy's .npy, version 1.0: a magic string, a padded Python literal, and the values.
template <class Stored>
Bytes npy(const std::vector<int>& shape, const Bytes& values) {
    std::string literal = std::string("{'descr': '<") + (std::is_signed_v<Stored> ? "i" : "u") +
                          std::to_string(sizeof(Stored)) + "', 'fortran_order': False, 'shape': (";
    for (const int size : shape) literal += std::to_string(size) + ",";
    literal += ")}";
    Bytes bytes{0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0};
    while ((bytes.size() + sizeof(std::uint16_t) + literal.size() + 1) % 64 != 0) literal += ' ';
    literal += '\n';
    appendLittleEndian<std::uint16_t>(bytes, literal.size());
    bytes.insert(bytes.end(), literal.begin(), literal.end());
    bytes.insert(bytes.end(), values.begin(), values.end());
    return bytes;
}

template <class Row>
void addTable(Members& members, const std::string& table, const std::vector<Row>& rows) {
    Row::columns([&](const char* column, auto field, auto stored) {
        Bytes values;
        for (const Row& row : rows) appendLittleEndian<decltype(stored)>(values, row.*field);
        members[table + "." + column] = npy<decltype(stored)>({static_cast<int>(rows.size())}, values);
    });
}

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
    const GameMap& map = recording.map;
    const Bytes json = header(recording);
    Members members{{"header", npy<std::uint8_t>({static_cast<int>(json.size())}, json)},
                    {"vision", vision(recording)},
                    {"walkable", npy<std::uint8_t>({map.height * 4, packedWidth(map.width * 4)}, map.walkable)},
                    {"buildable", npy<std::uint8_t>({map.height, packedWidth(map.width)}, map.buildable)},
                    {"ground_height", npy<std::uint8_t>({map.height, map.width}, map.ground_height)}};
    addTable(members, "units", sortBy(recording.rows.units, &UnitRow::unit));
    addTable(members, "sightings", sortBy(recording.rows.sightings, &UnitRow::unit));
    addTable(members, "economy", sortBy(recording.rows.economy, &EconomyRow::player));
    addTable(members, "research", sortBy(recording.rows.research, &ResearchRow::frame));
    addTable(members, "neutrals", map.neutrals);
    const auto utf8_path = path.u8string();
    writeZip(members, {utf8_path.begin(), utf8_path.end()});
}

}  // namespace comsat::detail
