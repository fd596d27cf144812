// Written by `python -m bridge.write_constants` from comsat/game, which explains them. Do not edit.
// clang-format off
#pragma once

#include <cstdint>

namespace comsat::detail {

constexpr unsigned kCompleted = 1;
constexpr unsigned kSeen = 2;
constexpr unsigned kDetected = 4;
constexpr unsigned kFighting = 8;
constexpr unsigned kBusy = 16;
constexpr unsigned kLifted = 32;
constexpr unsigned kLoaded = 64;
constexpr unsigned kHallucination = 128;
constexpr unsigned kGone = 256;

enum class ResearchState : std::uint8_t { Started = 0, Finished = 1, Cancelled = 2, Revealed = 3 };

constexpr int kReportFrames = 240;
constexpr int kSightingFrames = 24;
constexpr int kMaxFrames = 1000000;
constexpr int kSampleFrames = 48;
constexpr int kCheckFrames = 24;
constexpr int kFightingFrames = 48;
constexpr int kMovePixels = 192;
constexpr int kWorkerMovePixels = 256;
constexpr int kPlacePixels = 8;
constexpr int kCellTiles = 4;
constexpr int kTechIds = 44;
constexpr int kUpgradeIds = 61;
constexpr int kLifeStep = 1048576;
constexpr int kKeyLimit = 1073741824;
constexpr int kCommandSlackFrames = 2;
constexpr int kCancelMorphFrames = 12;
constexpr int kStimDamage = 10;
constexpr int kBeatenPercent = 25;

namespace types {

constexpr int kLarva = 35;
constexpr int kEgg = 36;
constexpr int kCarrier = 72;
constexpr int kSpiderMine = 13;
constexpr int kScannerSweep = 33;
constexpr int kGeyser = 188;
constexpr int kNone = 228;
constexpr int kUnknown = 233;

constexpr bool isWorker(int type) {
    return type == 7 ||
           type == 41 ||
           type == 64;
}

constexpr bool isBuilding(int type) {
    return (type >= 106 && type <= 172);
}

constexpr bool hasRows(int type) {
    return (type >= 0 && type <= 32) ||
           (type >= 34 && type <= 72) ||
           (type >= 74 && type <= 84) ||
           (type >= 86 && type <= 100) ||
           (type >= 102 && type <= 104) ||
           (type >= 106 && type <= 172);
}

constexpr bool isBlockingEgg(int type) {
    return type == 36 ||
           type == 97;
}

constexpr bool usesStim(int type) {
    return type == 0 ||
           type == 32;
}

constexpr bool morphsEarly(int type) {
    return (type >= 35 && type <= 40) ||
           (type >= 42 && type <= 47) ||
           type == 50 ||
           type == 59 ||
           type == 62 ||
           type == 97 ||
           type == 103 ||
           (type >= 130 && type <= 144) ||
           type == 146 ||
           type == 149;
}

constexpr bool isHatchery(int type) {
    return (type >= 131 && type <= 133);
}

constexpr int morphedFrom(int type) {
    if (type == 36) return 35;
    if (type == 97) return 38;
    if (type == 59) return 43;
    return -1;
}

constexpr int hpBeforeMorph(int type) {
    if (type == 36) return 25;
    if (type == 97) return 80;
    if (type == 59) return 120;
    return -1;
}

}  // namespace types
}  // namespace comsat::detail
