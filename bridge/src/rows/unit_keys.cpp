#include "rows/unit_keys.hpp"

namespace comsat::detail {

std::vector<int> UnitKeys::assign(std::vector<UnitState>& units, const std::vector<int>& deaths) {
    std::vector<int> ended;
    for (const int id : deaths) {
        const auto found = lives_.find(id);
        if (found == lives_.end() || found->second.over) continue;
        found->second.over = true;
        ended.push_back(found->second.key);
    }
    for (UnitState& unit : units) {
        Life& life = lives_.try_emplace(unit.id, Life{unit.id, unit.row.player, false}).first->second;
        if (life.over || life.owner != unit.row.player) {
            ended.push_back(life.key);
            life = {(life.key + kLifeStep) % kKeyLimit, unit.row.player, false};
        }
        unit.row.unit = life.key;
    }
    return ended;
}

void UnitKeys::end(int key) {
    const auto found = lives_.find(key % kLifeStep);
    if (found != lives_.end() && found->second.key == key) found->second.over = true;
}

}  // namespace comsat::detail
