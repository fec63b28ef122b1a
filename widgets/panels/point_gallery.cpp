#include "widgets/panels/point_gallery.h"

#include "widgets/panels/point_card.h"
#include "widgets/style/marks.h"

#include <QScrollBar>
#include <QStyledItemDelegate>

namespace icd {
namespace {

enum CardOrder : std::uint8_t { MostRowsFirst, MostNeededFirst, SelectionFirst, ByNumber };

double sortKeyOf(const Frame& frame, int point, int order)
{
    if (!frame.cards || point >= std::ssize(*frame.cards) || order == ByNumber)
        return 0;
    const PointCard& card = (*frame.cards)[point];
    if (order == MostRowsFirst)
        return card.summary.rows;
    if (order == MostNeededFirst)
        return card.need.value_or(-std::numeric_limits<double>::infinity());
    const bool isLeantOn = frame.explanation && point < std::ssize(frame.explanation->reliance);
    return (card.summary.askedRows > 1 ? card.summary.askedRows : 0) +
           (isLeantOn ? frame.explanation->reliance[point] : 0);
}

} // namespace

class PointGallery::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(PointGallery& gallery) : QStyledItemDelegate(&gallery), m_gallery(gallery) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        const QSize least = CardPainter::leastSize(option.fontMetrics, m_gallery.m_pictureWidth->value());
        const int room = m_gallery.m_list->width() - m_gallery.m_list->verticalScrollBar()->sizeHint().width() - 4;
        return {room / std::max(1, room / least.width()), least.height()};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const RunController& controller = m_gallery.m_controller;
        const LabelledRows& points = controller.snapshot()->context;
        const int point = m_gallery.m_points.at(index.row());
        if (point < points.size() && controller.frame().info->data == m_gallery.m_dataset)
            CardPainter(*painter, controller.frame(), points, m_gallery.m_pictureWidth->value())
                .draw(option.rect, point, point == controller.view().selected);
    }

private:
    const PointGallery& m_gallery;
};

PointGallery::PointGallery(RunController& controller)
    : m_controller(controller),
      m_order(described(comboBox({"Most rows first", "Most needed first", "Selection first", "By number"}), "Order",
                        "Cards are sorted whenever the run rests.")),
      m_class(described(comboBox(), "Cards of class", "Show one class alone, here and on the stage.")),
      m_pictureWidth(described(spinBox(0, 0, 0), "Picture width",
                               "Read the numeric columns as the pixels of a picture of this width, line by line.")),
      m_list(described(tileView(), "Point cards",
                       "A point stands for the rows that are most like it. Its card has their real outcome, and the "
                       "columns that matter most, beside the whole table and its nearest real rows."))
{
    m_list->setModel(&m_model);
    m_list->setItemDelegate(new Delegate(*this));
    m_pictureWidth->setSpecialValueText("No pictures");
    m_pictureWidth->setSuffix(" pixels wide");
    auto* grid = new QGridLayout(this);
    grid->addWidget(m_order, 0, 0);
    grid->addWidget(m_class, 0, 1);
    grid->addWidget(m_pictureWidth, 0, 2);
    grid->addWidget(m_list, 1, 0, 1, 3);

    connect(m_order, &QComboBox::activated, this, [this] {
        sortCards();
        m_list->scrollToTop();
        follow();
    });
    connect(m_class, &QComboBox::activated, this, [this](int index) { m_controller.isolate(index - 1); });
    connect(m_pictureWidth, &QSpinBox::valueChanged, this, [this](int width) {
        m_controller.setPictureWidth(width);
        m_list->reset();
    });
    const auto choose = [this](const QModelIndex& index) {
        if (index.isValid())
            m_controller.select(m_selected = m_points.at(index.row()));
    };
    connect(m_list, &QListView::clicked, this, choose);
    connect(m_list, &QListView::activated, this, choose);
    connect(m_list->verticalScrollBar(), &QScrollBar::valueChanged, this, &PointGallery::askForCards);
    connect(&controller, &RunController::detailsChanged, this, &PointGallery::follow);
}

void PointGallery::showEvent(QShowEvent* /*event*/)
{
    follow();
}

void PointGallery::hideEvent(QHideEvent* /*event*/)
{
    m_controller.changeView([](ViewRequest& view) { view.cardsInView.clear(); });
}

void PointGallery::resizeEvent(QResizeEvent* /*event*/)
{
    m_list->reset(); // The cards share the width.
    follow();
}

void PointGallery::follow()
{
    const Frame& frame = m_controller.frame();
    if (!frame.info || !isVisible())
        return;
    if (std::exchange(m_dataset, frame.info->data) != frame.info->data)
        adoptData();
    m_class->setCurrentIndex(m_controller.onlyClass() + 1);
    const SnapshotPtr snapshot = m_controller.snapshot();
    std::vector<int> shown = indices(snapshot->context.size());
    std::erase_if(shown, [&](int point) {
        return m_controller.onlyClass() >= 0 && snapshot->context.labels.stratum(point) != m_controller.onlyClass();
    });
    std::vector<int> before = m_points;
    std::ranges::sort(before);
    // Cards keep their places while the points learn.
    if (shown != before || !frame.playing) {
        m_points = std::move(shown);
        sortCards();
    }
    m_model.setContents({"point"}, static_cast<int>(m_points.size()),
                        [frame, snapshot, points = m_points](int row, int /*column*/) {
                            return TextTableModel::Cell{cardText(frame, snapshot->context, points[row])};
                        });
    const int selected = m_controller.view().selected;
    if (const auto card = std::ranges::find(m_points, selected);
        std::exchange(m_selected, selected) != selected && card != m_points.end())
        m_list->scrollTo(m_model.index(static_cast<int>(card - m_points.begin()), 0));
    askForCards();
}

void PointGallery::adoptData()
{
    m_class->clear();
    m_class->addItem(m_dataset->encoding.isRegression() ? "All labels" : "All classes");
    for (int label = 0; label < m_dataset->training.labels.strataCount(); ++label)
        m_class->addItem(classIcon(label, Look::of(m_dataset->encoding)),
                         qs(printable(m_dataset->encoding.strata[label])));
    const QSignalBlocker blocker(m_pictureWidth);
    const int pixels = m_controller.frame().info->overview->pixels.count();
    m_pictureWidth->setMaximum(pixels);
    m_pictureWidth->setValue(m_controller.pictureWidth());
    m_pictureWidth->setEnabled(pixels >= 4);
    m_list->reset();
}

void PointGallery::sortCards()
{
    std::ranges::sort(m_points, {}, [&](int point) {
        return std::pair(-sortKeyOf(m_controller.frame(), point, m_order->currentIndex()), point);
    });
}

void PointGallery::askForCards()
{
    std::vector<int> inView;
    for (int card = 0; card < m_model.rowCount() && isVisible(); ++card) {
        if (m_list->visualRect(m_model.index(card, 0)).intersects(m_list->viewport()->rect()))
            inView.push_back(m_points.at(card));
    }
    m_controller.changeView([&](ViewRequest& view) {
        view.cardsInView = inView;
        view.wantsEveryNeed = m_order->currentIndex() == MostNeededFirst;
    });
}

} // namespace icd
