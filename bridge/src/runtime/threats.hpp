// When each unit and piece of research will be finished: comsat/models/threats/forecast.py and curves.py.
#pragma once

#include "runtime/known_builds.hpp"
#include "runtime/readiness.hpp"

namespace comsat::detail::runtime {

/// The grid on which a curve gives the chance that something is finished by each frame. No curve ever falls.
struct CurveGrid {
    explicit CurveGrid(const Model& model) : k(model.constants("models.threats.curves")) {
        require(within(step, 1, 1000) && edges[edges.count() - 1] >= 0, "the curves' grid is wrong");
    }

    int pointAt(int frame) const { return frame >= 0 ? frame / step : (frame + 1) / step - 1; }
    int points(int now) const { return pointAt(now + edges.back()) + 1; }

    /// The frame at which `curve(point)` reaches `level`.
    template <class Curve>
    std::optional<int> quantile(int now, double level, Curve curve) const {
        int before = 0;
        int reached = points(now) - 1;
        if (!(curve(reached) >= level)) return std::nullopt;
        while (reached - before > 1) {
            const int middle = (before + reached) / 2;
            (curve(middle) >= level ? reached : before) = middle;
        }
        const double chance = curve(before);
        return whole((before + (level - chance) / (curve(reached) - chance)) * step);
    }

    Part k;
    int step = k.whole("GRID");
    int horizon = k.whole("HORIZON");
    double earliest = k.real("EARLIEST");
    double likely = k.real("LIKELY");
    List<int> edges = k.wholes("EDGES");
};

/// It rises from 0 to `height` between two frames.
struct Ramp {
    double at(double frame) const { return height * clip((frame - first) / std::max(last - first, 1.0), 0, 1); }

    double height = 0;
    double first = 0;
    double last = 0;
};

/// A curve is worked out only at the points that are asked for.
class ThreatForecast {
public:
    ThreatForecast(const Model& model, const Part& race, const Part& matchup)
        : part(race["threats"]),
          grid_(model),
          k_(model.constants("models.threats.forecast")),
          step_frames_(model.constants("models.base_rates").real("STEP_FRAMES")),
          base_(matchup.grid<float>("threat_base")),
          density_(matchup.grid<double>("threat_density")) {
        for (int target = 0; target < density_.rows; ++target) {
            const double* row = density_.row(target, 1);
            std::partial_sum(row, row + density_.columns, summed_.row(target, 0));
        }
    }

    void update(const Evidence& evidence, const Readiness& readiness, const KnownBuilds& known) {
        const State& state = evidence.state;
        const int now = whole(state.frame());
        const int spans = grid_.edges.count();
        const List<float> base = interpolate(base_, now / step_frames_);
        Grid<float> inputs = readiness.inputs(state, nodes, k_.whole("THREAT_INPUTS"));
        const bool voted = now <= k_.whole("FACT_FRAMES") - grid_.horizon;
        for (int target = 0; target < names.count(); ++target) {
            int column = Readiness::kInputs;
            float none_yet = 1;
            for (int span = 0; span < spans; ++span) {
                none_yet /= 1 + std::exp(base[target * spans + span]);
                if (told_spans_.has(span))
                    inputs(target, column++) = std::log((1.01F - none_yet) / (none_yet + 0.01F)) / 3;
            }
            for (int at = 0; voted && at < voted_frames_.count(); ++at) {
                const double share = known.finishedShare(evidence, nodes[target], now + voted_frames_[at]);
                inputs(target, column++) = single(std::log((share + 0.01) / (1.01 - share)) / 3);
            }
        }
        const Grid<float> outputs = network_.predict(evidence.inputs, inputs);
        const int bys = state.block("started_by");
        for (int target = 0; target < names.count(); ++target) {
            const double by = state.values[bys + nodes[target]];
            mixIn(target, 1, {});
            curves_[target].implied.clear();
            by > 0 ? setSeen(target, whole(by + frames[target]), now) : setUnseen(target, now, base, outputs);
        }
    }

    /// The chance that the target is finished by a point of the grid.
    double chanceAt(int target, int point) const {
        const Curve& curve = curves_[target];
        if (point < curve.first) return 0;
        if (!curve.seen.empty()) return curve.seen[std::min(point - curve.first, curve.seen.count() - 1)];
        const auto piece =
            std::find_if(curve.pieces.begin(), curve.pieces.end(), [&](const Piece& it) { return point <= it.end; });
        const double chance = piece == curve.pieces.end() ? 0 : piece->offset + piece->share * summed(target, point);
        const double frame = 1.0 * point * grid_.step;
        double mixed = curve.kept * chance + curve.remembered.at(frame);
        for (const Ramp& least : curve.implied) mixed = std::max(mixed, least.at(frame));
        return mixed;
    }

    /// After `update`: an unseen target keeps so much of its curve, and gains a ramp.
    void mixIn(int target, double kept, const Ramp& remembered) {
        curves_[target].kept = kept;
        curves_[target].remembered = remembered;
    }

    /// After `update`: a threat that a fact brings with it is as likely as that fact makes it.
    void raiseBy(const List<double>& facts) {
        for (int at = 0; at < implied_.rows; ++at) {
            const double* row = implied_.row(at, 5);  // the fact, the target, their share, and from and to which frame
            curves_[whole(row[1])].implied.push_back({facts[whole(row[0])] * row[2], row[3], row[4]});
        }
    }

    /// Of a deadline's curve or, from 2 on, a need's. Dangers are taken as independent, and the parts of one as
    /// together.
    double dangerAt(int which, int point) const {
        double safe = 1;
        for (int at = 0; at < dangers_.rows; ++at) {
            const int* it = dangers_.row(at, 3);
            if (it[0] != which) continue;
            const double chance = chanceAt(it[1], point);
            safe *= 1 - (it[1] == it[2] ? chance : std::min(chance, chanceAt(it[2], point)));
        }
        return 1 - safe;
    }

    Part part;
    List<std::string> names = part.lines("names");
    int units = part.whole("units");  ///< how many of them are, all at the front
    List<int> nodes = part.wholes("nodes");
    List<int> frames = part.wholes("frames");
    List<int> soonest = part.wholes("soonest");

private:
    /// Up to its end, the curve is linear in the summed density.
    struct Piece {
        int end;
        double offset;
        double share;
    };

    struct Curve {
        int first = 0;
        List<double> seen;  ///< from the first point until it is 1, if the thing was seen
        List<Piece> pieces;
        double kept = 1;
        Ramp remembered{};
        List<Ramp> implied{};
    };

    /// The last point of the density stands for all later ones.
    double summed(int target, int point) const {
        const int last = density_.columns - 1;
        return point <= last ? summed_(target, point) : summed_(target, last) + (point - last) * density_(target, last);
    }

    int firstPoint(int target, int now) const {
        return std::clamp(grid_.pointAt(soonest[target]) + 1, 1, std::max(grid_.points(now) - 1, 1));
    }

    /// What is seen was mostly finished shortly before `by`.
    void setSeen(int target, int by, int now) {
        const int end = std::max(std::min(grid_.pointAt(by + grid_.step - 1), grid_.points(now) - 1), 1);
        const int first = std::clamp(firstPoint(target, now), end - 120, end);
        Curve& curve = curves_[target];
        if (curve.first == first && curve.seen.count() == end - first + 1) return;
        curve = {first, {}, {}};
        const double lag = grid_.k.real("SIGHTING_LAG");
        double total = 0;
        for (int point = first; point <= end; ++point) {
            total +=
                density_(target, std::min(point, density_.columns - 1)) * std::exp((point - end) * grid_.step / lag);
            curve.seen.push_back(total);
        }
        for (double& chance : curve.seen) chance /= total;
    }

    void setUnseen(int target, int now, const List<float>& base, const Grid<float>& outputs) {
        Curve& curve = curves_[target];
        curve.seen.clear();
        curve.pieces.clear();
        int first = curve.first = firstPoint(target, now);
        double reached = 0;
        for (int span = 0; span < grid_.edges.count(); ++span) {
            const int end = grid_.pointAt(now + grid_.edges[span]);
            if (end < first) continue;
            const double before = summed(target, first - 1);
            const double chance =
                (1 - reached) / (1 + std::exp(-base[target * grid_.edges.count() + span] - outputs(target, span)));
            const double share = chance / (summed(target, end) - before);
            curve.pieces.push_back({end, reached - share * before, share});
            reached += chance;
            first = end + 1;
        }
    }

    CurveGrid grid_;
    Part k_;
    double step_frames_;
    Grid<float> base_;
    Grid<double> density_;
    Grid<double> summed_ = density_;
    Network network_{part["network"]};
    Grid<double> implied_ = part.has("implied") ? part.grid<double>("implied") : Grid<double>();
    Grid<int> dangers_ = part.grid<int>("dangers");  ///< the curve, and its two parts
    List<int> told_spans_ = k_.wholes("TOLD_SPANS");
    List<int> voted_frames_ = k_.wholes("VOTED_FRAMES");
    List<Curve> curves_ = List<Curve>(names.count());
};

}  // namespace comsat::detail::runtime
