// How the advised player stands: comsat/features/own_state.py, which says what each feature means.
#pragma once

#include <deque>

#include "runtime/state.hpp"
#include "runtime/unit_counts.hpp"

namespace comsat::detail::runtime {

class OwnState {
public:
    OwnState(const Rules& rules, const Atlas& atlas, const PlayerInfo& player)
        : counts(rules, atlas, player.start),
          k_(rules.model.constants("features.own_state")),
          types_(rules.model.race(player.race)["tree"].wholes("types")),
          open_cells_(std::max(std::accumulate(atlas.open_cells.cells.begin(), atlas.open_cells.cells.end(), 0), 1)),
          losses_(rules) {}

    void update(int frame, const Rows& rows) {
        counts.update(frame, rows.units);
        push(past_, counts.totals, k_.whole("TREND_REPORTS"));
        losses_.update(rows.units, frame - std::exchange(frame_, frame));
        if (frame <= k_.whole("HAND_FRAMES") && !by_hand_) checkHand(rows.units);
        for (const EconomyRow& row : rows.economy) {
            push(economy, row, rate_samples_);
            ++samples_;
            unspent_sum_ += 1.0 * row.minerals + row.gas;
            if (row.supply_used != 0 && row.supply_total < std::min(max_supply_, row.supply_used + least_unit_supply_))
                blocked_frames_ += kSampleFrames;
        }
        for (const ResearchRow& row : rows.research) {
            if (row.state == ResearchState::Finished) research[{row.kind, row.id}] = std::max(row.level, 1);
        }
    }

    void write(State& state) const {
        const EconomyRow& now = economy.back();
        const EconomyRow& then = economy[std::min<std::size_t>(1, economy.size() - 1)];
        const Totals& totals = counts.totals;
        const double span = std::max(now.frame - then.frame, 1);
        const double mineral_rate = (1.0 * now.minerals_gathered - then.minerals_gathered) / span;
        const double gas_rate = (1.0 * now.gas_gathered - then.gas_gathered) / span;
        const double unspent = 1.0 * now.minerals + now.gas;
        const auto value_of = [&](const Totals& it) {
            return k_.real("WORKER_VALUE") * it.workers + it.army_value + it.building_value;
        };
        state.set("income", now.frame > 0 ? (1.0 * now.minerals_gathered + now.gas_gathered) / now.frame : 0);
        state.set("unspent", unspent);
        state.set("mean_unspent", unspent_sum_ / std::max(samples_, 1.0));
        state.set("minerals", now.minerals);
        state.set("gas", now.gas);
        state.set("mineral_rate", mineral_rate);
        state.set("gas_rate", gas_rate);
        state.set("supply_used", now.supply_used);
        state.set("supply_total", now.supply_total);
        state.set("coverage", totals.cells / open_cells_);
        state.set("supply_blocked", blocked_frames_);
        state.set("idle_production", totals.idle_production);
        state.set("queued", totals.queued);
        state.set("by_hand", by_hand_ ? 1 : 0);
        state.set("workers", totals.workers);
        state.set("bases", totals.bases);
        state.set("army_value", totals.army_value);
        state.set("building_value", totals.building_value);
        state.set("upgrades", std::accumulate(research.begin(), research.end(), 0,
                                              [](int sum, auto& it) { return sum + it.second; }));
        state.set("army_reach", totals.army_pixels / std::max(totals.army_value, 1.0));
        state.set("lost", losses_.value);
        state.set("lost_lately", losses_.value_lately);
        state.set("lost_workers", losses_.workers);
        state.set("lost_buildings", losses_.building_value);
        state.set("frames_since_loss", losses_.frames_since);
        state.set("total_value", value_of(totals));
        state.set("potential",
                  totals.army_value + unspent / 2 + k_.real("POTENTIAL_FRAMES") * (mineral_rate + gas_rate));
        state.set("value_trend", std::log((value_of(totals) + 1000) / (value_of(past_.front()) + 1000)));
        state.set("worker_trend", std::log((totals.workers + 10) / (past_.front().workers + 10)));
        state.set("young_bases", counts.young_bases);
        state.setBlock("count", counts.alive, types_);
    }

    UnitCounts counts;
    std::deque<EconomyRow> economy{EconomyRow{}};
    std::map<std::pair<ResearchKind, int>, int> research;  ///< the finished level of each

private:
    void checkHand(const std::vector<UnitRow>& units) {
        const int egg = k_.whole("EGG");
        for (const UnitRow& row : units) {
            const bool is_first_egg = row.type == egg && !std::exchange(has_morphed_, true);
            by_hand_ = by_hand_ || row.queue > 1 ||
                       (is_first_egg && within(row.frame, k_.whole("QUICKEST_HAND"), k_.whole("SLOWEST_HAND")));
        }
    }

    template <class Item>
    static void push(std::deque<Item>& items, const Item& item, int earlier) {
        if (static_cast<int>(items.size()) > std::max(earlier, 0)) items.pop_front();
        items.push_back(item);
    }

    Part k_;
    List<int> types_;
    int open_cells_;
    int rate_samples_ = k_.whole("RATE_SAMPLES");
    int max_supply_ = k_.whole("MAX_SUPPLY");
    int least_unit_supply_ = k_.whole("LEAST_UNIT_SUPPLY");
    Losses losses_;
    std::deque<Totals> past_;
    int frame_ = 0;
    bool by_hand_ = false;
    bool has_morphed_ = false;
    double samples_ = 0;
    double unspent_sum_ = 0;
    double blocked_frames_ = 0;
};

}  // namespace comsat::detail::runtime
