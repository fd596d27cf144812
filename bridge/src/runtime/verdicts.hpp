// Whether facts hold, given an interval for each event: comsat/game/facts/starts.py and verdicts.py.
#pragma once

#include "runtime/rules.hpp"

namespace comsat::detail::runtime {

/// No fact is about so late a frame, and eight of these fit a vector register.
using Short = std::int16_t;
constexpr Short kNever = 32767;
enum Verdict { kNo, kOpen, kYes };

/// The least and most pixels from a start location.
struct Distance {
    int least = 0;
    int most = 32000;
};

inline Distance distanceOf(Point place, const List<Point>& starts) {
    if (starts.empty() || place[0] < 0) return {};
    Distance found{Distance{}.most, 0};
    for (const Point& start : starts) {
        const int pixels = std::min(whole(std::ceil(apart(place, start))), Distance{}.most);
        found = {std::min(found.least, pixels), std::max(found.most, pixels)};
    }
    return found;
}

/// One start, or one unit's first visit to the other player's base.
struct Started {
    int item;
    bool visit;
    int after;
    int by;
    Distance from_home{};
    Distance from_us{};
};

/// The frames between which each event came: a row for each event, and a column for each build.
struct Bounds {
    Grid<Short> low;
    Grid<Short> high;
};

class FactSet {
public:
    explicit FactSet(const Part& part)
        : count(part.whole("count")),
          events_(part.grid<int>("events")),
          items_(part.ragged("items")),
          clauses_(part.grid<int>("clauses")) {}

    /// Of one build. An event that is not found is from `unfound` on.
    Bounds bounds(const List<Started>& starts, Short unfound) const {
        Bounds found{{events_.rows, 1, unfound}, {events_.rows, 1, kNever}};
        List<int> maybe;
        List<int> sure;
        for (int event = 0; event < events_.rows; ++event) {
            const int* it = events_.row(event, kEventColumns);
            const List<int>& items = items_[event];
            maybe.clear();
            sure.clear();
            for (const Started& row : starts) {
                if (row.visit != (it[kVisit] != 0) || !items.has(row.item)) continue;
                const Distance& home = row.from_home;
                if (home.most > it[kOver] && home.least <= it[kWithin] && row.from_us.least <= it[kOfUs])
                    maybe.push_back(row.after);
                if (home.least > it[kOver] && home.most <= it[kWithin] && row.from_us.most <= it[kOfUs])
                    sure.push_back(row.by);
            }
            takeNth(maybe, it[kNth], found.low(event, 0));
            takeNth(sure, it[kNth], found.high(event, 0));
        }
        return found;
    }

    /// A row for each fact, and a column for each build.
    Grid<Short> verdicts(const Bounds& bounds) const {
        const int builds = bounds.low.columns;
        Grid<Short> all(count, builds, kYes);
        Grid<Short> clause(3, builds, kNo);
        Short* surely = clause.row(0, builds);
        Short* possibly = clause.row(1, builds);
        Short* either = clause.row(2, builds);
        for (int at = 0; at < clauses_.rows; ++at) {
            const int* it = clauses_.row(at, kRivals);
            const Short* low = bounds.low.row(it[kEvent], builds);
            const Short* high = bounds.high.row(it[kEvent], builds);
            const auto after = static_cast<Short>(it[kAfter]);
            const auto by = static_cast<Short>(it[kBy]);
            for (int b = 0; b < builds; ++b) surely[b] = static_cast<Short>((low[b] > after) & (high[b] <= by));
            for (int b = 0; b < builds; ++b) possibly[b] = static_cast<Short>((high[b] > after) & (low[b] <= by));
            for (int column = kRivals; clauses_(at, column) >= 0; ++column) {
                const Short* rival_low = bounds.low.row(it[column], builds);
                const Short* rival_high = bounds.high.row(it[column], builds);
                for (int b = 0; b < builds; ++b) surely[b] = static_cast<Short>(surely[b] & (high[b] < rival_low[b]));
                for (int b = 0; b < builds; ++b)
                    possibly[b] = static_cast<Short>(possibly[b] & (low[b] < rival_high[b]));
            }
            const int flip = (it[kFlags] & kNegated) != 0 ? kYes : 0;
            for (int b = 0; b < builds; ++b)
                either[b] = std::max(either[b],
                                     static_cast<Short>(flip + (1 - flip) * (possibly[b] + (possibly[b] & surely[b]))));
            if ((it[kFlags] & kOrNext) != 0) continue;
            Short* verdict = all.row(it[kFact], builds);
            for (int b = 0; b < builds; ++b) verdict[b] = std::min(verdict[b], either[b]);
            std::fill_n(either, builds, Short{kNo});
        }
        return all;
    }

    int count;

private:
    enum EventColumn { kNth, kVisit, kOver, kWithin, kOfUs, kEventColumns };
    enum ClauseColumn { kFact, kEvent, kAfter, kBy, kFlags, kRivals };
    static constexpr int kNegated = 1;
    static constexpr int kOrNext = 2;

    static void takeNth(List<int>& frames, int nth, Short& bound) {
        if (frames.count() < nth) return;
        std::sort(frames.begin(), frames.end());
        bound = static_cast<Short>(std::clamp(frames[nth - 1], 0, kNever - 1));
    }

    Grid<int> events_;
    List<List<int>> items_;
    Grid<int> clauses_;
};

}  // namespace comsat::detail::runtime
