#include "widgets/dialogs/sweep_dialog.h"

#include "widgets/style/wording.h"

namespace icd {
namespace {

constexpr double sweepTolerance = 0.005;

} // namespace

SweepDialog::SweepDialog(RunController& controller, QWidget* parent)
    : QDialog(parent), m_controller(controller), m_task(controller.frame().info->data->training.task()),
      m_start(pushButton("Start", "Distil the table at each size, with each seed.")),
      m_plot(described(new ThemedPlot, "Sweep",
                       "The mean validation score at each size. The bars reach from the worst seed to the best.")),
      m_verdict(plainLabel())
{
    setWindowTitle("How few points do I need?");
    resize(880, 500);
    const LabelledRows& training = controller.frame().info->data->training;
    const SweepSettings usual;
    auto* form = new QFormLayout;
    m_most = addField(
        form, "&Most points",
        spinBox(training.leastPoints(), maxContextRows, (training.columns() <= 2 ? 16 : 64) * training.leastPoints()),
        "Sizes double from the fewest possible, up to this.");
    m_seeds =
        addField(form, "S&eeds", spinBox(1, 20, usual.seeds), "How many runs at each size, each with its own split.");
    m_steps = addField(form, "S&teps", spinBox(1, maxSteps, usual.steps), "The most steps for each run.");
    m_score = addField(form, "S&core", training.isRegression() ? comboBox({"R²"}) : comboBox({"AUC", "F1", "accuracy"}),
                       "Which score to plot.");
    QPushButton* close = pushButton("Close", "Stop the sweep, and go back to the run.");
    form->addRow(m_start);
    form->addRow(close);
    m_start->setDefault(true);
    m_verdict->setObjectName("Verdict");
    m_plot->xAxis->setScaleType(QCPAxis::stLogarithmic);
    m_plot->xAxis->setLabel("points");
    m_plot->showLegend(Qt::AlignBottom | Qt::AlignRight);

    auto* grid = new QGridLayout(this);
    grid->addLayout(form, 0, 0, 2, 1);
    grid->addWidget(m_plot, 0, 1);
    grid->addWidget(m_verdict, 1, 1);
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(0, 1);

    connect(m_start, &QPushButton::clicked, this, [this] { m_expected > 0 ? stop() : start(); });
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_score, &QComboBox::activated, this, &SweepDialog::draw);
    connect(m_most, &QSpinBox::valueChanged, this, &SweepDialog::draw);
    connect(this, &QDialog::finished, this, &SweepDialog::stop);
    connect(&controller.session(), &Session::failed, this, [this](const Note& failure) {
        stop();
        m_verdict->setText(windowText(failure));
    });
    draw();
}

void SweepDialog::start()
{
    const SweepSettings settings{doublingSizes(m_most->minimum(), m_most->value()), m_seeds->value(), m_steps->value()};
    m_results.clear();
    m_expected = settings.points.size() * settings.seeds;
    const auto receive = [this, alive = QPointer(this), generation = ++m_generation](const SweepResult& result) {
        if (!alive || generation != m_generation)
            return;
        m_results.push_back(result);
        m_expected = m_results.size() < m_expected ? m_expected : 0;
        draw();
    };
    Session& session = m_controller.session();
    session.start("Sweeping", [&session, settings, receive](Workbench& bench, const StopToken& token,
                                                            const ReportProgress&) {
        bench.pause();
        sweep(
            bench.run(), settings,
            [&](const SweepResult& result) { session.reply(bench, [receive, result] { receive(result); }); }, token);
        return Continuation();
    });
    draw();
}

void SweepDialog::stop()
{
    ++m_generation;
    if (std::exchange(m_expected, 0) > 0)
        m_controller.session().cancelJobs();
    draw();
}

const Metric& SweepDialog::chosenScore() const
{
    return metricsOf(m_task)[m_score->currentIndex()];
}

void SweepDialog::draw()
{
    const Metric& score = chosenScore();
    const std::vector<Spread> distilled = summarise(m_results, &SweepResult::distilled, score);
    m_plot->clearPlottables();
    drawSpreads(distilled, "distilled", Look::current().accent, 0);
    drawSpreads(summarise(m_results, &SweepResult::random, score), "random rows", Look::current().faint, 1);
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const int most = std::max(m_most->value(), distilled.empty() ? 0 : distilled.back().points);
    for (const int points : doublingSizes(m_most->minimum(), most))
        ticker->addTick(points, QString::number(points));
    m_plot->xAxis->setTicker(ticker);
    m_plot->xAxis->setRange(m_most->minimum() / 1.3, 1.3 * most);
    m_plot->yAxis->setRange(0.5, 1);
    m_plot->yAxis->rescale();
    m_plot->yAxis->setRange(m_plot->yAxis->range().lower - 0.02, m_plot->yAxis->range().upper + 0.02);
    m_plot->yAxis->setLabel("validation " + m_score->currentText());
    m_plot->replot();

    m_start->setText(m_expected > 0 ? "Stop" : "Start");
    if (m_expected > 0)
        m_verdict->setText(QString("%1 of %2 runs are done.").arg(m_results.size()).arg(m_expected));
    else if (distilled.empty())
        m_verdict->setText("Start distils the open table at each size. Your run is left as it is.");
    else
        m_verdict->setText(verdict(distilled));
}

QString SweepDialog::verdict(const std::vector<Spread>& validated) const
{
    const int points = fewestPoints(validated, sweepTolerance);
    const std::vector<Spread> tested = summarise(m_results, &SweepResult::tested, chosenScore());
    const auto chosen = std::ranges::find(tested, points, &Spread::points);
    return QString("%1 points come within %2 of the best mean %3 on validation rows. On test rows they score %4.")
        .arg(points)
        .arg(sweepTolerance)
        .arg(m_score->currentText(), scoreText(chosen == tested.end() ? std::nan("") : chosen->mean));
}

void SweepDialog::drawSpreads(const std::vector<Spread>& spreads, const QString& name, const QColor& colour, int shape)
{
    QCPGraph* line = m_plot->addGraph();
    auto* bars = new QCPErrorBars(m_plot->xAxis, m_plot->yAxis); // The plot owns it.
    for (const Spread& spread : spreads) {
        line->addData(spread.points, spread.mean);
        bars->addData(spread.mean - spread.low, spread.high - spread.mean);
    }
    bars->setDataPlottable(line);
    bars->setPen(QPen(colour));
    line->setPen(QPen(colour, 2));
    line->setScatterStyle(plotMark(shape, colour));
    line->setName(name);
    line->addToLegend();
}

} // namespace icd
