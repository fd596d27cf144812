#include "rows/unit_table.hpp"

#include <algorithm>

namespace comsat::detail {
namespace {

bool movedFar(const UnitRow& last, const UnitRow& now) {
    const long long dx = now.x - last.x;
    const long long dy = now.y - last.y;
    const long long limit = types::isWorker(now.type) ? kWorkerMovePixels : kMovePixels;
    return dx * dx + dy * dy >= limit * limit;
}

}  // namespace

unsigned UnitTable::viewedFlags(unsigned flags) const {
    if (viewer_ == Viewer::Owner) return flags & ~kDetected;
    const unsigned hidden = kLoaded | kHallucination | ((flags & kDetected) == 0 ? kBusy : 0);
    return (flags | kSeen) & ~hidden;
}

UnitRow UnitTable::viewedRow(int frame, const UnitRow& exact, unsigned flags) const {
    UnitRow row = exact;
    row.frame = frame;
    row.flags = flags;
    row.x -= row.x % kPlacePixels;
    row.y -= row.y % kPlacePixels;
    if (viewer_ == Viewer::Enemy || !types::isBuilding(row.type)) row.queue = 0;
    if (viewer_ == Viewer::Enemy && (flags & kDetected) == 0) row.hp = row.shields = 0;
    return row;
}

bool UnitTable::changedEnough(const UnitRow& last, const UnitRow& now) const {
    const bool hurt = now.hp + now.shields < last.hp + last.shields;
    const bool health_changed = now.hp != last.hp || now.shields != last.shields;
    return last.flags != now.flags || last.queue != now.queue || hurt || movedFar(last, now) ||
           (health_changed && reaches(kReportFrames, previous_frame_, now.frame));
}

void UnitTable::see(int frame, const UnitState& unit) {
    const auto [entry, is_new] = tracks_.try_emplace(unit.row.unit);
    Track& track = entry->second;
    if (track.seen_at == frame) return;
    track.seen_at = frame;
    seen_now_.push_back(&track);
    if (unit.firing) track.fighting_until = frame + kFightingFrames;

    // Most frames end here, with no row made.
    const unsigned flags = viewedFlags(unit.row.flags) | (frame < track.fighting_until ? kFighting : 0);
    const bool due_at_once =
        is_new || track.last.type != unit.row.type || ((track.last.flags ^ flags) & ~(kFighting | kBusy)) != 0;
    if (!due_at_once && !reaches(kCheckFrames, previous_frame_, frame)) return;

    const UnitRow row = viewedRow(frame, unit.row, flags);
    if (due_at_once || changedEnough(track.last, row)) {
        track.last = row;
        due_.push_back(row);
    }
}

void UnitTable::finishFrame(int frame, const std::vector<int>& ended, std::vector<UnitRow>& rows) {
    for (Track* track : seen_before_) {
        if (track->seen_at == frame) continue;
        UnitRow row = track->last;
        row.frame = frame;
        if (viewer_ == Viewer::Owner || std::find(ended.begin(), ended.end(), row.unit) != ended.end()) {
            row.flags |= kGone;
            row.hp = row.shields = row.queue = 0;
            tracks_.erase(row.unit);
        } else {
            row.flags &= ~(kSeen | kDetected);
            track->last = row;
        }
        due_.push_back(row);
    }
    // BWAPI lists units in the order of their addresses, which differs from run to run.
    std::sort(due_.begin(), due_.end(), [](const UnitRow& a, const UnitRow& b) { return a.unit < b.unit; });
    rows.insert(rows.end(), due_.begin(), due_.end());
    due_.clear();
    seen_before_.swap(seen_now_);
    seen_now_.clear();
    previous_frame_ = frame;
}

}  // namespace comsat::detail
