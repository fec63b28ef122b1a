#pragma once

#include "widgets/style/controls.h"
#include "widgets/style/text_table_model.h"
#include "widgets/window/run_controller.h"

#include <QListView>

namespace icd {

/// A card for each of the points on show. The worker is asked only about those that are in view.
class PointGallery : public QWidget {
public:
    explicit PointGallery(RunController& controller);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    class Delegate;

    void follow();
    void adoptData();
    void sortCards();
    void askForCards();

    RunController& m_controller;
    std::shared_ptr<const Dataset> m_dataset;
    std::vector<int> m_points; ///< The one on each card.
    int m_selected = -1;       ///< When the cards were last scrolled to it.
    TextTableModel m_model;
    QComboBox* m_order;
    QComboBox* m_class;
    QSpinBox* m_pictureWidth;
    QListView* m_list;
};

} // namespace icd
