#include "widgets/panels/distributions_view.h"

#include "core/desktop/geometry/distribution.h"
#include "widgets/style/marks.h"

#include <QMouseEvent>
#include <QStyledItemDelegate>

namespace icd {
namespace {

/// Where each bar of a histogram is. Those for values beyond either end stand apart.
class BarPlaces {
public:
    BarPlaces(const QStyleOptionViewItem& option, const Bins& bins)
        : m_area(option.rect.adjusted(8, option.fontMetrics.height() + 4, -8, -option.fontMetrics.height() - 4)),
          m_count(bins.count), m_outerWidth(m_area.width() / 24)
    {
    }

    /// As high as `share` of the whole.
    QRectF of(int bin, double share = 1) const
    {
        const double width = inner().width() / m_count;
        const double height = share * m_area.height();
        if (bin == 0 || bin > m_count)
            return {bin == 0 ? m_area.left() : m_area.right() - m_outerWidth, m_area.bottom() - height, m_outerWidth,
                    height};
        return {inner().left() + (bin - 1) * width, m_area.bottom() - height, width, height};
    }

    QRectF inner() const { return m_area.adjusted(2 * m_outerWidth, 0, -2 * m_outerWidth, 0); }

private:
    QRectF m_area;
    int m_count;
    double m_outerWidth;
};

QColor translucent(QColor colour, float opacity)
{
    colour.setAlphaF(opacity);
    return colour;
}

} // namespace

/// Only the histograms that are in view get drawn, or computed.
class DistributionsView::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(DistributionsView& view) : QStyledItemDelegate(&view), m_view(view) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return QSize(14, 8) * option.fontMetrics.height();
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (isOutdated())
            return;
        const int column = index.row();
        const Bins bins = binsOf(column);
        const BarPlaces places(option, bins);
        const QFontMetrics& metrics = option.fontMetrics;
        const QRect cell = option.rect.adjusted(8, 2, -8, -2);
        const Look look = Look::current();
        painter->save();
        drawBars(*painter, places, column, bins);
        painter->setPen(look.ink);
        painter->drawText(cell, Qt::AlignTop | Qt::TextSingleLine,
                          metrics.elidedText(index.data().toString(), Qt::ElideRight, cell.width()));
        painter->setPen(look.faint);
        const QRectF ends(places.inner().left(), cell.top(), places.inner().width(), cell.height());
        const FeatureEncoding& feature = m_view.m_dataset->encoding.features[column];
        for (const auto& [end, side] : {std::pair(bins.low, Qt::AlignLeft), {bins.high, Qt::AlignRight}})
            painter->drawText(ends, Qt::AlignBottom | side,
                              metrics.elidedText(qs(printable(feature.briefText(end))), Qt::ElideRight,
                                                 static_cast<int>(ends.width()) / 2 - 4));
        painter->restore();
    }

    bool editorEvent(QEvent* event, QAbstractItemModel* /*model*/, const QStyleOptionViewItem& option,
                     const QModelIndex& index) override
    {
        if (event->type() != QEvent::MouseButtonRelease || isOutdated())
            return false;
        const Bins bins = binsOf(index.row());
        const BarPlaces places(option, bins);
        const RealRows real(*m_view.m_dataset);
        std::vector<int> rows;
        for (int bin = 0; bin < bins.count + 2 && rows.empty(); ++bin) {
            const bool isClicked = places.of(bin).contains(static_cast<QMouseEvent*>(event)->position());
            for (int row = 0; isClicked && row < real.count(); ++row) {
                if (bins.of(real.cell(row, index.row())) == bin && (onlyClass() < 0 || real.label(row) == onlyClass()))
                    rows.push_back(row);
            }
        }
        m_view.m_controller.selectRows(std::move(rows));
        return true;
    }

private:
    const RunInfo& info() const { return *m_view.m_controller.frame().info; }
    bool isOutdated() const { return info().data != m_view.m_dataset; }
    int onlyClass() const { return m_view.m_class->currentIndex() - 1; }

    Bins binsOf(int column) const
    {
        const FeatureEncoding& feature = info().data->encoding.features[column];
        const auto categories = static_cast<int>(feature.categories.size());
        return feature.isCategorical() ? Bins{feature.encode(-0.5), feature.encode(categories - 0.5), categories}
                                       : binsAround(info().overview->training, column);
    }

    void drawBars(QPainter& painter, const BarPlaces& places, int column, const Bins& bins) const
    {
        const Look look = Look::current();
        const Eigen::ArrayXf real = histogram(info().overview->training, column, bins, onlyClass());
        const Eigen::ArrayXf points = histogram(m_view.m_controller.snapshot()->context, column, bins, onlyClass());
        const Eigen::ArrayXf selected = histogram(m_view.m_selectedRows, column, bins, onlyClass());
        const float tallest = std::max({real.maxCoeff(), points.maxCoeff(), 1e-6F});
        const QPen line(onlyClass() < 0 ? look.ink : Look::of(info().data->encoding).classColour(onlyClass()), 1.6);
        QPolygonF outline{places.inner().bottomLeft()};
        for (int bin = 0; bin < real.size(); ++bin) {
            painter.fillRect(places.of(bin, real[bin] / tallest), translucent(look.faint, 0.4F));
            painter.fillRect(places.of(bin, selected[bin] / std::max(1e-6F, selected.maxCoeff())),
                             translucent(look.accent, 0.5F));
            const QRectF own = places.of(bin, points[bin] / tallest);
            if (bin > 0 && bin <= bins.count) {
                outline << own.topLeft() << own.topRight();
            } else if (real[bin] + points[bin] > 0) {
                painter.setPen(line);
                painter.drawRect(own);
                painter.setPen(look.faint);
                painter.drawText(QRectF(own.bottomLeft(), QSizeF(own.width(), painter.fontMetrics().height() + 4)),
                                 Qt::AlignCenter | Qt::TextDontClip, bin == 0 ? "<" : ">");
            }
        }
        painter.setPen(line);
        painter.drawPolyline(outline << places.inner().bottomRight());
    }

    DistributionsView& m_view;
};

DistributionsView::DistributionsView(RunController& controller)
    : m_controller(controller), m_class(described(comboBox(), "Class",
                                                  "Compare one class, or all of them weighted alike, since the points "
                                                  "need not have the table's class shares.")),
      m_list(described(tileView(), "Distributions",
                       "Grey bars are the real training rows, and the line is the distilled points. Selected rows are "
                       "in colour, on a scale of their own. Values beyond the real range stand apart, at < and >."))
{
    m_list->setModel(&m_columns);
    m_list->setItemDelegate(new Delegate(*this));
    m_class->setMinimumContentsLength(12);
    auto* grid = new QGridLayout(this);
    grid->addWidget(m_class, 0, 0);
    grid->addWidget(plainLabel("Bars: real rows; click one to select them. Line: distilled points.", true), 0, 1);
    grid->addWidget(m_list, 1, 0, 1, 2);
    grid->setColumnStretch(1, 1);
    connect(m_class, &QComboBox::activated, this, &DistributionsView::follow);
    connect(&controller, &RunController::detailsChanged, this, &DistributionsView::follow);
}

void DistributionsView::showEvent(QShowEvent* /*event*/)
{
    follow();
}

void DistributionsView::follow()
{
    const std::shared_ptr<const RunInfo>& info = m_controller.frame().info;
    if (!info || !isVisible())
        return;
    if (std::exchange(m_dataset, info->data) != info->data) {
        m_class->clear();
        m_class->addItem(m_dataset->encoding.isRegression() ? "All labels" : "All classes");
        for (int label = 0; label < m_dataset->training.labels.strataCount(); ++label)
            m_class->addItem(classIcon(label, Look::of(m_dataset->encoding)),
                             qs(printable(m_dataset->encoding.strata[label])));
    }
    const Selection& selection = m_controller.view().selection;
    m_selectedRows = RealRows(*m_dataset).pick(selection ? *selection : std::vector<int>(), 3000);
    m_columns.setContents({"column"}, m_dataset->training.columns(), [dataset = m_dataset](int row, int /*column*/) {
        return TextTableModel::Cell{qs(printable(dataset->encoding.featureName(row)))};
    });
}

} // namespace icd
