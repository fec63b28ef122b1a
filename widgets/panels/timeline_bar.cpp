#include "widgets/panels/timeline_bar.h"

#include "widgets/style/marks.h"

#include <QAction>
#include <QMouseEvent>

namespace icd {
namespace {

constexpr int scrubberInset = 10;
constexpr double usualStepsPerSecond = 60;

QString statusOf(const Frame& frame)
{
    const Snapshot& shown = *frame.main.snapshot;
    std::string text = frame.isEndKnown ? fmt::format("step {} of {}", shown.step, frame.finalStep)
                                        : fmt::format("step {}", shown.step);
    if (shown.edited)
        text += " · edited";
    else if (frame.playing && shown.step == frame.history->last()->step && frame.secondsLeft >= 0)
        text += fmt::format("{}{} left", frame.phase == Phase::Annealing ? " · settling, " : " · ",
                            durationText(frame.secondsLeft));
    else if (!frame.playing && shown.step == frame.bestStep && shown.step > 0)
        text += " · the best";
    return qs(text);
}

TimelineState stateOf(const Frame& frame)
{
    const int shown = frame.main.snapshot->step;
    const int computed = frame.history->last()->step;
    return {.shown = shown,
            .computed = computed,
            .last = frame.finalStep,
            .best = frame.bestStep,
            .stride = frame.history->snapshotStride(),
            .status = statusOf(frame),
            .isPlaying = frame.playing,
            .canResume = !frame.playing && (shown < computed || frame.phase == Phase::Finished)};
}

} // namespace

Scrubber::Scrubber() : QSlider(Qt::Horizontal)
{
    setMinimumSize(120, 30);
    setPageStep(20);
    setFocusPolicy(Qt::TabFocus);
}

void Scrubber::setMarks(int computed, int best)
{
    if (std::pair(std::exchange(m_computed, computed), std::exchange(m_best, best)) != std::pair(computed, best))
        update();
}

void Scrubber::paintEvent(QPaintEvent* /*event*/)
{
    const Look look = Look::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double y = height() / 2.0 + 3;
    const auto track = [&](int step, QColor colour, float opacity) {
        colour.setAlphaF(opacity);
        painter.setPen(QPen(colour, 5, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(QPointF(xOf(0), y), QPointF(xOf(step), y));
    };
    track(maximum(), look.faint, 0.25F);
    track(m_computed, look.accent, 0.35F);
    track(sliderPosition(), look.accent, 1);
    if (m_best > 0)
        painter.fillPath(QTransform(4.2, 0, 0, 4.2, xOf(m_best), y - 12).map(Look::classShape(6)),
                         look.ink); // The star.
    painter.setPen(QPen(hasFocus() ? look.ink : look.paper, 2));
    painter.setBrush(look.accent);
    painter.drawEllipse(QPointF(xOf(sliderPosition()), y), 7, 7);
}

void Scrubber::mousePressEvent(QMouseEvent* event)
{
    setSliderDown(true);
    mouseMoveEvent(event);
}

void Scrubber::mouseMoveEvent(QMouseEvent* event)
{
    const double share = (event->position().x() - scrubberInset) / (width() - 2 * scrubberInset);
    if (isSliderDown())
        setSliderPosition(std::min(m_computed, qRound(share * maximum())));
}

void Scrubber::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    setSliderDown(false);
}

double Scrubber::xOf(int step) const
{
    return scrubberInset + (width() - 2.0 * scrubberInset) * step / std::max(1, maximum());
}

TimelineBar::TimelineBar(const PlayerActions& actions, const std::function<void(int)>& seek,
                         const std::function<void(double)>& setSpeed)
    : m_scrubber(described(new Scrubber, "Timeline",
                           "Drag to any step that has been computed. A star marks the best one on validation rows.")),
      m_status(described(plainLabel(), "Status", "The moment on show.")),
      m_speed(described(comboBox(), "Speed", "How fast it plays. Heavy work goes as fast as it can."))
{
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 4, 8, 6);
    for (QAction* action : {actions.toStart, actions.stepBack, actions.play, actions.stepForward}) {
        auto* button =
            described(new QToolButton, action->text(),
                      action->statusTip() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
        button->setAutoRaise(action != actions.play);
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QToolButton::clicked, action, &QAction::trigger);
        m_buttons.push_back(button);
        row->addWidget(button);
    }
    for (const auto& [name, speed] : {std::pair("¼ ×", 0.25), {"½ ×", 0.5}, {"1 ×", 1.0}, {"2 ×", 2.0}, {"Full", 1e5}})
        m_speed->addItem(name, speed);
    m_speed->setCurrentIndex(2);
    m_speed->setMinimumContentsLength(4);
    m_status->setWordWrap(false);
    const auto addButton = [&](const QString& text, QAction* action) {
        QPushButton* button = pushButton(text, action->statusTip());
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        row->addWidget(button);
        return button;
    };
    row->addWidget(m_scrubber, 1);
    row->addWidget(m_status);
    if (actions.resumeHere != nullptr)
        m_resume = addButton("Resume from here", actions.resumeHere);
    if (m_resume != nullptr)
        keepRoomOf(m_resume);
    row->addWidget(m_speed);
    addButton("Reset", actions.reset);
    follow({});
    updateIcons();

    connect(m_scrubber, &QSlider::valueChanged, this, seek);
    connect(m_speed, &QComboBox::currentIndexChanged, this,
            [this, setSpeed] { setSpeed(m_speed->currentData().toDouble()); });
}

TimelineBar::TimelineBar(RunController& controller, const PlayerActions& actions)
    : TimelineBar(
          actions, [&controller](int step) { controller.seek(step); },
          [&controller](double speed) {
              controller.session().sendLatest(
                  "speed", [speed](Workbench& bench) { bench.setSpeed(speed * usualStepsPerSecond); });
          })
{
    describeControl(m_status, "Status",
                    "A run that stops when it no longer improves has no known end. It ends by settling: its rate "
                    "falls, and its cells are rounded.");
    connect(&controller, &RunController::frameChanged, this, [this, &controller] {
        if (controller.frame().info)
            follow(stateOf(controller.frame()));
    });
}

void TimelineBar::changeSpeed(int offset)
{
    m_speed->setCurrentIndex(std::clamp(m_speed->currentIndex() + offset, 0, m_speed->count() - 1));
}

void TimelineBar::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        updateIcons();
}

void TimelineBar::follow(const TimelineState& state)
{
    const QSignalBlocker blocker(m_scrubber);
    m_scrubber->setRange(0, std::max(1, state.last));
    m_scrubber->setSingleStep(state.stride);
    m_scrubber->setMarks(state.computed, state.best);
    if (!m_scrubber->isSliderDown())
        m_scrubber->setValue(state.shown);
    m_status->setText(state.status);
    if (m_resume != nullptr) {
        m_resume->setVisible(state.canResume);
    } else { // Nothing can lengthen a timeline of one moment.
        m_scrubber->setEnabled(state.last > 0);
        for (QToolButton* button : m_buttons)
            button->setEnabled(state.last > 0);
    }
    if (std::exchange(m_showsPause, state.isPlaying) != state.isPlaying)
        updateIcons();
}

void TimelineBar::updateIcons()
{
    const Look look = Look::current();
    const std::array glyphs{Glyph::ToStart, Glyph::StepBack, m_showsPause ? Glyph::Pause : Glyph::Play,
                            Glyph::StepForward};
    for (std::size_t index = 0; index < m_buttons.size(); ++index) {
        const bool isPlay = index == 2;
        m_buttons[index]->setIcon(glyphIcon(glyphs.at(index), isPlay ? look.accent : look.ink));
        m_buttons[index]->setIconSize(QSize(1, 1) * fontMetrics().height() * (isPlay ? 2.2 : 1.2));
    }
    m_status->setFixedWidth(fontMetrics().horizontalAdvance("step 888 of 888 · settling, 88 min left"));
}

} // namespace icd
