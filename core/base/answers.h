#pragma once

#include "core/base/error.h"
#include "core/base/rows.h"

#include <functional>

namespace icd {

/// The outputs for a numeric label, all standardised. A learner without intervals has only the first.
enum NumberOutput : std::uint8_t { PredictedValue, LowerEnd, UpperEnd, PredictedSpread, NumberOutputs };

/// What is predicted for some rows: probabilities, or numbers. Asking for the other task's throws.
class Answers {
public:
    Answers() = default;
    /// `outputs` are probabilities [rows, classes], or NumberOutputs.
    Answers(Task task, Matrix outputs) : m_task(task), m_outputs(std::move(outputs)) {}
    static Answers ofClasses(Matrix probabilities) { return {Task::Classification, std::move(probabilities)}; }
    static Answers ofNumbers(Matrix outputs) { return {Task::Regression, std::move(outputs)}; }

    Task task() const { return m_task; }
    bool isRegression() const { return m_task == Task::Regression; }
    int size() const { return static_cast<int>(m_outputs.rows()); }
    /// For what treats every output alike, such as averaging.
    const Matrix& outputs() const { return m_outputs; }
    Answers pick(const std::vector<int>& rows) const { return {m_task, m_outputs(rows, Eigen::indexing::all)}; }

    const Matrix& probabilities() const { return outputsFor(Task::Classification); }

    Matrix::ConstColXpr numbers(NumberOutput which = PredictedValue) const
    {
        return outputsFor(Task::Regression).col(which);
    }
    bool hasIntervals() const { return outputsFor(Task::Regression).cols() > UpperEnd; }

private:
    const Matrix& outputsFor(Task wanted) const
    {
        if (m_task != wanted)
            throw std::bad_variant_access();
        return m_outputs;
    }

    Task m_task = Task::Classification;
    Matrix m_outputs;
};

/// Any fitted model, from encoded rows [m, columns] to its answers.
using Predict = std::function<Answers(const Matrix& rows, const StopToken& stop)>;

} // namespace icd
