// Where the enemy lives: comsat/features/home.py.
#pragma once

#include "runtime/atlas.hpp"

namespace comsat::detail::runtime {

class EnemyHome {
public:
    EnemyHome(const Model& model, const Atlas& atlas, const Setup& setup)
        : own(atlas.startAt(setup.players.at(setup.player == 0 ? 0 : 1).start)),
          same_spot_pixels(model.constants("features.home").real("SAME_SPOT_PIXELS")) {
        const Start* told = atlas.startAt(setup.players.at(setup.player == 0 ? 1 : 0).start);
        for (const Start& start : atlas.starts) {
            if (told != nullptr ? &start == told : start.playable && &start != own) all_.push_back(&start);
        }
        possible_ = all_;
    }

    Starts candidates() const { return possible_.has(hinted_) ? Starts{hinted_} : possible_; }

    const Start* start() const {
        if (possible_.has(hinted_)) return hinted_;
        return possible_.count() == 1 ? possible_[0] : nullptr;
    }

    /// Takes in a depot that is in sight, and says whether it stands on the enemy's start.
    bool seeDepot(Point place, const Looks& looks) {
        const Starts& open = found_ ? possible_ : all_;
        const auto at = std::find_if(open.begin(), open.end(), [&](const Start* it) {
            // A glimpse of the ground beside a depot may have ruled its start out.
            return apart(place, it->centre) <= same_spot_pixels &&
                   (possible_.has(it) || looks.allAround(it->centre) == 0);
        });
        if (at == open.end()) return false;
        possible_ = Starts{*at};
        return found_ = true;
    }

    void seeBuilding(Point place) {
        if (start() == nullptr) hinted_ = homeOf(place, possible_);
    }

    void seeMovedDepot(Point place) {
        if (const Start* left = homeOf(place, all_)) possible_ = Starts{left};
    }

    /// Whether a place is in our own main or natural.
    bool isOurs(Point place) const {
        if (own == nullptr || own->walk(place) > own->home_radius) return false;
        return keep(candidates(), [&](const Start* it) { return it->walk(place) <= own->walk(place); }).empty();
    }

    bool isProxy(Point place) const { return !possible_.empty() && homeOf(place, candidates()) == nullptr; }

    /// Whether a finished command center seems to have flown here from a start that was found empty.
    bool hasLeft(Point place, const Looks& looks) const {
        const Start* left = all_.count() == 1 ? all_[0] : homeOf(place, all_);
        return left != nullptr && (hinted_ == nullptr || hinted_ == left) && looks.allAround(left->centre) > 0;
    }

    void ruleOut(const Looks& looks) {
        const Starts unseen = keep(possible_, [&](const Start* it) { return looks.at(it->centre) == 0; });
        if (!unseen.empty()) possible_ = unseen;
    }

    const Start* own;
    double same_spot_pixels;

private:
    static const Start* homeOf(Point place, const Starts& starts) {
        const Starts homes = keep(starts, [&](const Start* it) { return it->walk(place) <= it->home_radius; });
        return homes.empty() ? nullptr : *leastBy(homes, [&](const Start* it) { return it->walk(place); });
    }

    Starts all_;
    Starts possible_;
    const Start* hinted_ = nullptr;
    bool found_ = false;
};

}  // namespace comsat::detail::runtime
