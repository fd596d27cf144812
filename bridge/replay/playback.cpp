#include "playback.hpp"

#include <lzma.h>
#include <zip.h>

#include <algorithm>
#include <memory>

#include "json/json.hpp"
#include "rows/checks.hpp"
#include "rows/known_rows.hpp"

namespace comsat::detail {
namespace {

constexpr zip_uint64_t kMostMemberBytes = zip_uint64_t{128} << 20;

/// Zip puts four bytes of its own before the settings, where the .lzma format has the size after them.
bool unpackLzma(const std::string& packed, std::string& unpacked) {
    if (packed.size() < 9) return false;
    const std::string stream = packed.substr(4, 5) + std::string(8, '\xFF') + packed.substr(9);
    lzma_stream decoder{};
    if (lzma_alone_decoder(&decoder, kMostMemberBytes) != LZMA_OK) return false;
    decoder.next_in = reinterpret_cast<const std::uint8_t*>(stream.data());
    decoder.avail_in = stream.size();
    decoder.next_out = reinterpret_cast<std::uint8_t*>(unpacked.data());
    decoder.avail_out = unpacked.size();
    const bool whole = lzma_code(&decoder, LZMA_FINISH) <= LZMA_STREAM_END && decoder.avail_out == 0;
    lzma_end(&decoder);
    return whole;
}

/// libzip is mostly built without LZMA, which Python may have used.
std::string readMember(zip_t* zip, const std::string& name, const char* suffix = ".npy") {
    constexpr int kLzmaMethod = 14;
    const std::string member = name + suffix;
    zip_stat_t stat;
    if (zip_stat(zip, member.c_str(), 0, &stat) != 0) throw std::invalid_argument("the recording lacks " + name);
    require(stat.size <= kMostMemberBytes && stat.comp_size <= kMostMemberBytes, "an array is too large");
    const bool lzma = stat.comp_method == kLzmaMethod;
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen(zip, member.c_str(), lzma ? ZIP_FL_COMPRESSED : 0), zip_fclose);
    std::string stored(static_cast<std::size_t>(lzma ? stat.comp_size : stat.size), '\0');
    require(file && zip_fread(file.get(), stored.data(), stored.size()) == static_cast<zip_int64_t>(stored.size()),
            "an array is damaged");
    std::string bytes = lzma ? std::string(static_cast<std::size_t>(stat.size), '\0') : stored;
    const bool unpacked = !lzma || unpackLzma(stored, bytes);
    require(unpacked && lzma_crc32(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), 0) == stat.crc,
            "an array is damaged");
    return bytes;
}

/// An array of integers in NumPy's .npy format.
class Column {
public:
    Column(zip_t* zip, const std::string& name) : bytes_(readMember(zip, name)) {
        require(bytes_.rfind("\x93NUMPY", 0) == 0, "an array is damaged");
        const std::size_t type = bytes_.find("'descr': '");
        const std::size_t end = bytes_.find('\n', type);
        require(end != std::string::npos && end > type + 13, "an array is damaged");
        const std::string literal = bytes_.substr(type, end - type);
        bytes_.erase(0, end + 1);
        is_signed_ = literal[11] == 'i';
        width_ = static_cast<std::size_t>(literal[12] - '0');
        const bool plain = literal[10] != '>' && literal.find("'fortran_order': False") != std::string::npos;
        require(plain && (bytes_.empty() || is_signed_ || literal[11] == 'u') && within(literal[12], '1', '8'),
                "an array is not of little-endian integers in C order");
    }

    std::size_t size() const { return bytes_.size() / width_; }
    const std::string& text() const { return bytes_; }
    Bytes bytes() const { return {bytes_.begin(), bytes_.end()}; }

    std::int64_t operator[](std::size_t at) const {
        std::uint64_t bits = is_signed_ && (bytes_[(at + 1) * width_ - 1] & 0x80) != 0 ? ~std::uint64_t{0} : 0;
        for (std::size_t byte = width_; byte-- > 0;)
            bits = bits << 8 | static_cast<unsigned char>(bytes_[at * width_ + byte]);
        return static_cast<std::int64_t>(bits);
    }

private:
    std::string bytes_;
    std::size_t width_ = 1;
    bool is_signed_ = false;
};

template <class Row>
std::vector<Row> readTable(zip_t* zip, const std::string& table) {
    std::optional<std::vector<Row>> rows;
    Row::columns([&](const char* name, auto field, auto stored) {
        const Column column(zip, table + "." + name);
        require(column.size() <= kMostMemberBytes / 20, "a table has too many rows");
        if (!rows) rows.emplace(column.size());
        require(column.size() == rows->size(), "a table's columns differ in length");
        for (std::size_t at = 0; at < column.size(); ++at) {
            auto& value = (*rows)[at].*field;
            require(static_cast<decltype(stored)>(column[at]) == column[at], "a row has a value out of range");
            value = static_cast<std::remove_reference_t<decltype(value)>>(column[at]);
        }
    });
    return std::move(rows).value_or(std::vector<Row>{});
}

Point pointFrom(const Json& json) { return {json[0].integer(), json[1].integer()}; }

GameMap readMap(zip_t* zip, const Json& json) {
    GameMap map{json["name"].text(),
                json["width"].integer(),
                json["height"].integer(),
                {},
                Column(zip, "walkable").bytes(),
                Column(zip, "buildable").bytes(),
                Column(zip, "ground_height").bytes(),
                readTable<NeutralRow>(zip, "neutrals")};
    for (const Json& start : json["start_locations"].items()) map.start_locations.push_back(pointFrom(start));
    return map;
}

Setup readSetup(zip_t* zip, const Json& header, int player, bool hide_race) {
    Setup setup{player, {}, readMap(zip, header["map"])};
    for (const int at : {0, 1}) {
        const Json& json = header["players"][at];
        PlayerInfo& info = setup.players.at(static_cast<std::size_t>(at));
        const bool hidden = at != player && (hide_race || (json.has("random") && json["random"].boolean()));
        info = {json["name"].text(), hidden ? "Unknown" : json["race"].text(), {}};
        if (at == player && !json["start"].isNull()) info.start = pointFrom(json["start"]);
    }
    checkSetup(setup);
    return setup;
}

/// Gives each row of that table to its stretch.
template <class Row>
void deal(Rows& all, std::vector<Row> Rows::*table, int step_frames, Playback& playback) {
    std::vector<Row> rows = std::move(all.*table);
    std::stable_sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) { return a.frame < b.frame; });
    for (const Row& row : rows) {
        require(within(row.frame, 0, playback.stretches.back().first), "a row lies outside the game's frames");
        const int stretch = (row.frame + step_frames - 1) / step_frames;
        (playback.stretches.at(static_cast<std::size_t>(stretch)).second.*table).push_back(row);
    }
}

std::vector<VisionRow> readVision(zip_t* zip, const Setup& setup, int frames) {
    const Bytes cells = Column(zip, "vision").bytes();
    const std::ptrdiff_t size = visionBytes(setup.map);
    const auto half = static_cast<std::ptrdiff_t>(cells.size() / 2);
    require(half >= (frames / kSampleFrames + 1) * size, "vision does not fit the game");
    std::vector<VisionRow> rows;
    for (int frame = 0; frame <= frames; frame += kSampleFrames) {
        const auto first = cells.begin() + setup.player * half + frame / kSampleFrames * size;
        rows.push_back({frame, setup.player, {first, first + size}});
    }
    return rows;
}

Rows readColumns(zip_t* zip, const Setup& setup, int frames) {
    return {readTable<UnitRow>(zip, "units"), readTable<UnitRow>(zip, "sightings"),
            readTable<EconomyRow>(zip, "economy"), readTable<ResearchRow>(zip, "research"),
            readVision(zip, setup, frames)};
}

std::string_view takeBytes(std::string_view& rest, std::size_t count) {
    require(count <= rest.size(), "its rows are cut short");
    return std::exchange(rest, rest.substr(count)).substr(0, count);
}

template <class Stored>
Stored takeLittleEndian(std::string_view& rest) {
    const std::string_view bytes = takeBytes(rest, sizeof(Stored));
    std::uint32_t bits = 0;
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) bits = bits << 8 | static_cast<unsigned char>(*byte);
    return static_cast<Stored>(bits);
}

template <class Row>
void readRecords(std::string_view records, std::vector<Row>& rows) {
    while (!records.empty()) {
        Row& row = rows.emplace_back();
        Row::columns([&](const char* /*name*/, auto field, auto stored) {
            row.*field =
                static_cast<std::remove_reference_t<decltype(row.*field)>>(takeLittleEndian<decltype(stored)>(records));
        });
    }
}

/// Those of a game that the runtime saved.
Rows readStream(zip_t* zip, const Setup& setup) {
    const std::string stream = readMember(zip, "rows", "");
    Rows rows;
    for (std::string_view rest = stream; !rest.empty();) {
        std::string_view sizes = takeBytes(rest, 6 * sizeof(std::uint32_t));
        const auto next_table = [&] { return takeBytes(rest, takeLittleEndian<std::uint32_t>(sizes)); };
        readRecords(next_table(), rows.units);
        readRecords(next_table(), rows.sightings);
        readRecords(next_table(), rows.economy);
        readRecords(next_table(), rows.research);
        for (std::string_view records = next_table(); !records.empty();) {
            const int frame = takeLittleEndian<std::int32_t>(records);
            const int player = takeLittleEndian<std::uint8_t>(records);
            const std::string_view cells = takeBytes(records, static_cast<std::size_t>(visionBytes(setup.map)));
            rows.vision.push_back({frame, player, {cells.begin(), cells.end()}});
        }
        rest.remove_prefix(std::min<std::size_t>(rest.size(), takeLittleEndian<std::uint32_t>(sizes)));
    }
    return rows;
}

std::optional<int> winnerOf(const Json& header) {
    if (!header["winner"].isNull()) return header["winner"].integer();
    for (const char* fate : {"defeated", "left"}) {
        const auto frame_of = [&](int player) {
            const Json& frame = header["players"][player][fate];
            return frame.isNull() ? kMaxFrames + 1 : frame.integer();
        };
        if (frame_of(0) != frame_of(1)) return frame_of(0) < frame_of(1) ? 1 : 0;
    }
    return header["saver"].isNull() ? std::nullopt : std::optional<int>(header["saver"].integer() == 0 ? 1 : 0);
}

}  // namespace

Playback readPlayback(const std::string& utf8_path, std::optional<int> player, bool hide_race, int step_frames) {
    int code = 0;
    const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open(utf8_path.c_str(), ZIP_RDONLY, &code),
                                                                 zip_discard);
    require(archive != nullptr,
            code == ZIP_ER_NOENT ? "there is no such file" : "not a Comsat recording, or cut short");
    zip_t* zip = archive.get();
    const Json header = Json::parse(Column(zip, "header").text());
    require(header["format"].text() == "comsat-recording", "not a Comsat recording");
    const int version = header["version"].integer();
    require(within(version, 1, 2), "a recording of a newer version");
    const int seat = player.value_or(header["view"].isNull() ? 0 : header["view"].integer());
    require(header["view"].isNull() || header["view"].integer() == seat,
            "it holds only what the other player could know");
    const int frames = header["frames"].integer();
    require(within(frames, 0, kMaxFrames), "the game is too long");

    Playback playback{readSetup(zip, header, seat, hide_race), {}, winnerOf(header)};
    playback.ended = !header.has("ended") || header["ended"].boolean();
    require(within(playback.winner.value_or(0), 0, 1), "the winner is neither player");
    for (int frame = 0; frame < frames + step_frames; frame += step_frames)
        playback.stretches.emplace_back(std::min(frame, frames), Rows{});
    Rows rows =
        knownTo(seat, version == 1 ? readColumns(zip, playback.setup, frames) : readStream(zip, playback.setup));
    deal(rows, &Rows::units, step_frames, playback);
    deal(rows, &Rows::sightings, step_frames, playback);
    deal(rows, &Rows::economy, step_frames, playback);
    deal(rows, &Rows::research, step_frames, playback);
    deal(rows, &Rows::vision, step_frames, playback);
    return playback;
}

}  // namespace comsat::detail
