#include "core/serving/export/resaving.h"

namespace icd {
namespace {

/// How far each cell may be from the value that it was rounded from: half of its column's last digit, encoded.
Eigen::RowVectorXf roundingReach(const LabelledRows& rows, const Encoding& encoding)
{
    Eigen::RowVectorXf reach = Eigen::RowVectorXf::Constant(rows.columns(), 1e-5F);
    for (int index = 0; index < rows.columns(); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        double unit = 1;
        for (int row = 0; row < rows.size() && feature.kind == ValueKind::Number; ++row) {
            const double value = feature.cellValue(rows.features(row, index));
            while (unit > 1e-6 * feature.scale && std::abs(value / unit - std::round(value / unit)) > 1e-6)
                unit /= 10;
        }
        // A spreadsheet may drop a time of day altogether.
        if (!feature.isCategorical())
            reach[index] += static_cast<float>((feature.kind == ValueKind::DateAndTime ? 1 : unit / 2) / feature.scale);
    }
    return reach;
}

} // namespace

Resaving matchToWritten(const LabelledRows& now, const Context& written, const Encoding& encoding)
{
    const Eigen::RowVectorXf reach = roundingReach(now, encoding);
    std::vector<int> origin(now.size(), written.size()); // That is, none.
    std::vector<bool> isClaimed(written.size());
    int rounded = 0;
    // Exact copies claim their rows first. Equal rows pair up in their order.
    for (const bool exactly : {true, false}) {
        for (int row = 0; row < now.size(); ++row) {
            std::pair nearest(std::numeric_limits<float>::infinity(), origin[row]);
            for (int other = 0; other < written.size() && origin[row] == written.size(); ++other) {
                const auto gaps = (now.features.row(row) - written.features.row(other)).array().abs();
                if (!isClaimed[other] && written.labels.stratum(other) == now.labels.stratum(row) &&
                    (gaps <= (exactly ? 0.0F : 1.0F) * reach.array()).all())
                    nearest = std::min(nearest, {gaps.sum(), other});
            }
            if (nearest.second != origin[row]) {
                origin[row] = nearest.second;
                isClaimed[nearest.second] = true;
                rounded += exactly ? 0 : 1;
            }
        }
    }

    std::vector<int> order = indices(now.size());
    std::ranges::stable_sort(order, {}, [&](int row) { return origin[row]; });
    Resaving found{Context(now.pick(order), written.parameters), 4 * rounded > now.size() ? rounded : 0};
    found.points.parameters.labelShifts = Matrix::Zero(now.size(), written.parameters.labelShifts.cols());
    for (int place = 0; place < now.size(); ++place) {
        const int source = origin[order[place]];
        if (source == written.size()) {
            ++found.unmatched;
            continue;
        }
        found.points.parameters.labelShifts.row(place) = written.parameters.labelShifts.row(source);
        if (found.rounded > 0)
            found.points.features.row(place) = written.features.row(source);
    }
    return found;
}

} // namespace icd
