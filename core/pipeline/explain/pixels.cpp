#include "core/pipeline/explain/pixels.h"

namespace icd {
namespace {

constexpr int leastPictureSide = 5;
constexpr float leastPixelLikeness = 0.15F;

/// In a picture, a column goes with the next one and with the one a line further, but less with those in between.
int guessWidth(Eigen::MatrixXf values)
{
    const auto count = static_cast<int>(values.cols());
    values.rowwise() -= values.colwise().mean().eval();
    for (auto column : values.colwise())
        column.normalize();
    const auto likenessAt = [&](int lag) {
        return values.leftCols(count - lag).cwiseProduct(values.rightCols(count - lag)).sum() /
               static_cast<float>(count - lag);
    };
    std::pair best(leastPixelLikeness, 0);
    for (int width = leastPictureSide; width * leastPictureSide <= count; ++width) {
        const int height = count / width;
        if (count % width != 0 || std::max(width, height) > 3 * std::min(width, height))
            continue;
        if (std::min(likenessAt(1), likenessAt(width)) > likenessAt(width - 2) + leastPixelLikeness)
            best = std::max(best, {likenessAt(width), width});
    }
    return best.second;
}

} // namespace

Pixels::Pixels(const Dataset& data)
{
    const std::vector<FeatureEncoding>& features = data.encoding.features;
    for (int index = 0; index < std::ssize(data.table->columns); ++index) {
        const Column& column = data.table->columns[index];
        if (column.kind != ValueKind::Number || !column.numbers || column.role == Role::Label)
            continue;
        const auto feature = std::ranges::find(features, index, &FeatureEncoding::column);
        const double first = column.numbers->front();
        if (feature != features.end())
            m_pixels.push_back({static_cast<int>(feature - features.begin()), feature->mean, feature->scale});
        else if (column.role == Role::Numeric || std::ranges::count(*column.numbers, first) == data.table->rows)
            m_pixels.push_back({-1, std::isnan(first) ? 0 : first, 0});
    }
    if (m_pixels.empty())
        return;
    Eigen::MatrixXf values(std::min(1000, data.training.size()), count());
    for (Eigen::Index row = 0; row < values.rows(); ++row) {
        const Eigen::RowVectorXf cells = data.training.features.row(row);
        for (int pixel = 0; pixel < count(); ++pixel)
            values(row, pixel) = m_pixels[pixel].valueIn(cells);
    }
    m_darkest = values.minCoeff();
    m_range = values.maxCoeff() - m_darkest;
    // Pixels share one scale, which most of them use much of.
    const Eigen::ArrayXf ranges = values.colwise().maxCoeff() - values.colwise().minCoeff();
    if (2 * (ranges > m_range / 2).count() > count())
        m_guessedWidth = guessWidth(std::move(values));
}

Matrix Pixels::pictureOf(const Eigen::RowVectorXf& row, int width) const
{
    Matrix picture = Matrix::Zero((count() + width - 1) / width, width);
    for (int pixel = 0; pixel < count(); ++pixel)
        picture(pixel / width, pixel % width) =
            std::fmin(1.0F, std::fmax(0.0F, (m_pixels[pixel].valueIn(row) - m_darkest) / m_range));
    return picture;
}

} // namespace icd
