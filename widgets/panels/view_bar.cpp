#include "widgets/panels/view_bar.h"

namespace icd {
namespace {

constexpr int baselineNameRole = Qt::UserRole + 1;

} // namespace

ViewBar::ViewBar(RunController& controller)
    : m_controller(controller),
      m_plane(described(
          comboBox(), "Projection",
          "Three ways to see all columns at once, and then the pairs of columns that tell most about the class.")),
      m_x(described(comboBox(), "Horizontal axis", "The column on the horizontal axis.")),
      m_y(described(comboBox(), "Vertical axis",
                    "The column on the vertical axis. The same one twice shows the label against it.")),
      m_baseline(
          described(comboBox(), "Side by side",
                    "Show the same data under another context or learner, or the same points under another model."))
{
    m_plane->setPlaceholderText("Chosen columns");
    m_x->setPlaceholderText("↔ any column");
    m_y->setPlaceholderText("↕ any column");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 4, 6, 4);
    row->addWidget(m_plane, 4);
    row->addWidget(m_x, 3);
    row->addWidget(m_y, 3);
    row->addWidget(m_baseline, 4);
    listBaselines();

    connect(m_plane, &QComboBox::activated, this, [this](int index) { m_controller.setPlane(m_planes[index]); });
    for (QComboBox* axis : {m_x, m_y}) {
        connect(axis, &QComboBox::activated, this, [this](int chosen) {
            const auto columnOf = [&](const QComboBox* box) {
                return box->currentIndex() >= 0 ? box->currentIndex() : (chosen + 1) % box->count();
            };
            m_controller.setPlane(m_overview->planeOf(columnOf(m_x), columnOf(m_y)));
        });
    }
    connect(m_baseline, &QComboBox::activated, this, [this] {
        m_controller.setBaseline(static_cast<Baseline>(m_baseline->currentData().toInt()),
                                 m_baseline->currentData(baselineNameRole).toString().toStdString());
    });
    connect(&controller, &RunController::planeChanged, this, &ViewBar::showPlane);
    connect(&controller, &RunController::runChanged, this, &ViewBar::listBaselines);
    connect(&controller, &RunController::detailsChanged, this, &ViewBar::showBaseline);
}

void ViewBar::listBaselines()
{
    const auto offer = [&](const QString& text, Baseline baseline, const std::string& name) {
        m_baseline->addItem(text, static_cast<int>(baseline));
        m_baseline->setItemData(m_baseline->count() - 1, qs(name), baselineNameRole);
    };
    m_baseline->clear();
    offer("Alone", Baseline::None, {});
    offer("Beside random rows", Baseline::RandomRows, {});
    offer("Beside the starting rows", Baseline::StartingRows, {});
    for (const Learner& learner : learners()) {
        if (learner.kind == Learner::Kind::Baseline || learner.kind == Learner::Kind::Further)
            offer("Beside " + qs(learner.title), Baseline::Learner, learner.name);
    }
    const std::shared_ptr<const RunInfo>& info = m_controller.frame().info;
    for (const CatalogueEntry& entry : catalogue()) {
        if (info && entry.name != info->modelName && !findWeights(entry).empty())
            offer("Beside " + qs(entry.title), Baseline::OtherModel, entry.name);
    }
    showBaseline();
}

void ViewBar::showBaseline()
{
    const ViewRequest& view = m_controller.view();
    const int index = !view.baselineName.empty() ? m_baseline->findData(qs(view.baselineName), baselineNameRole)
                                                 : m_baseline->findData(static_cast<int>(view.baseline));
    if (index < 0)
        m_controller.setBaseline(Baseline::None);
    else if (!m_baseline->view()->isVisible())
        m_baseline->setCurrentIndex(index);
}

void ViewBar::listPlanes()
{
    const Encoding& encoding = m_controller.frame().info->data->encoding;
    const int columns = m_overview->training.columns();
    for (QComboBox* box : {m_plane, m_x, m_y})
        box->clear();
    m_planes = m_overview->projections;
    if (!m_planes.empty())
        m_plane->addItems({"Principal components",
                           encoding.isRegression() ? "Separating high from low" : "Separating the classes",
                           "Neighbour map"});
    for (const ColumnPair& pair : m_overview->tellingPairs) {
        m_planes.push_back(m_overview->planeOf(pair.first, pair.second));
        m_plane->addItem(qs(fmt::format("{} and {}", printable(encoding.featureName(pair.first), 20),
                                        printable(encoding.featureName(pair.second), 20))));
    }
    for (int column = 0; column < columns; ++column) {
        m_x->addItem("↔ " + qs(printable(encoding.featureName(column))));
        m_y->addItem("↕ " + qs(printable(encoding.featureName(column))));
    }
    m_plane->setVisible(columns > 2);
}

void ViewBar::showPlane()
{
    if (std::exchange(m_overview, m_controller.frame().info->overview) != m_controller.frame().info->overview)
        listPlanes();
    const Plane& plane = m_controller.view().plane;
    const auto listed = std::ranges::find(m_planes, plane);
    m_plane->setCurrentIndex(listed == m_planes.end() ? -1 : static_cast<int>(listed - m_planes.begin()));
    m_x->setCurrentIndex(plane.column(0));
    m_y->setCurrentIndex(plane.column(1));
}

} // namespace icd
