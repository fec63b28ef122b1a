#include "widgets/dialogs/paint_dialog.h"

#include "widgets/style/controls.h"
#include "widgets/style/marks.h"

#include <QDialogButtonBox>
#include <QListWidget>
#include <QMessageBox>
#include <QMouseEvent>

namespace icd {
namespace {

constexpr std::size_t maxStrokesUndone = 100;

} // namespace

PaintCanvas::PaintCanvas(Painting painting) : m_painting(std::move(painting))
{
    describeControl(this, "Canvas",
                    "Drag to paint; the right button erases. With the keyboard, the arrows move the brush and the "
                    "space bar uses it.");
    setMinimumSize(560, 520);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
}

void PaintCanvas::setRadius(double radius)
{
    m_radius = radius;
    update();
}

void PaintCanvas::clear()
{
    beginStroke();
    m_painting.clear();
    update();
    emit changed();
}

void PaintCanvas::paintEvent(QPaintEvent* /*event*/)
{
    const Look look = Look::current();
    const auto pixelOf = [&](double x, double y) { return QPointF(x * width(), (1 - y) * height()); };
    QPainter painter(this);
    painter.fillRect(rect(), look.paper);
    MarkPainter marks(painter, Mark::TrainingRow, 3);
    for (const Painting::Dot& dot : m_painting.dots())
        marks.stamp(pixelOf(dot.x, dot.y), dot.label);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(m_tool == eraser ? QPen(look.ink, 1.5, Qt::DashLine) : QPen(look.classColour(m_tool), 1.5));
    painter.drawEllipse(pixelOf(m_cursor.x(), m_cursor.y()), m_radius * width(), m_radius * height());
}

void PaintCanvas::mousePressEvent(QMouseEvent* event)
{
    beginStroke();
    mouseMoveEvent(event);
}

void PaintCanvas::mouseMoveEvent(QMouseEvent* event)
{
    m_cursor = {event->position().x() / width(), 1 - event->position().y() / height()};
    if (event->buttons() != Qt::NoButton)
        apply(event->buttons().testFlag(Qt::RightButton) ? eraser : m_tool);
    update();
}

void PaintCanvas::keyPressEvent(QKeyEvent* event)
{
    static const std::map<int, QPointF> moves{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, 1}}, {Qt::Key_Down, {0, -1}}};
    if (const auto move = moves.find(event->key()); move != moves.end()) {
        const QPointF next = m_cursor + move->second / 40;
        m_cursor = {std::clamp(next.x(), 0.0, 1.0), std::clamp(next.y(), 0.0, 1.0)};
    } else if (event->key() == Qt::Key_Space) {
        beginStroke();
        apply(m_tool);
    } else {
        QWidget::keyPressEvent(event);
    }
    update();
}

void PaintCanvas::beginStroke()
{
    m_future.clear();
    m_past.push_back(m_painting);
    if (m_past.size() > maxStrokesUndone)
        m_past.erase(m_past.begin());
}

void PaintCanvas::apply(int tool)
{
    if (tool == eraser)
        m_painting.erase(m_cursor.x(), m_cursor.y(), m_radius);
    else
        m_painting.spray({m_cursor.x(), m_cursor.y(), tool}, m_radius);
    emit changed();
}

void PaintCanvas::shift(std::vector<Painting>& from, std::vector<Painting>& to)
{
    if (from.empty())
        return;
    to.push_back(std::exchange(m_painting, from.back()));
    from.pop_back();
    update();
    emit changed();
}

PaintDialog::PaintDialog(Painting start, QWidget* parent) : QDialog(parent), m_canvas(new PaintCanvas(std::move(start)))
{
    setWindowTitle("Paint your own data");
    auto* tools = described(new QListWidget, "Brush", "The class to paint, or the eraser.");
    for (int label = 0; label < Painting::maxClasses; ++label)
        tools->addItem(new QListWidgetItem(classIcon(label), qs(printable(painting().classes()[label]))));
    tools->addItem("Eraser");
    tools->setCurrentRow(0);
    tools->setFixedWidth(170);
    auto* size = described(new QSlider(Qt::Horizontal), "Brush size", "How wide the brush and the eraser are.");
    size->setRange(1, 20);
    size->setValue(5);
    QPushButton* undo = pushButton("Undo", "Take back the last stroke (Ctrl+Z).");
    QPushButton* redo = pushButton("Redo", "Bring the stroke back (Ctrl+Shift+Z).");
    QPushButton* clear = pushButton("&Clear", "Start from an empty canvas.");
    QPushButton* use = pushButton("Use this data", "Put the painting on the stage.");
    undo->setShortcut(QKeySequence("Ctrl+Z"));
    redo->setShortcut(QKeySequence("Ctrl+Shift+Z"));
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(use, QDialogButtonBox::AcceptRole);
    buttons->addButton(pushButton("Cancel", "Keep what is open now."), QDialogButtonBox::RejectRole);
    use->setDefault(true);
    QLabel* status = plainLabel({}, true);

    auto* side = new QVBoxLayout;
    for (QWidget* widget :
         std::initializer_list<QWidget*>{headingLabel("Brush"), tools, plainLabel("Size"), size, undo, redo, clear})
        side->addWidget(widget);
    auto* grid = new QGridLayout(this);
    grid->addLayout(side, 0, 0);
    grid->addWidget(m_canvas, 0, 1, 1, 2);
    grid->addWidget(status, 1, 0, 1, 2);
    grid->addWidget(buttons, 1, 2);
    grid->setRowStretch(0, 1);
    grid->setColumnStretch(1, 1);

    const auto showStatus = [this, status, use] {
        const std::string lack = painting().lack();
        status->setText(
            qs(concat(counted(std::ssize(painting().dots()), "row"),
                      painting().dots().size() >= Painting::maxDots ? ", which is the limit. " : ". ", lack)));
        use->setEnabled(lack.empty());
    };
    showStatus();
    connect(m_canvas, &PaintCanvas::changed, this, showStatus);
    connect(m_canvas, &PaintCanvas::changed, this, [this] { m_isChanged = true; });
    connect(tools, &QListWidget::currentRowChanged, this,
            [this](int row) { m_canvas->setTool(row < Painting::maxClasses ? row : PaintCanvas::eraser); });
    connect(size, &QSlider::valueChanged, this, [this](int percent) { m_canvas->setRadius(percent / 100.0); });
    connect(undo, &QPushButton::clicked, m_canvas, &PaintCanvas::undo);
    connect(redo, &QPushButton::clicked, m_canvas, &PaintCanvas::redo);
    connect(clear, &QPushButton::clicked, m_canvas, &PaintCanvas::clear);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &PaintDialog::reject);
}

void PaintDialog::reject()
{
    if (!m_isChanged || painting().dots().empty() ||
        QMessageBox::question(this, "Paint your own data", "Throw this painting away?",
                              QMessageBox::Discard | QMessageBox::Cancel) == QMessageBox::Discard)
        QDialog::reject();
}

} // namespace icd
