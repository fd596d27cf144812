#include "server/journal.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace comsat::detail {
namespace {

// Well under the protocol's limits, since the reply's reports are all parsed within one frame.
constexpr int kMessageFrames = 5 * kReportFrames;
constexpr std::size_t kMessageBytes = std::size_t{1} << 20;
constexpr std::size_t kGameBytes = std::size_t{128} << 20;

}  // namespace

std::size_t Stretch::bytes() const {
    std::size_t total = 0;
    for (const Bytes& table : tables) total += table.size();
    return total;
}

void Journal::append(int frame, const Rows& rows) {
    if (frame > kMaxFrames || sealed_bytes_ > kGameBytes) throw std::length_error("the game is too long to follow");
    // Frames were skipped. The sample of economy and vision may be dated up to kSampleFrames before this one.
    while (frame - open_.after > kMessageFrames) seal(open_.after + kMessageFrames - kSampleFrames);

    appendRecords(open_.tables, rows);
    open_.frame = frame;
    if (reaches(step_frames_, open_.after, frame) || open_.build || open_.bytes() > kMessageBytes) seal(frame);
}

void Journal::close() {
    // A build that is named at the last moment still needs a frame to carry it.
    if (open_.frame > open_.after || open_.build) seal(std::max(open_.frame, open_.after + 1));
}

void Journal::seal(int frame) {
    open_.frame = frame;
    for (Bytes& table : open_.tables) table.shrink_to_fit();
    sealed_bytes_ += open_.bytes();
    sealed_.push_back(std::exchange(open_, Stretch{frame, frame, {}, {}}));
}

Stretch Journal::stretchAfter(int after) const {
    auto next =
        std::partition_point(sealed_.begin(), sealed_.end(), [&](const Stretch& it) { return it.frame <= after; });
    Stretch joined = *next++;
    for (; next != sealed_.end() && !joined.build; ++next) {
        if (next->frame - after > kMessageFrames || joined.bytes() + next->bytes() > kMessageBytes) break;
        joined.frame = next->frame;
        joined.build = next->build;
        for (std::size_t table = 0; table < joined.tables.size(); ++table) {
            const Bytes& more = next->tables[table];
            joined.tables[table].insert(joined.tables[table].end(), more.begin(), more.end());
        }
    }
    return joined;
}

}  // namespace comsat::detail
