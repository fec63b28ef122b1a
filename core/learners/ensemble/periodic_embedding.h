#pragma once

#include "core/nn/fused/tensor_tiles.h"

namespace icd {

/// A perceptron's first layer, after Gorishniy, Rubachev and Babenko (2022). Each numeric column becomes four learned
/// sums of cosines, of which the first has the column itself too, and every column has a learned gain.
///
/// The sums are tabulated at even knots before each pass, so a cell costs one interpolation.
class PeriodicEmbedding {
public:
    /// The first `learnt` rows of `cells` give the ranges.
    PeriodicEmbedding(const Matrix& cells, int learnt);

    int width() const;
    int columns() const { return static_cast<int>(m_places.cols() + m_flags.cols()); }
    /// Its values are the cosines' factors, and then a gain for each column.
    int factorCount() const;

    void load(const float* values);
    /// [rows, width]
    fused::Tile forward(const std::vector<int>& rows) const;
    /// From the gradient in `forward`'s result to that in the values, which starts as zeros.
    void backward(const std::vector<int>& rows, const fused::Tile& slopes, float* gradient) const;

private:
    Eigen::Map<const Matrix> factors() const;

    Matrix m_flags;    ///< The columns that need no embedding.
    Matrix m_straight; ///< The others,
    Matrix m_places;   ///< and where those lie among the knots.
    Matrix m_waves;    ///< [knots, waves]
    const float* m_values = nullptr;
    fused::Tile m_table; ///< [knots, 4 × embedded columns]
};

} // namespace icd
