#include "core/distill/teacher/number_teacher.h"

#include "core/distill/teacher/gaussian_process.h"
#include "core/learners/extra_trees.h"
#include "core/learners/histogram_boosting.h"

namespace icd {
namespace {

enum NumberMember : std::uint8_t { Process, Boosted, Randomised, ProcessInLogs, BoostedInLogs, NumberMembers };

constexpr float clearSkew = 0.7F;
constexpr float evenWeightRows = 10; // An even mixture counts as much as this many validation rows.
constexpr float ownLabelRows =
    4000; // In a table of so many rows, a row's own label counts as much as the teacher's answer.
constexpr float commonVariance = 0.15F; // The share that is the same for every row.

/// Pulls in a label's long tail, on whichever side it is.
class LogScale {
public:
    explicit LogScale(const LabelledRows& training)
    {
        const Eigen::ArrayXf centred = training.labels.numberColumn().array() - training.labels.numberColumn().mean();
        const float spread = std::sqrt(centred.square().mean());
        m_skew = (centred / spread).cube().mean();
        Eigen::VectorXf sorted = sign() * training.labels.numberColumn();
        std::ranges::sort(sorted);
        m_least = sorted[0];
        m_margin = std::max(0.1F * (sorted[sorted.size() / 2] - m_least), 0.02F * spread);
    }

    bool isCalledFor() const { return std::abs(m_skew) > clearSkew; }

    LabelledRows of(LabelledRows rows) const
    {
        rows.labels = rows.labels.withNumbers(rows.labels.numberColumn().unaryExpr(
            [this](float value) { return std::log(std::max(0.0F, sign() * value - m_least) + m_margin); }));
        return rows;
    }

    /// `logs` begin with those of the training rows. A mean of logs is too low, so their mean is put right.
    Eigen::VectorXf back(const Eigen::VectorXf& logs, const LabelledRows& training) const
    {
        const Eigen::ArrayXf heights = logs.array().min(logs.head(training.size()).maxCoeff() + 0.2F).exp();
        const float due = sign() * training.labels.numberColumn().mean() - m_least + m_margin;
        return sign() * (heights * (due / heights.head(training.size()).mean()) + (m_least - m_margin));
    }

private:
    float sign() const { return m_skew < 0 ? -1 : 1; }

    float m_skew;
    float m_least;
    float m_margin;
};

/// The shares of least squared error, by exponentiated gradient descent. `even` is 0 for a member that is absent.
Eigen::VectorXf weighByErrors(const Matrix& errors, const Eigen::VectorXf& even)
{
    const Eigen::MatrixXf products = errors.transpose() * errors / errors.rows();
    Eigen::VectorXf weights = even;
    for (int round = 0; round < 500; ++round) {
        const Eigen::VectorXf slopes = products * weights / (weights.dot(products * weights) + 1e-12F) +
                                       evenWeightRows / static_cast<float>(errors.rows()) * (weights - even);
        const float rate = 0.5F / (1 + evenWeightRows / static_cast<float>(errors.rows()));
        weights.array() *= (-rate * (slopes.array() - slopes.dot(weights))).min(1).max(-1).exp();
        weights /= weights.sum();
    }
    return weights;
}

} // namespace

TeacherTargets fitNumberTeacher(const LabelledRows& training, const LabelledRows& validation,
                                const std::vector<ColumnCurve>& curves, const Matrix& queries, std::uint64_t seed,
                                const std::optional<TeacherPlan>& plan, const StopToken& stop)
{
    Matrix rows(training.size() + queries.rows(), training.columns());
    rows << training.features, queries;
    const auto atValidation = [&](const auto& all) {
        return Matrix(all.middleRows(training.size(), validation.size()));
    };

    TeacherTargets fitted;
    Matrix members = Matrix::Zero(rows.rows(), NumberMembers);
    Eigen::VectorXf even = Eigen::VectorXf::Zero(NumberMembers);
    const auto boost = [&](const LabelledRows& learnt, const LabelledRows& watched, int TeacherPlan::* rounds) {
        const BoostedTrees trees =
            fitHistogramBoosting(learnt, watched, seed, plan ? std::optional((*plan).*rounds) : std::nullopt, stop);
        fitted.plan.*rounds = trees.rounds;
        return trees.rounds > 0 ? Eigen::VectorXf(trees.predict(rows, stop).numbers())
                                : Eigen::VectorXf::Zero(rows.rows());
    };
    const Matrix places = alongCurves(rows, curves);
    const Matrix moments = extraTreesAnswers(training, rows, seed, stop);
    members.col(Process) = gaussianProcessAnswers(places, training.labels.numberColumn(), stop);
    members.col(Boosted) = boost(training, validation, &TeacherPlan::boostingRounds);
    members.col(Randomised) = moments.col(0);
    even.head(3) << 1, fitted.plan.boostingRounds > 0 ? 1 : 0, 1;
    if (const LogScale logs(training); plan ? plan->weightsInLogs[0] > 0 : logs.isCalledFor()) {
        const LabelledRows learnt = logs.of(training);
        members.col(ProcessInLogs) =
            logs.back(gaussianProcessAnswers(places, learnt.labels.numberColumn(), stop), training);
        members.col(BoostedInLogs) =
            logs.back(boost(learnt, logs.of(validation), &TeacherPlan::roundsInLogs), training);
        even.tail(2) << 1, even[Boosted];
    }

    Eigen::VectorXf weights(int{NumberMembers});
    if (plan)
        weights << plan->weights[0], plan->weights[1], plan->weights[2], plan->weightsInLogs[0], plan->weightsInLogs[1];
    else
        weights = weighByErrors(atValidation(members).colwise() - validation.labels.numberColumn(), even / even.sum());
    Matrix answers(rows.rows(), 2);
    answers.col(0) = (members * weights)
                         .cwiseMax(training.labels.numberColumn().minCoeff())
                         .cwiseMin(training.labels.numberColumn().maxCoeff());
    for (const int member : {Process, Boosted, Randomised})
        fitted.validation.at(member) = score(Answers::ofNumbers(atValidation(members.col(member))), validation.labels);
    fitted.validation.back() = score(Answers::ofNumbers(atValidation(answers.col(0))), validation.labels);
    fitted.plan.weights = {weights[Process], weights[Boosted], weights[Randomised]};
    fitted.plan.weightsInLogs = {weights[ProcessInLogs], weights[BoostedInLogs]};
    fitted.plan.meanSquaredError = plan ? plan->meanSquaredError : static_cast<float>(fitted.validation.back().loss());

    // The extra trees' leaves say where the labels scatter more, and the validation rows say how much in all.
    const Eigen::ArrayXf scatter = (moments.col(1).array() - moments.col(0).array().square()).max(1e-8F);
    answers.col(1) = fitted.plan.meanSquaredError *
                     (commonVariance + (1 - commonVariance) * scatter / scatter.tail(queries.rows()).mean());
    fitted.atQueries = answers.bottomRows(queries.rows());
    fitted.atTraining = answers.topRows(training.size());
    const float ownShare = static_cast<float>(training.size()) / (static_cast<float>(training.size()) + ownLabelRows);
    fitted.atTraining.col(0) += ownShare * (training.labels.numberColumn() - fitted.atTraining.col(0));
    fitted.atTraining.col(1) *= 1 - ownShare * ownShare;
    return fitted;
}

} // namespace icd
