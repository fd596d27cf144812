#include "script.hpp"

#include <fstream>
#include <stdexcept>
#include <unordered_map>

namespace stand_in {
namespace {

template <class Data>
using Fields = std::unordered_map<std::string, int Data::*>;

#define FIELD(name) \
    { #name, &Data::name }

std::string fromHex(const std::string& digits) {
    const auto value = [](char digit) { return digit <= '9' ? digit - '0' : digit - 'a' + 10; };
    std::string bytes;
    for (std::size_t at = 0; at + 1 < digits.size(); at += 2) {
        bytes += static_cast<char>(value(digits[at]) * 16 + value(digits[at + 1]));
    }
    return bytes;
}

}  // namespace

void Step::assignTo(UnitData& unit) const {
    using Data = UnitData;
    static const Fields<Data> fields{FIELD(access),    FIELD(owner),     FIELD(type),     FIELD(x),
                                     FIELD(y),         FIELD(hp),        FIELD(shields),  FIELD(queue),
                                     FIELD(resources), FIELD(completed), FIELD(detected), FIELD(firing),
                                     FIELD(busy),      FIELD(lifted),    FIELD(loaded),   FIELD(hallucination),
                                     FIELD(commanded), FIELD(seen_by),   FIELD(cloaked),  FIELD(burrowed),
                                     FIELD(moving),    FIELD(initial),   FIELD(in_fog)};
    unit.*fields.at(field) = number;
}

void Step::assignTo(PlayerData& player) const {
    using Data = PlayerData;
    static const Fields<Data> fields{FIELD(race),         FIELD(start_x),     FIELD(start_y),
                                     FIELD(left),         FIELD(defeated),    FIELD(victorious),
                                     FIELD(minerals),     FIELD(gas),         FIELD(minerals_gathered),
                                     FIELD(gas_gathered), FIELD(supply_used), FIELD(supply_total)};
    player.*fields.at(field) = number;
}

void Step::assignTo(ResearchData& research) const { (field == "level" ? research.level : research.underway) = number; }

void Step::assignTo(TypeData& type) const {
    using Data = TypeData;
    static const Fields<Data> fields{FIELD(sight), FIELD(detector), FIELD(flyer), FIELD(upgrade)};
    type.*fields.at(field) = number;
}

void Step::assignTo(GameData& game) const {
    using Data = GameData;
    static const Fields<Data> fields{FIELD(width),  FIELD(height), FIELD(self),    FIELD(latency),
                                     FIELD(frames), FIELD(won),    FIELD(crashed), FIELD(sees_all)};
    game.*fields.at(field) = number;
}

Script readScript(const std::string& path) {
    std::ifstream file(path);
    Script script;
    Step step;
    for (std::string value; file >> step.frame >> step.subject >> step.index >> step.field >> value;) {
        step.bytes = value[0] == '#' ? fromHex(value.substr(1)) : "";
        step.number = value[0] == '#' ? 0 : std::stoi(value);
        script.push_back(step);
    }
    if (script.empty()) throw std::invalid_argument("no script in " + path);
    return script;
}

}  // namespace stand_in
