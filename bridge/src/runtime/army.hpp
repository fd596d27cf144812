// The enemy's whole army, and its next attack: comsat/models/armies/archetypes.py and hidden.py, and models/attack.py.
#pragma once

#include "runtime/approach.hpp"
#include "runtime/readiness.hpp"

namespace comsat::detail::runtime {

/// The kinds of army of one stretch of the game.
struct Phase {
    explicit Phase(const Part& source) : part(source) {}

    /// Each type seen counts by the membership of its last known copy.
    List<double> recognise(const State& state) const {
        const int seen = state.block("seen");
        const int fresh = state.block("fresh");
        const int copies = evidence.rows / std::max(columns.count(), 1);
        List<double> scores = log_prior;
        for (int type = 0; type < columns.count(); ++type) {
            const int known =
                std::max(whole(state.values[fresh + columns[type]]), state.values[seen + columns[type]] > 0 ? 1 : 0);
            const float* row = evidence.row(type * copies + std::min(known, copies - 1), scores.count());
            for (double& score : scores) score += *row++;
        }
        return softmax(scores);
    }

    Part part;
    int start = part.whole("start");
    int end = part.whole("end");
    List<std::string> ids = part.lines("ids");
    List<std::string> names = part.lines("names");
    List<int> columns = part.wholes("columns");
    List<double> log_prior = part.reals("log_prior");
    Grid<float> evidence = part.grid<float>("evidence");        ///< a row for each type and count
    Grid<float> mean_counts = part.grid<float>("mean_counts");  ///< a row for each archetype
};

class ArmyEstimate {
public:
    ArmyEstimate(const Model& model, const Part& race, const Part& matchup)
        : part(race["army"]),
          k_(model.constants("models.armies.hidden")),
          step_frames_(model.constants("models.base_rates").real("STEP_FRAMES")),
          base_(matchup.grid<float>("army_base")) {
        for (int at = 0; at < matchup["phases"].count(); ++at) phases_.emplace_back(matchup["phases"][at]);
    }

    void update(const State& state, const List<float>& state_inputs, const Readiness& readiness) {
        const auto covers = std::find_if(phases_.begin(), phases_.end(), [&](const Phase& it) {
            return state.frame() >= it.start && state.frame() < it.end;
        });
        phase = covers == phases_.end() ? nullptr : &*covers;
        archetypes = phase != nullptr ? phase->recognise(state) : List<double>{};
        const List<float> usual = interpolate(base_, state.frame() / step_frames_);
        Grid<float> inputs = readiness.inputs(state, nodes_, input_count_);
        const List<int> blocks{state.block("seen"), state.block("fresh"), state.block("in_sight"),
                               state.block("killed")};
        List<std::array<float, 3>> known;  // surely alive, remembered, and usually hidden
        for (int unit = 0; unit < names.count(); ++unit) {
            const auto count = [&](int block) { return state.values[blocks[block] + columns_[unit]]; };
            const float seen = count(0);
            const float floor = count(morphs_[unit] != 0 ? 2 : 1);
            const float hidden = state.frame() >= soonest_[unit] ? usual[unit] : 0;
            known.push_back({floor, seen - floor, hidden});
            int column = Readiness::kInputs;
            const auto add = [&](std::initializer_list<float> amounts) {
                for (const float it : amounts) inputs(unit, column++) = it == 0 ? 0 : std::log(1 + it) / 2;
            };
            add({seen, floor, count(2), count(3), hidden});
            if (column + 1 < input_count_) {  // an older model, which reads the archetypes
                const float suggested = typicalCount(in_army[unit]);
                add({suggested, std::max(suggested - seen, 0.0F)});
            }
            add({keptIf(seen + count(3) > 0, 1)});
        }
        const Grid<float> outputs = network_.predict(state_inputs, inputs);
        value = 0;
        for (int unit = 0; unit < names.count(); ++unit) {
            const auto [floor, doubtful, hidden] = known[unit];
            counts[unit] = floor + hidden * std::exp(std::min(outputs(unit, 0), 6.0F)) +
                           doubtful * sigmoid(outputs(unit, 1) + usually_alive_);
            floors[unit] = floor;
            value += counts[unit] * values_[unit];
        }
    }

    Part part;
    List<std::string> names = part.lines("names");
    List<int> ids = part.wholes("ids");
    List<double> counts = List<double>(names.count());
    List<double> floors = counts;  ///< known to be alive
    List<int> in_army = part.wholes("in_army");
    double value = 0;  ///< by this game alone
    const Phase* phase = nullptr;
    List<double> archetypes;

private:
    float typicalCount(int type) const {
        double count = 0;
        for (int at = 0; type >= 0 && at < archetypes.count(); ++at)
            count += archetypes[at] * phase->mean_counts(at, type);
        return single(count);
    }

    Part k_;
    double step_frames_;
    Grid<float> base_;
    double usually_alive_ = k_.real("USUALLY_ALIVE");
    Network network_{part["network"]};
    int input_count_ = part["network"].grid<float>("input_out").rows;
    List<int> nodes_ = part.wholes("nodes");
    List<int> columns_ = part.wholes("columns");
    List<int> morphs_ = part.wholes("morphs");
    List<int> soonest_ = part.wholes("soonest");
    List<double> values_ = part.reals("army_value");
    List<Phase> phases_;
};

class AttackForecast {
public:
    AttackForecast(const Model& model, const Part& matchup)
        : k(model.constants("models.attack")),
          given_soon(model.root().whole("given_soon") != 0),
          model_(model),
          inputs_(matchup["attack_inputs"]),
          races_(matchup.wholes("races")) {}

    void update(const State& state, double army_value) {
        const double threshold = attackThreshold(model_, state.frame());
        const double multiple = army_value / threshold;
        Grid<float> item(1, k.whole("ATTACK_INPUTS"));
        setRow(item, 0, 0,
               {std::log1p(multiple), std::tanh(3 * (multiple - 1)),
                std::log((army_value + 200) / (state["army_value"] + 200))});
        item(0, 3 + races_[0]) = item(0, 6 + races_[1]) = 1;
        const Grid<float> outputs = network_.predict(inputs_.of(state), item);
        for (int at = 0; at < waits.count(); ++at) within[at] = sigmoid(outputs(0, at) + offsets_[at]);
        makeRising();
        const int peak = k.whole("PEAK");
        value = threshold * std::exp(clip(outputs(0, peak) + offsets_[peak], 0, 4));
    }

    /// The chance within a minute stands, and the others give way.
    void makeRising() {
        for (int at = minute - 1; at >= 0; --at) within[at] = std::min(within[at], within[at + 1]);
        for (int at = minute + 1; at < waits.count(); ++at) within[at] = std::max(within[at], within[at - 1]);
    }

    Part k;
    bool given_soon;  ///< whether an attack that is likely within two minutes is timed given that it comes by then
    List<int> waits = k.wholes("WAITS");  ///< in reports
    int minute = k.whole("MINUTE");
    List<double> within = List<double>(waits.count());
    double value = 0;

private:
    const Model& model_;
    Inputs inputs_;
    List<int> races_;
    Network network_{model_.root()["attack"]};
    List<double> offsets_ = k.reals("OFFSETS");
};

}  // namespace comsat::detail::runtime
