// Arrays that check their indices, since a model may be anyone's file, and arithmetic that agrees with Python's.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "rows/checks.hpp"

namespace comsat::detail::runtime {

[[noreturn]] inline void outOfRange() { throw std::out_of_range("a number or an index is out of range"); }

template <class Value>
struct List : std::vector<Value> {
    List() = default;
    List(std::initializer_list<Value> values) : std::vector<Value>(values) {}
    explicit List(int count, const Value& value = {}) : std::vector<Value>(static_cast<std::size_t>(count), value) {}

    int count() const { return static_cast<int>(this->size()); }
    Value& operator[](int at) { return this->data()[checked(at)]; }
    const Value& operator[](int at) const { return this->data()[checked(at)]; }

    /// The index of the first that equals `value`, or -1.
    template <class Other>
    int find(const Other& value) const {
        const auto found = std::find(this->begin(), this->end(), value);
        return found == this->end() ? -1 : static_cast<int>(found - this->begin());
    }
    template <class Other>
    bool has(const Other& value) const {
        return find(value) >= 0;
    }

    /// For a loop over the first `least` that must run without checks.
    const Value* all(int least) const { return least <= count() ? this->data() : (outOfRange(), nullptr); }

private:
    int checked(int at) const { return static_cast<std::size_t>(at) < this->size() ? at : (outOfRange(), 0); }
};

template <class Value>
struct Grid {
    Grid() = default;
    Grid(int row_count, int column_count, Value value = {}) : rows(row_count), columns(column_count) {
        if (rows < 0 || columns < 0 || 1.0 * rows * columns > 1 << 24) outOfRange();
        cells = List<Value>(rows * columns, value);
    }

    /// A row, of which the first `least` cells may be used without checks.
    Value* row(int at, int least) { return cells.data() + offset(at, least); }
    const Value* row(int at, int least) const { return cells.data() + offset(at, least); }
    Value& operator()(int at, int column) { return column < 0 ? cells[-1] : row(at, column + 1)[column]; }
    const Value& operator()(int at, int column) const { return column < 0 ? cells[-1] : row(at, column + 1)[column]; }

    int rows = 0;
    int columns = 0;
    List<Value> cells;

private:
    int offset(int at, int least) const {
        return at >= 0 && at < rows && least <= columns ? at * columns : (outOfRange(), 0);
    }
};

/// Towards 0.
inline int whole(double value) { return std::abs(value) <= 5e8 ? static_cast<int>(value) : (outOfRange(), 0); }
/// A half goes to the even neighbour.
inline int rounded(double value) { return whole(std::nearbyint(value)); }
inline double rounded(double value, double parts) { return std::nearbyint(value * parts) / parts; }
inline float single(double value) { return static_cast<float>(std::min(std::max(value, -1e30), 1e30)); }
inline double clip(double value, double least, double most) { return std::min(std::max(value, least), most); }
inline double sigmoid(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }
inline double logit(double chance) { return std::log(chance / (1 - chance)); }
inline double length(double x, double y) { return std::sqrt(x * x + y * y); }
inline double apart(Point one, Point other) { return length(one[0] - other[0], one[1] - other[1]); }

/// 0, 1 and so on, short of `count`.
inline List<int> upTo(int count) {
    List<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

inline double sumOf(const List<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

inline double dot(const List<double>& one, const List<double>& other) {
    return std::inner_product(one.begin(), one.end(), other.all(one.count()), 0.0);
}

/// So much of one list, and so much of another.
inline List<double> mixed(double share, List<double> one, double other_share, const List<double>& other) {
    for (int at = 0; at < one.count(); ++at) one[at] = share * one[at] + other_share * other[at];
    return one;
}

inline int argmax(const List<double>& values) {
    return static_cast<int>(std::max_element(values.begin(), values.end()) - values.begin());
}

inline List<double> softmax(List<double> scores) {
    const double most = scores[argmax(scores)];
    for (double& score : scores) score = std::exp(score - most);
    const double total = sumOf(scores);
    for (double& score : scores) score /= total;
    return scores;
}

/// The sum of `term(0)` to `term(count - 1)`, in an order that lets a compiler use vector instructions.
template <int kBlock = 64, class Term>
float sumOver(int count, Term term) {
    std::array<float, kBlock> sums{};
    float* lanes = sums.data();
    int first = 0;
    for (; first + kBlock <= count; first += kBlock) {
        for (int lane = 0; lane < kBlock; ++lane) lanes[lane] += term(first + lane);
    }
    for (int lane = 0; first + lane < count; ++lane) lanes[lane] += term(first + lane);
    for (int half = kBlock / 2; half > 0; half /= 2) {
        for (int lane = 0; lane < half; ++lane) lanes[lane] += lanes[lane + half];
    }
    return lanes[0];
}

/// `value` if `kept`, else 0, with no branch.
inline float keptIf(bool kept, float value) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    bits &= 0U - static_cast<std::uint32_t>(kept);
    std::memcpy(&value, &bits, sizeof bits);
    return value;
}

/// e to each power, none of which is above 0, to some six digits. A compiler can use vector instructions for it.
inline List<float> exponentials(List<float> powers, float factor) {
    for (float& value : powers) {
        const float twos =
            keptIf(value * factor > -60, value * factor * 1.44269504F) - keptIf(!(value * factor > -60), 87);
        const auto exponent = static_cast<std::int32_t>(twos - 0.5F);
        const float x = (twos - static_cast<float>(exponent)) * 0.69314718F;
        const auto bits = static_cast<std::uint32_t>(exponent + 127) << 23;
        std::memcpy(&value, &bits, sizeof value);
        value *= 1 + x * (1 + x * (1.0F / 2 + x * (1.0F / 6 + x * (1.0F / 24 + x * (1.0F / 120 + x * (1.0F / 720))))));
    }
    return powers;
}

/// The first item with the least key, or null.
template <class Items, class Key>
auto leastBy(Items& items, Key key) -> decltype(&items.front()) {
    const auto found = std::min_element(items.begin(), items.end(), [&](auto& a, auto& b) { return key(a) < key(b); });
    return found == items.end() ? nullptr : &*found;
}

template <class Items, class Key>
void sortBy(Items& items, Key key) {
    std::stable_sort(items.begin(), items.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
}

template <class Value, class Test>
List<Value> keep(List<Value> items, Test test) {
    items.erase(std::remove_if(items.begin(), items.end(), [&](const Value& it) { return !test(it); }), items.end());
    return items;
}

}  // namespace comsat::detail::runtime
