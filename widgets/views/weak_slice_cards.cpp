#include "widgets/views/weak_slice_cards.h"

#include "core/findings/weak_slices.h"
#include "widgets/style/controls.h"
#include "widgets/style/theme.h"
#include <QPainter>

namespace icd {

namespace {

constexpr int mostSliceCards = 6;

} // namespace

class WeakSliceCards::Card : public QAbstractButton {
public:
    Card() : m_name(headingLabel({})), m_weakness(plainLabel({}, true))
    {
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(10, 7, 10, 7);
        column->setSpacing(2);
        for (QLabel* label : {m_name, m_weakness}) {
            label->setAttribute(Qt::WA_TransparentForMouseEvents);
            column->addWidget(label);
        }
        column->addStretch();
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        policy.setHeightForWidth(true);
        setSizePolicy(policy);
    }

    void setSlice(const Slice& slice)
    {
        m_name->setText(qs(slice.name));
        m_weakness->setText(qs(slice.weakness));
        setAccessibleDescription(qs(slice.name + ". " + slice.weakness));
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        const Look look = Look::current();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(underMouse() || hasFocus() ? look.accent : look.rule());
        painter.setBrush(look.paper);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    }

private:
    QLabel* m_name;
    QLabel* m_weakness;
};

WeakSliceCards::WeakSliceCards(RunController& controller, QBoxLayout::Direction direction)
    : RunView(controller), m_none(plainLabel({}, true))
{
    auto* cards = new QBoxLayout(direction, this);
    cards->setContentsMargins(0, 0, 0, 0);
    m_none->setAlignment(Qt::AlignTop);
    cards->addWidget(m_none);
    for (int rank = 0; rank < mostSliceCards; ++rank) {
        Card* card =
            m_cards.emplace_back(described(new Card, QString("Weak slice %1").arg(rank + 1), "Select its rows."));
        card->hide();
        cards->addWidget(card);
        connect(card, &QAbstractButton::clicked, this, [&controller, rank] {
            if (const std::shared_ptr<const Weaknesses> found = controller.frame().weaknesses;
                found && rank < std::ssize(*found->slices))
                controller.selectRows((*found->slices)[rank].rows, qs((*found->slices)[rank].name));
        });
    }
}

void WeakSliceCards::follow()
{
    const std::shared_ptr<const Weaknesses> found = frame().findings ? frame().weaknesses : nullptr;
    if (!hasChanged({found}))
        return;
    m_none->setText(found ? qs(noWeakSliceText(*frame().findings)) : "These are looked for when the run rests.");
    m_none->setVisible(!found || found->slices->empty());
    for (std::size_t rank = 0; rank < m_cards.size(); ++rank) {
        const bool isThere = found && rank < found->slices->size();
        if (isThere)
            m_cards[rank]->setSlice((*found->slices)[rank]);
        m_cards[rank]->setVisible(isThere);
    }
}

} // namespace icd
