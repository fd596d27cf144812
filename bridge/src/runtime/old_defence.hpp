// The defence for an export of version 1. It is added as the file loads, and is never changed.
#pragma once

#include "json/json.hpp"

namespace comsat::detail::runtime {

/// Its risk was fitted on the armies alone. Its strengths by type have static defence doubled already.
constexpr std::string_view kDefenceOfVersion1 = R"json({
"constants": {
    "combat.assets": {"CREEP_COLONY": 143, "FACTORY": 113, "FIRST_HEALTH": 0.1, "HEALTH_SLACK_FRAMES": 24,
        "INCOME_SHARE": 0.9, "LARVA": 35, "LARVAE": 3, "LARVA_FRAMES": 342, "LEAST_MINING": 0.04, "MACHINE_SHOP": 120,
        "MOST_MINING": 0.06, "QUEUED_SUPPLY": 4, "SHOP_DOWN": 16, "SHOP_RIGHT": 96, "SHOP_SLACK_PIXELS": 16,
        "UNKNOWN_WORK_FRAMES": 750, "UNMEASURED_FRAMES": 720},
    "combat.schedule": {"FOREVER": 4194304, "MAX_SUPPLY": 400},
    "models.fights": {"BUNKER": 125, "BUNKER_CREW": 2, "MARINE": 0},
    "models.risk": {"SMALL_ARMY": 200.0},
    "agent.dangers": {"CANNON": 162, "LEAST_VALUE": 50.0, "LIKELY": 0.5, "RISK_FRAMES": 2880, "RUSHING_WORKERS": 3,
        "RUSH_FRAMES": 5760, "STILL_WARNING": 0.25, "TRAVEL_FRAMES": 360, "UNDATED_FRAMES": 960, "WARNING": 0.4,
        "OUTNUMBERED": 0.8},
    "agent.defenders": {"MOST_DEFENDERS": 12},
    "agent.defend": {"DANGER": "{} by {}: about {} against our {}, and a risk of {}%",
        "HELPS": "; {} would help, with the army at home",
        "LATE": "; too little is in time, so start {} at once, and give ground meanwhile",
        "WHICH_HOLDS": ", which holds", "WORKERS_FIGHT": "; meet them with {} workers"}},
"defence": {
    "fights": {"static_worth": 1.125, "margin": 1.6, "rush_sizes": {"Protoss": 2.6, "Terran": 1.96, "Zerg": 1.5},
        "first_waves": {"Protoss_Scout": 2.0, "Protoss_Carrier": 2.0, "Terran_Wraith": 1.0, "Terran_Battlecruiser": 1.0,
        "Zerg_Mutalisk": 7.0, "Protoss_Dark_Templar": 2.0, "Zerg_Lurker": 4.0}, "flyers": [70, 72, 8, 12, 43],
        "cloaked": [61, 103, 8]},
    "risk": {"kinds": [[37], [65], [2], [0, 34, 32], [66, 38], [5], [8, 9, 12, 43, 44, 45, 70, 71, 72], [0, 1, 2, 3, 5,
        8, 9, 11, 12, 30, 32, 34, 37, 38, 39, 43, 44, 45, 46, 47, 50, 58, 60, 61, 62, 63, 65, 66, 67, 68, 69, 70, 71,
        72, 83, 84, 103]], "weights": [0.63, 0.92, 0.94, 0.54, 2.03, 1.22, -0.37, 1.61, -0.21, -0.14, -0.08, -0.31,
        0.06], "bias": -2.8, "falls_above": 0.2, "holds_below": 0.15},
    "delays": [720, 1440, 2400],
    "hatcheries": [131, 132, 133],
    "also_serves_as": {"132": [131], "133": [131, 132], "137": [141]},
    "races": {
    "Protoss": {"worker": 64, "first_fighter": 65, "provider": 156, "provides": 16, "finishing_frames": 72, "jobs": [
        {"type": 162, "minerals": 150, "frames": 822, "needs": [156, 166], "most": 4},
        {"type": 65, "minerals": 100, "frames": 601, "supply": 4, "needs": [160], "makers": [160], "busy": 601,
            "most": 200},
        {"type": 66, "minerals": 125, "frames": 751, "gas": 50, "supply": 4, "needs": [160, 164], "makers": [160],
            "busy": 751, "most": 200},
        {"type": 84, "minerals": 25, "frames": 601, "gas": 75, "supply": 2, "needs": [155, 159], "makers": [155],
            "busy": 601, "most": 1},
        {"type": 166, "minerals": 150, "frames": 672, "needs": [154, 156]},
        {"type": 159, "minerals": 50, "frames": 522, "gas": 100, "needs": [155, 156]},
        {"type": 155, "minerals": 200, "frames": 1272, "gas": 200, "needs": [156, 164]},
        {"type": 164, "minerals": 200, "frames": 972, "needs": [156, 160]},
        {"type": 160, "minerals": 150, "frames": 972, "needs": [154, 156]},
        {"type": 156, "minerals": 100, "frames": 522}]},
    "Terran": {"worker": 7, "first_fighter": 0, "provider": 109, "provides": 16, "finishing_frames": 2, "jobs": [
        {"type": 125, "minerals": 100, "frames": 452, "needs": [111], "busy": 452, "most": 2},
        {"type": 124, "minerals": 75, "frames": 452, "needs": [122], "busy": 452, "most": 4},
        {"type": 5, "minerals": 150, "frames": 751, "gas": 100, "supply": 4, "needs": [113, 120], "makers": [120],
            "busy": 751, "most": 200},
        {"type": 3, "minerals": 100, "frames": 601, "gas": 50, "supply": 4, "needs": [113, 123], "makers": [113, 120],
            "busy": 601, "most": 200},
        {"type": 0, "minerals": 50, "frames": 361, "supply": 2, "needs": [111], "makers": [111], "busy": 361,
            "most": 200},
        {"type": 2, "minerals": 75, "frames": 451, "supply": 4, "needs": [113], "makers": [113, 120], "busy": 451,
            "most": 200},
        {"type": 122, "minerals": 125, "frames": 902, "needs": [106], "busy": 902},
        {"type": 123, "minerals": 100, "frames": 1202, "gas": 50, "needs": [113], "busy": 1202},
        {"type": 113, "minerals": 200, "frames": 1202, "gas": 100, "needs": [111], "busy": 1202},
        {"type": 111, "minerals": 150, "frames": 1202, "needs": [106], "busy": 1202},
        {"type": 109, "minerals": 100, "frames": 602, "busy": 602}]},
    "Zerg": {"worker": 41, "first_fighter": 37, "provider": 42, "provides": 16, "finishing_frames": 9, "jobs": [
        {"type": 146, "minerals": 50, "frames": 309, "needs": [142], "makers": [143], "busy": 309, "source": 143,
            "most": 5},
        {"type": 144, "minerals": 50, "frames": 309, "needs": [139], "makers": [143], "busy": 309, "source": 143,
            "most": 3},
        {"type": 37, "minerals": 50, "frames": 453, "supply": 2, "batch": 2, "needs": [131, 142], "makers": [35, 131,
            132, 133], "busy": 342, "most": 400},
        {"type": 38, "minerals": 75, "frames": 453, "gas": 25, "supply": 2, "needs": [131, 135], "makers": [35, 131,
            132, 133], "busy": 342, "most": 200},
        {"type": 43, "minerals": 100, "frames": 633, "gas": 100, "supply": 4, "needs": [131, 141], "makers": [35, 131,
            132, 133], "busy": 342, "most": 200},
        {"type": 143, "minerals": 75, "frames": 309, "busy": 4194304},
        {"type": 139, "minerals": 75, "frames": 609, "needs": [131], "busy": 4194304},
        {"type": 141, "minerals": 200, "frames": 1809, "gas": 150, "needs": [132], "busy": 4194304},
        {"type": 135, "minerals": 100, "frames": 609, "gas": 50, "needs": [142], "busy": 4194304},
        {"type": 142, "minerals": 200, "frames": 1209, "needs": [131], "busy": 4194304},
        {"type": 42, "minerals": 100, "frames": 633, "needs": [131], "makers": [35, 131, 132, 133], "busy": 342}]}}}
})json";

inline void addDefenceToVersion1(Json& tree) {
    const Json by_type = Json::object({{"models.fights", tree["constants"]["agent.defend"]}});
    tree.fillFrom(Json::object({{"constants", by_type}}));
    tree.fillFrom(Json::parse(kDefenceOfVersion1));
}

}  // namespace comsat::detail::runtime
