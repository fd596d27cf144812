// What an older export lacks. It is added as the file loads, and is never changed: new exports carry their own.
#pragma once

#include <string_view>

namespace comsat::detail::runtime {

/// With no network for the rush, each fact weighs as often as a rush followed it in the training games.
constexpr std::string_view kLackingInVersion1 = R"json({
"rush": {"threshold": 0.3, "delay": 1,
    "facts": {"early_pool": 0.8, "nine_pool": 0.45, "overpool": 0.15, "nine_nine_gateways": 0.85,
        "ten_twelve_gateways": 0.45, "two_barracks": 0.4, "proxy": 0.5, "worker_rush": 1},
    "first_waves": {
        "Protoss": {"feature": "started_by.Protoss_Gateway", "frames": 1500, "speed": 4},
        "Terran": {"feature": "started_by.Terran_Barracks", "frames": 1560, "speed": 4},
        "Zerg": {"feature": "started_by.Zerg_Spawning_Pool", "frames": 1620, "speed": 5.49}}},
"given_soon": 0, "belief_power": 1, "least_rush": 0.3,
"memory": {"likeness": [-0.5, 0.5, -0.9, -0.9, -1.5, -1.0, -0.8, -0.7, -0.2, 0.2, -0.8, -1.8, 0.5],
    "jitter": [0.1, 0.2, 0.4, 0.2, 0.1], "threat_came": 0.5, "threat_stayed_away": 0.2, "army": 0.3, "glimpses": 0},
"constants": {
    "features.own_state": {"EGG": 36, "HAND_FRAMES": 2400, "QUICKEST_HAND": 7, "SLOWEST_HAND": 30},
    "models.facts.relations": {"MOST_STEP": 0.9, "MOST_SWEEPS": 200, "TOLERANCE": 1e-9},
    "models.memory.likeness": {"ARRIVAL_SLACK_REPORTS": 2, "EXACT_FRAMES": 400, "PRIOR_PAIRS": 0.3, "RARE": 0.03,
        "SLACK_FRAMES": 100, "SLACK_SHARE": 0.05, "SMALL_ARMY": 100, "STEADINESS_MEMORY": 0.85, "SLIGHT_NATS": 0.5,
        "BUILD_FRAMES": 6000},
    "models.memory.trust": {"LEAST_CHANCE": 0.003, "NEWS_SHARE": 0.7},
    "agent.account": {"ARMY_STEP_FRAMES": 1440, "ATTACK_FRAMES": 1440, "FACT_FRAMES": 14400,
        "LAST_EVIDENCE_FRAME": 12000, "LEAST_COUNT": 0.3},
    "agent.enemy": {"TOLD_RUSH": 0.15},
    "agent.habits": {"ANSWERED": 0.55, "ARMY_STEP_FRAMES": 1440, "FACT_FRAMES": 14400, "LOSSES_SHARE": 0.4,
        "MODEL_GAMES": 1, "RISK_FRAMES": 2880, "THREAT_LAG_FRAMES": 240, "THREAT_LEAD_FRAMES": 600, "WALKING_SPEED": 4.5},
    "agent.memory": {"MOST_BUILDS": 24, "TOLD_GAMES": 10, "RECORD": "in {} of the last {} games", "NAMED": "{} {}",
        "ARRIVING": "{}, arriving about {}", "SOME_RUSH": "a rush"},
    "agent.remembered": {"ATTACK_FRAMES": 1440, "FAINT_ATTACK": 0.4, "NEAR_RUSH": 0.5, "REPORTS": 61},
    "game.risk": {"FEWEST_DEATHS": 4, "SHARE": 3},
    "game.rush": {"RUSH_FRAMES": 5760, "IN_TIME_FRAMES": 600, "RUSHING_WORKERS": 3,
        "DEFENCE_NAMES": "Protoss_Photon_Cannon\nTerran_Bunker\nZerg_Sunken_Colony\n"},
    "features.intrusion": {"FORWARD_PIXELS": 2000, "LONGEST_WALK": 10000},
    "features.lookout": {"VISIT_FRAMES": 720, "LOOK_AGAIN_FRAMES": 1440, "SEARCHED_SHARE": 0.8},
    "models.rush": {"SETTLED": 0.99, "DOUBT_FRAMES": 6240, "DELAY_FRAMES": 240, "UNSCOUTED_ARRIVAL": 4400,
        "FIRST_WAVE_FRAMES": 3600, "LATE_THRESHOLD": 0.8, "MOST_DELAY": {"attack": 240, "army": 600, "nothing": 5760}},
    "agent.rush": {"RULED_OUT": 0.05, "OVER_FRAMES": 1440, "MEMORY_THRESHOLD": 0.4, "ARRIVED": "arrived by {}",
        "NO_CLUE": "nothing that was scouted rules it out", "ARMY": "their army is near",
        "WORKERS": "{} of their workers are near", "BUILDINGS": "they are building near us",
        "CLUES": {"first_seen.Zerg_Zergling": "zergling seen at {}",
            "started_by.Zerg_Spawning_Pool": "pool started by {}",
            "started_by.Protoss_Gateway.2": "second gateway by {}",
            "started_by.Terran_Barracks.2": "second barracks by {}"}}}
})json";

}  // namespace comsat::detail::runtime
