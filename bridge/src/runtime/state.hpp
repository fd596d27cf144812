// The feature vector, and a model's inputs: comsat/features/states.py and comsat/models/inputs.py.
#pragma once

#include <unordered_map>

#include "runtime/model.hpp"

namespace comsat::detail::runtime {

/// The features of one matchup, by the names that the model gives them.
class State {
public:
    explicit State(const Part& layout)
        : names(layout.lines("names")),
          values(names.count()),
          read_(layout.wholes("read")),
          block_names_(layout.lines("block_names")) {
        const List<int> starts = layout.wholes("block_starts");
        for (int at = 0; at < names.count(); ++at) columns_[names[at]] = at;
        for (int at = 0; at < block_names_.count(); ++at) blocks_[block_names_[at]] = starts[at];
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    double frame() const { return values[0]; }
    double operator[](std::string_view name) const { return values[columns_.at(name)]; }
    bool has(std::string_view name) const { return columns_.count(name) > 0; }
    /// The column at which a block begins.
    int block(std::string_view name) const { return blocks_.at(name); }

    /// A feature that the model does not name is passed over.
    void set(std::string_view name, double value) {
        const auto found = columns_.find(name);
        if (found != columns_.end()) put(found->second, single(value));
    }

    template <class Value>
    void setBlock(std::string_view name, const List<Value>& members) {
        int column = block(name);
        for (const Value member : members) put(column++, static_cast<float>(member));
    }

    template <class Value>
    void setBlock(std::string_view name, const List<Value>& by_type, const List<int>& types) {
        int column = block(name);
        for (const int type : types) put(column++, static_cast<float>(by_type[type]));
    }

    void clear() {
        values = List<float>(names.count());
        written_ = List<char>(names.count());
    }

    /// Throws if the model reads one of the first `count` features, and nothing has set it.
    void checkWritten(int count) const {
        for (const int column : read_) {
            if (column < count && written_[column] == 0)
                throw std::invalid_argument("it reads the feature " + names[column] + ", which this runtime lacks");
        }
    }

    const List<std::string> names;
    List<float> values;

private:
    void put(int column, float value) {
        values[column] = value;
        written_[column] = 1;
    }

    List<char> written_ = List<char>(names.count());
    List<int> read_;
    List<std::string> block_names_;
    std::unordered_map<std::string_view, int> columns_;
    std::unordered_map<std::string_view, int> blocks_;
};

class Inputs {
public:
    explicit Inputs(const Part& part)
        : columns_(part.wholes("columns")), transforms_(part.wholes("transforms")), scales_(part.reals("scales")) {}

    const List<float>& of(const State& state) {
        for (int at = 0; at < columns_.count(); ++at) {
            const float feature = state.values[columns_[at] < 0 ? 0 : columns_[at]];
            if (columns_[at] < 0 || (feature == features_[at] && transforms_[at] != kRecent)) continue;
            features_[at] = feature;
            values_[at] =
                feature == 0 ? 0 : single(squash(transforms_[at], feature / scales_[at], state.frame() / scales_[at]));
        }
        return values_;
    }

private:
    enum Transform { kLinear, kLog, kRoot, kRamp, kKnown, kRecent, kEarly };

    static double squash(int transform, double x, double now) {
        if (transform == kLog) return std::log(1 + std::max(x, 0.0));
        if (transform == kRoot) return std::sqrt(std::max(x, 0.0));
        if (transform == kRamp) return std::min(x, 1.0);
        if (transform == kKnown) return 1;
        if (transform == kRecent) return std::exp(std::min(x - now, 0.0));
        if (transform == kEarly) return std::exp(-std::max(x, 0.0));
        require(transform == kLinear, "the model has an input of an unknown kind");
        return x;
    }

    List<int> columns_;  ///< -1 for a feature that the matchup lacks
    List<int> transforms_;
    List<double> scales_;
    List<float> features_ = List<float>(columns_.count());  ///< as they were last time
    List<float> values_ = features_;
};

}  // namespace comsat::detail::runtime
