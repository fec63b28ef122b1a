#pragma once

#include "core/data/encoding/dataset.h"

namespace icd {

/// A table's numeric columns, read as the pixels of a picture, line by line. Constant ones keep their places.
class Pixels {
public:
    Pixels() = default;
    explicit Pixels(const Dataset& data);

    int count() const { return static_cast<int>(m_pixels.size()); }
    /// 0 if the columns do not look like a picture.
    int guessedWidth() const { return m_guessedWidth; }
    /// [height, width], from 0 to 1 over the range of the training rows.
    Matrix pictureOf(const Eigen::RowVectorXf& row, int width) const;
    /// The feature behind each pixel, or -1.
    int featureAt(int pixel) const { return m_pixels[pixel].feature; }

private:
    struct Pixel {
        int feature = -1;
        double mean = 0;
        double scale = 0;

        float valueIn(const Eigen::RowVectorXf& row) const
        {
            return static_cast<float>(mean + (feature < 0 ? 0 : scale * row[feature]));
        }
    };

    std::vector<Pixel> m_pixels;
    float m_darkest = 0;
    float m_range = 1;
    int m_guessedWidth = 0;
};

} // namespace icd
