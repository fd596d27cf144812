// Rows and grids as bytes.
#pragma once

#include <array>
#include <cstddef>
#include <iterator>

#include "rows/rows.hpp"

namespace comsat::detail {

/// Returns the end of what it wrote.
template <class Stored, class Value, class Output>
Output writeLittleEndian(Output output, Value value) {
    const auto bits = static_cast<std::uint32_t>(value);
    for (std::size_t byte = 0; byte < sizeof(Stored); ++byte) *output++ = static_cast<std::uint8_t>(bits >> (8 * byte));
    return output;
}

template <class Stored, class Value>
void appendLittleEndian(Bytes& bytes, Value value) {
    writeLittleEndian<Stored>(std::back_inserter(bytes), value);
}

template <class Row>
void appendRecords(Bytes& bytes, const std::vector<Row>& rows) {
    std::size_t record_bytes = 0;
    Row::columns([&](const char* /*name*/, auto /*field*/, auto stored) { record_bytes += sizeof stored; });
    const std::size_t start = bytes.size();
    bytes.resize(start + rows.size() * record_bytes);
    std::uint8_t* output = bytes.data() + start;
    for (const Row& row : rows) {
        Row::columns([&](const char* /*name*/, auto field, auto stored) {
            output = writeLittleEndian<decltype(stored)>(output, row.*field);
        });
    }
}

inline void appendRecords(Bytes& bytes, const std::vector<VisionRow>& rows) {
    for (const VisionRow& row : rows) {
        appendLittleEndian<std::int32_t>(bytes, row.frame);
        appendLittleEndian<std::uint8_t>(bytes, row.player);
        bytes.insert(bytes.end(), row.cells.begin(), row.cells.end());
    }
}

/// The five tables, in the order of `Rows`.
using PackedRows = std::array<Bytes, 5>;

inline void appendRecords(PackedRows& tables, const Rows& rows) {
    appendRecords(tables[0], rows.units);
    appendRecords(tables[1], rows.sightings);
    appendRecords(tables[2], rows.economy);
    appendRecords(tables[3], rows.research);
    appendRecords(tables[4], rows.vision);
}

/// Whether each field of a row fits the type that it is stored as.
template <class Row>
bool fitsRecord(const Row& row) {
    bool fits = true;
    Row::columns([&](const char* /*name*/, auto field, auto stored) {
        const auto value = static_cast<std::int64_t>(row.*field);
        fits &= static_cast<decltype(stored)>(value) == value;
    });
    return fits;
}

constexpr int packedWidth(int bits) { return (bits + 7) / 8; }

/// `is_set(x, y)` for a whole grid, as numpy.packbits lays it out.
template <class IsSet>
Bytes packBits(int width, int height, IsSet is_set) {
    Bytes bytes;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            if (x % 8 == 0) bytes.push_back(0);
            if (is_set(x, y)) bytes.back() |= static_cast<std::uint8_t>(0x80 >> (x % 8));
        }
    }
    return bytes;
}

/// The cells of a vision row, on a map of that many tiles.
template <class IsVisible>
Bytes packVision(int width, int height, IsVisible is_tile_visible) {
    const auto middle = [](int cell) { return cell * kCellTiles + kCellTiles / 2; };
    return packBits((width + kCellTiles - 1) / kCellTiles, height / kCellTiles,
                    [&](int x, int y) { return middle(x) < width && is_tile_visible(middle(x), middle(y)); });
}

}  // namespace comsat::detail
