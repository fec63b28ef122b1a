#pragma once

#include "core/base/matrix.h"

namespace icd {

/// A layout in which rows that are alike lie together, after UMAP (McInnes, Healy and Melville, 2018). Only nearness
/// means anything on it.
class NeighbourMap {
public:
    explicit NeighbourMap(Matrix landmarks);

    /// Positions [n, 2] of any rows, among the landmarks that they are nearest to.
    Matrix place(const Matrix& rows) const;
    /// For each position, the landmark that lies nearest.
    Matrix rowsAt(const Matrix& positions) const;
    /// [2, columns]: how each column is correlated with each axis.
    Matrix correlations() const;

private:
    Matrix reduce(const Matrix& rows) const;
    void layOut();

    Matrix m_landmarks;
    Matrix m_directions; ///< [few, columns]: along which nearness is measured.
    Matrix m_reduced;    ///< The landmarks along those.
    Matrix m_places;
};

} // namespace icd
