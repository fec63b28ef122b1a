#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/window/run_controller.h"

#include <QListView>

namespace icd {

/// For each column, a histogram of the real rows with that of the distilled points over it.
class DistributionsView : public QWidget {
public:
    explicit DistributionsView(RunController& controller);

protected:
    void showEvent(QShowEvent* event) override;

private:
    class Delegate;

    void follow();

    RunController& m_controller;
    std::shared_ptr<const Dataset> m_dataset;
    LabelledRows m_selectedRows; ///< A sample of them.
    TextTableModel m_columns;
    QComboBox* m_class;
    QListView* m_list;
};

} // namespace icd
