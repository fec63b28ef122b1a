#pragma once

#include "widgets/window/run_controller.h"

#include <QLabel>

namespace icd {

/// The test scores of the points on show, beside those of equally many random rows.
class MetricsPanel : public QWidget {
public:
    explicit MetricsPanel(RunController& controller);

protected:
    void changeEvent(QEvent* event) override;

private:
    void follow(const Frame& frame);
    void enlargeScores();

    std::array<QLabel*, 7> m_distilled{};
    std::array<QLabel*, 7> m_intervals{};
    std::array<QLabel*, 7> m_random{};
    std::array<QLabel*, 7> m_names{};
    QLabel* m_basis;
};

} // namespace icd
