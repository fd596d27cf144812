// The forward pass of comsat/models/network.py, and the tables by time of base_rates.py.
#pragma once

#include "runtime/model.hpp"

namespace comsat::detail::runtime {

/// A matrix that multiplies row vectors. Its rows are filled up to whole blocks, which a compiler keeps in registers.
class Matrix {
public:
    static constexpr int kBlock = 16;
    static int filledUp(int count) { return (count + kBlock - 1) / kBlock * kBlock; }

    explicit Matrix(const Grid<float>& weights)
        : rows(weights.rows), columns(weights.columns), blocks_(filledUp(columns) / kBlock, rows * kBlock) {
        for (int at = 0; at < weights.cells.count(); ++at) {
            blocks_(at % columns / kBlock, at / columns * kBlock + at % columns % kBlock) = weights.cells[at];
        }
    }

    /// Adds `vector` times the matrix to `total`, which is filled up too. Zeros cost nothing.
    void addProduct(const float* vector, List<float>& total) {
        int* used = used_.data();
        int count = 0;
        for (int row = 0; row < rows; ++row) {
            used[count] = row;
            count += vector[row] != 0;
        }
        total.all(blocks_.rows * kBlock);
        for (int block = 0; block < blocks_.rows; ++block) {
            const float* weights = blocks_.row(block, 0);
            std::array<float, kBlock> registers{};
            float* sums = registers.data();
            for (int at = 0; at < count; ++at) {
                const float* row = weights + std::ptrdiff_t{used[at]} * kBlock;
                for (int lane = 0; lane < kBlock; ++lane) sums[lane] += vector[used[at]] * row[lane];
            }
            float* out = &total[block * kBlock];
            for (int lane = 0; lane < kBlock; ++lane) out[lane] += sums[lane];
        }
    }

    int rows;
    int columns;

private:
    Grid<float> blocks_;
    List<int> used_ = List<int>(rows);
};

/// It scores each of some items in one state.
class Network {
public:
    explicit Network(const Part& part) : part_(part) {
        state_hidden_.addProduct(zero_.data(), shared_at_zero_);
        state_item_.addProduct(zero_.data(), own_at_zero_);
    }

    int items() const { return item_hidden_.rows; }

    /// `item_inputs` has a row for each item, and so has the result.
    Grid<float> predict(const List<float>& state, const Grid<float>& item_inputs) {
        takeState(state);
        Grid<float> outputs(items(), hidden_out_.columns);
        const int width = state_hidden_.columns;
        require(input_hidden_.columns == width && hidden_out_.rows == width && input_out_.rows == input_hidden_.rows,
                "a network has the wrong shape");
        List<float> hidden;
        List<float> out(Matrix::filledUp(outputs.columns));
        for (int item = 0; item < items(); ++item) {
            const float* inputs = item_inputs.row(item, input_hidden_.rows);
            const float* bias = item_hidden_.row(item, width);
            const float* by_input = input_item_.row(item, input_hidden_.rows);
            const float* by_unit = hidden_item_.row(item, width);
            hidden = shared_;
            input_hidden_.addProduct(inputs, hidden);
            float* units = hidden.data();
            for (int at = 0; at < width; ++at) units[at] = std::max(units[at] + bias[at], 0.0F);
            const float common = std::inner_product(inputs, inputs + input_hidden_.rows, by_input, own_[item]) +
                                 sumOver<8>(width, [&](int at) { return units[at] * by_unit[at]; });
            std::fill(out.begin(), out.end(), common);
            input_out_.addProduct(inputs, out);
            hidden_out_.addProduct(units, out);
            std::copy_n(out.begin(), outputs.columns, outputs.row(item, 0));
        }
        return outputs;
    }

private:
    /// Most inputs are 0, so only the others are multiplied. No result depends on an earlier state.
    void takeState(const List<float>& state) {
        const List<float> changes = standardLess(state, zero_);
        shared_ = shared_at_zero_;
        own_ = own_at_zero_;
        state_hidden_.addProduct(changes.data(), shared_);
        state_item_.addProduct(changes.data(), own_);
    }

    /// The standard scores of `state`, less `others`.
    List<float> standardLess(const List<float>& state, List<float> others) const {
        const int count = mean_.count();
        require(state.count() == count && state_hidden_.rows == count && state_item_.rows == count,
                "a network has the wrong inputs");
        const float* given = state.data();
        const float* mean = mean_.data();
        const float* scale = scale_.all(count);
        float* other = others.data();
        for (int at = 0; at < count; ++at)
            other[at] = std::min(std::max((given[at] - mean[at]) * scale[at], -clip_), clip_) - other[at];
        return others;
    }

    Part part_;
    float clip_ = single(part_.real("clip"));
    List<float> mean_ = part_.grid<float>("state_mean").cells;
    List<float> scale_ = part_.grid<float>("state_scale").cells;
    Matrix state_hidden_{part_.grid<float>("state_hidden")};
    Matrix state_item_{part_.grid<float>("state_item")};
    Matrix input_hidden_{part_.grid<float>("input_hidden")};
    Matrix input_out_{part_.grid<float>("input_out")};
    Matrix hidden_out_{part_.grid<float>("hidden_out")};
    Grid<float> item_hidden_ = part_.grid<float>("item_hidden");
    Grid<float> hidden_item_ = part_.grid<float>("hidden_item");
    Grid<float> input_item_ = part_.grid<float>("input_item");
    List<float> zero_ = standardLess(List<float>(mean_.count()), List<float>(mean_.count()));
    List<float> shared_at_zero_ = List<float>(Matrix::filledUp(state_hidden_.columns));
    List<float> own_at_zero_ = List<float>(Matrix::filledUp(state_item_.columns));
    List<float> shared_;
    List<float> own_;
};

inline std::unique_ptr<Network> networkIfAny(const Part& part) {
    return part.has("network") ? std::make_unique<Network>(part["network"]) : nullptr;
}

/// Between the rows of a table, at a place from 0 on. The last row holds from there on.
inline List<float> interpolate(const Grid<float>& table, double place) {
    const int before = whole(clip(place, 0, table.rows - 1));
    const float share = single(std::min(place - before, 1.0));
    const float* low = table.row(before, 0);
    const float* high = table.row(std::min(before + 1, table.rows - 1), 0);
    List<float> values(table.columns);
    std::transform(low, low + table.columns, high, values.begin(),
                   [&](float a, float b) { return a + share * (b - a); });
    return values;
}

/// A frame's place among rising `knots`, with a fraction.
inline double placeAmong(const List<double>& knots, double frame) {
    for (int at = 1; at < knots.count(); ++at) {
        if (frame < knots[at]) return at - 1 + std::max(frame - knots[at - 1], 0.0) / (knots[at] - knots[at - 1]);
    }
    return knots.count() - 1;
}

inline void setRow(Grid<float>& grid, int row, int first, std::initializer_list<double> values) {
    for (const double value : values) grid(row, first++) = single(value);
}

}  // namespace comsat::detail::runtime
