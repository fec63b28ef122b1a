#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// The selected point: its group, its values beside its nearest real rows, and the loss without it.
class PointPanel : public QWidget {
public:
    explicit PointPanel(RunController& controller);

    /// The values do not fit in a presenter's large text.
    void showValues(bool areShown) { m_table->setVisible(areShown); }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void follow();
    void showPictures(int point, const std::vector<Neighbour>& nearest);
    /// So that all three neighbours are in view.
    void fitColumns();

    RunController& m_controller;
    QLabel* m_title;
    QLabel* m_group;
    QLabel* m_pictures;
    QLabel* m_loss;
    QLabel* m_learnedLabel;
    TextTableModel m_values;
    QTableView* m_table;
    QPushButton* m_rows;
    QPushButton* m_pin;
};

} // namespace icd
