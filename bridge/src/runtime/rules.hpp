// The unit types and the tech trees, as comsat/game/rules.py and tech.py have them.
#pragma once

#include "runtime/model.hpp"

namespace comsat::detail::runtime {

constexpr int kTypeIds = 256;

inline bool has(const UnitRow& row, unsigned flag) { return (row.flags & flag) != 0; }
inline Point placeOf(const UnitRow& row) { return {row.x, row.y}; }

/// Each list is by type id. A type outside the rules has no name, and the race -1.
struct Rules {
    explicit Rules(const Model& source) : model(source) {}

    const Model& model;
    Part units = model.root()["units"];
    List<std::string> races = model.root().lines("race_names");
    List<std::string> name = units.lines("name");
    List<int> race = units.wholes("race");
    List<int> frames = units.wholes("frames");
    List<int> hp = units.wholes("hp");
    List<int> is_morphed = units.wholes("is_morphed");
    List<int> flies = units.wholes("flies");
    List<int> first_units = units.wholes("first_units");
    List<double> speed = units.reals("speed");
    List<int> value = model.constants("game.rules").wholes("VALUE");
    List<int> canonical = model.constants("game.rules").wholes("CANONICAL");
    List<int> is_building = model.constants("game.rules").wholes("IS_BUILDING");
    List<int> is_worker = model.constants("features.losses").wholes("IS_WORKER");
    List<int> is_depot = model.constants("features.losses").wholes("IS_DEPOT");
    int opening_frames = model.constants("game.clock").whole("OPENING_FRAMES");
    int fact_frames = model.constants("game.facts.declaration").whole("FACT_FRAMES");
};

/// The lists are by node, and each node comes after all that it needs.
struct TechTree {
    TechTree(const Model& model, const std::string& race_name) : race(race_name), part(model.race(race_name)["tree"]) {
        for (int node = 0; node < needs.count(); ++node) {
            for (const int need : needs[node]) require(need < node && frames[need] >= 0, "the tech tree has a loop");
        }
    }

    std::string race;
    Part part;
    int depot = part.whole("depot");
    List<std::string> names = part.lines("names");
    List<int> frames = part.wholes("frames");
    List<int> soonest = part.wholes("soonest");
    List<int> codes = part.wholes("codes");  ///< a type's id, or a larger number for research
    List<List<int>> needs = part.ragged("needs");
    List<int> types = part.wholes("types");                 ///< those that are counted, in the order of the features
    List<int> of_type = part.wholes("of_type");             ///< by type id, or -1
    Grid<int> of_research = part.grid<int>("of_research");  ///< by kind and id, or -1
};

}  // namespace comsat::detail::runtime
