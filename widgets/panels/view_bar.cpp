#include "widgets/panels/view_bar.h"

#include "widgets/style/controls.h"
#include "widgets/style/icons.h"
#include <QHBoxLayout>
#include <QLineEdit>
#include <QToolButton>

namespace icd {

ViewBar::ViewBar(RunController& controller, QMenu* layers)
    : m_controller(controller),
      m_plane(described(
          comboBox(), "Projection",
          "Three ways to see all columns at once, and then the pairs of columns that tell most about the class.")),
      m_x(searchableBox("Horizontal axis", "The column across. Type to search.")),
      m_y(searchableBox("Vertical axis", "The column upwards. The same one twice shows the label against it.")),
      m_colour(searchableBox("Colour by", "Colour the real rows by any column, even one that is ignored."))
{
    m_plane->setPlaceholderText("Chosen columns");
    auto* button = described(new QToolButton, "Layers", "Choose what the stage draws, and what stands beside it.");
    button->setIcon(iconOf(Symbol::Layers));
    button->setText("Layers");
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setMenu(layers);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setAutoRaise(true);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(18, 8, 10, 2);
    row->addWidget(m_plane, 4);
    for (const auto& [name, box] : {std::pair("across", m_x), {"up", m_y}, {"colour", m_colour}}) {
        row->addSpacing(4);
        row->addWidget(plainLabel(name, true));
        row->addWidget(box, 3);
        box->lineEdit()->setPlaceholderText("any column");
    }
    row->addWidget(button);

    connect(m_plane, &QComboBox::activated, this, [this](int index) { m_controller.setPlane(m_planes[index]); });
    for (QComboBox* axis : {m_x, m_y}) {
        connect(axis, &QComboBox::activated, this, [this](int chosen) {
            const auto columnOf = [&](const QComboBox* box) {
                return box->currentIndex() >= 0 ? box->currentIndex() : (chosen + 1) % box->count();
            };
            m_controller.setPlane(m_overview->planeOf(columnOf(m_x), columnOf(m_y)));
        });
    }
    connect(m_colour, &QComboBox::activated, this, [this](int entry) {
        m_controller.changeView([&](ViewRequest& view) { view.colouredColumn = entry - 1; });
    });
    connect(&controller, &RunController::planeChanged, this, &ViewBar::showPlane);
}

void ViewBar::listPlanes()
{
    const Encoding& encoding = m_controller.frame().info->data->encoding;
    const int columns = m_overview->training.columns();
    for (QComboBox* box : {m_plane, m_x, m_y, m_colour})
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
        m_x->addItem(qs(printable(encoding.featureName(column))));
        m_y->addItem(qs(printable(encoding.featureName(column))));
    }
    m_colour->addItem("the label");
    for (const std::string& name : encoding.columns)
        m_colour->addItem(qs(printable(name)));
    m_colour->setCurrentIndex(m_controller.view().colouredColumn + 1);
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
