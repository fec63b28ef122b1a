#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/window/run_controller.h"

#include <QSortFilterProxyModel>

namespace icd {

/// The distilled rows in the user's units. It sorts by any column, and shares its selection with the stage.
class PointsTable : public QWidget {
public:
    explicit PointsTable(RunController& controller);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void follow();
    void fill();

    RunController& m_controller;
    TextTableModel m_model;
    QSortFilterProxyModel m_sorted;
    QTableView* m_view;
    SnapshotPtr m_snapshot;
    std::shared_ptr<const std::vector<float>> m_distances;
    std::shared_ptr<const RowExplanation> m_explanation;
    bool m_isFollowing = false; ///< So that its own changes of selection are not taken for the user's.
};

} // namespace icd
