#pragma once

#include "widgets/style/diagram_widget.h"
#include "widgets/views/run_view.h"
#include <QHBoxLayout>
#include <QLabel>

namespace icd {

/// What was learnt: the verdict, each important column's effect, and the points with their groups.
class FindingsView : public RunView {
public:
    explicit FindingsView(RunController& controller);

protected:
    void follow() override;

private:
    void showVerdict();
    void showEffects();
    void showClasses();

    QLabel* m_headline;
    QLabel* m_verdict;
    QLabel* m_effectsKey;
    QLabel* m_pointsKey;
    QHBoxLayout* m_classes;
    QHBoxLayout* m_strip = nullptr;
    std::vector<DiagramWidget*> m_effects;
};

} // namespace icd
