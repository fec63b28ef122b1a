#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/views/run_view.h"
#include <QSortFilterProxyModel>

namespace icd {

/// The points as a heat map in the user's units, with their groups. Its cells can be typed into, and it shares its
/// selection with the stage.
class PointsTable : public RunView {
public:
    PointsTable(RunController& controller, const QString& name);

protected:
    void follow() override;

private:
    void fill();

    TextTableModel m_model;
    QSortFilterProxyModel m_sorted;
    TableView* m_view;
    bool m_hasGroups = false;
    int m_pictureWidth = 0;
    bool m_isFollowing = false; ///< So that its own changes of selection are not taken for the user's.
};

/// For a point's label, if `feature` is -1. It lets the user type another value, or choose one.
void makeEditable(TextTableModel::Cell& cell, RunController& controller, int point, int feature);

} // namespace icd
