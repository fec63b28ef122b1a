#include "widgets/panels/points_table.h"

#include "widgets/style/marks.h"

#include <QScopedValueRollback>

namespace icd {
namespace {

enum LeadingColumn : std::uint8_t { NumberColumn, ClassColumn, DistanceColumn, LeadingColumns };

} // namespace

PointsTable::PointsTable(RunController& controller) : m_controller(controller)
{
    m_sorted.setSourceModel(&m_model);
    m_sorted.setSortRole(TextTableModel::sortRole);
    m_sorted.setDynamicSortFilter(false); // One sort after each change is far cheaper than moving rows one by one.
    m_view = tableView(&m_sorted, "Distilled rows",
                       "The points as rows of your table. “nearest real” is the distance to the nearest training row, "
                       "in standard deviations; it is worked out when the run rests.");
    m_view->setSelectionMode(QAbstractItemView::SingleSelection);
    m_view->setSortingEnabled(true);
    m_view->sortByColumn(NumberColumn, Qt::AscendingOrder);
    m_view->setFrameShape(QFrame::NoFrame);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->addWidget(m_view);

    connect(m_view->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (!m_isFollowing && !selected.isEmpty())
                    m_controller.select(m_sorted.mapToSource(selected.first().topLeft()).row());
            });
    connect(&controller, &RunController::detailsChanged, this, &PointsTable::follow);
}

void PointsTable::showEvent(QShowEvent* /*event*/)
{
    m_controller.changeView([](ViewRequest& view) { view.wantsDistances = true; });
    follow();
}

void PointsTable::hideEvent(QHideEvent* /*event*/)
{
    m_controller.changeView([](ViewRequest& view) { view.wantsDistances = false; });
}

void PointsTable::follow()
{
    if (!isVisible() || !m_controller.snapshot())
        return;
    const QScopedValueRollback following(m_isFollowing, true);
    const Frame& frame = m_controller.frame();
    if (m_snapshot != frame.main.snapshot || m_distances != frame.distances || m_explanation != frame.explanation) {
        m_explanation = frame.explanation;
        m_snapshot = frame.main.snapshot;
        m_distances = frame.distances;
        fill();
    }
    const QModelIndex wanted = m_sorted.mapFromSource(m_model.index(m_controller.view().selected, 0));
    if (!wanted.isValid())
        m_view->clearSelection();
    else if (!m_view->selectionModel()->isSelected(wanted))
        m_view->setCurrentIndex(wanted);
}

void PointsTable::fill()
{
    const std::shared_ptr<const Dataset> dataset = m_controller.frame().info->data;
    const Encoding& encoding = dataset->encoding;
    QStringList headings{"point", qs(encoding.columns[encoding.labelColumn]), "nearest real"};
    for (int feature = 0; feature < std::ssize(encoding.features); ++feature)
        headings << qs(encoding.featureName(feature));
    const std::vector<int> leantOn = m_explanation ? largestOf(m_explanation->reliance, 3) : std::vector<int>();

    m_model.setContents(headings, m_snapshot->context.size(),
                        [dataset, leantOn, snapshot = m_snapshot,
                         distances = m_distances](int row, int column) -> TextTableModel::Cell {
                            const int label = snapshot->context.labels.stratum(row);
                            if (column == NumberColumn)
                                return {
                                    qs(fmt::format("{}{}{}", std::ranges::count(leantOn, row) > 0 ? "leant on  " : "",
                                                   snapshot->pinned[row] ? "pinned  " : "", row + 1)),
                                    row};
                            if (column == ClassColumn)
                                return {qs(labelText(dataset->encoding, snapshot->context, row)),
                                        dataset->encoding.isRegression()
                                            ? std::optional<double>(snapshot->context.labels.numbers()[row])
                                            : std::nullopt,
                                        classIcon(label, Look::of(dataset->encoding))};
                            if (column == DistanceColumn)
                                return {distances ? QString::number((*distances)[row], 'f', 3) : "…",
                                        distances ? (*distances)[row] : 0};
                            const FeatureEncoding& feature = dataset->encoding.features[column - LeadingColumns];
                            const float value = snapshot->context.features(row, column - LeadingColumns);
                            return {qs(feature.briefText(value)),
                                    feature.isCategorical() ? std::nullopt : std::optional<double>(value)};
                        });
    if (m_sorted.sortColumn() != NumberColumn || m_sorted.sortOrder() != Qt::AscendingOrder)
        m_sorted.sort(m_sorted.sortColumn(), m_sorted.sortOrder());
}

} // namespace icd
