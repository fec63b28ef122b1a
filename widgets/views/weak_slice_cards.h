#pragma once

#include "widgets/views/run_view.h"
#include <QBoxLayout>
#include <QLabel>

namespace icd {

/// A card for each of the slices in which the export does worst. A click selects its rows.
class WeakSliceCards : public RunView {
public:
    WeakSliceCards(RunController& controller, QBoxLayout::Direction direction);

protected:
    void follow() override;

private:
    class Card;

    QLabel* m_none;
    std::vector<Card*> m_cards;
};

} // namespace icd
