// The members of a recording that all its writers share, in NumPy's .npy format.
#pragma once

#include <map>
#include <type_traits>

#include "rows/observation.hpp"
#include "rows/packing.hpp"

namespace comsat::detail {

/// By name, less ".npy".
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

inline Bytes npyOfText(const Bytes& text) { return npy<std::uint8_t>({static_cast<int>(text.size())}, text); }

inline Members terrainMembers(const GameMap& map) {
    Members members{{"walkable", npy<std::uint8_t>({map.height * 4, packedWidth(map.width * 4)}, map.walkable)},
                    {"buildable", npy<std::uint8_t>({map.height, packedWidth(map.width)}, map.buildable)},
                    {"ground_height", npy<std::uint8_t>({map.height, map.width}, map.ground_height)}};
    addTable(members, "neutrals", map.neutrals);
    return members;
}

}  // namespace comsat::detail
