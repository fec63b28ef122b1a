#include "widgets/panels/settings_panel.h"

#include "widgets/dialogs/run_dialog.h"

#include <QAction>

namespace icd {

std::span<const LayerSwitch> layerSwitches()
{
    static constexpr std::array<LayerSwitch, 8> switches{{
        {"Predictions", "1", "Shade each place by its prediction, and draw the boundary or the curve.",
         &Layers::shading},
        {"Hard shading", "2", "One flat colour per class, instead of fading where the model is in doubt.",
         &Layers::hardShading},
        {"Training rows", "3", "The small marks, which the points learn from.", &Layers::training},
        {"Test rows", "4", "The marks with black rims, which are only scored.", &Layers::test},
        {"Mistakes", "5", "Cross out the test rows that get the wrong class, or lie outside their intervals.",
         &Layers::mistakes},
        {"Trails", "6", "The way that each point has come from its start.", &Layers::trails},
        {"Gradient arrows", "7", "Where the last batch's gradient pushed each point.", &Layers::gradients},
        {"Plain slice", "8",
         "Hold the columns that the plane hides at their means, instead of taking them from nearby rows.",
         &Layers::slice},
    }};
    return switches;
}

SettingsPanel::SettingsPanel(RunController& controller, const QList<QAction*>& layerActions)
    : m_controller(controller), m_summary(plainLabel({}, true))
{
    auto* form = new QFormLayout(this);
    form->setVerticalSpacing(5);
    form->addRow(headingLabel("Data"));
    form->addRow(m_summary);
    m_label = addField(form, "&Label", comboBox(), "The column to predict.");
    QPushButton* columns = pushButton("&Columns…", "See how the table was read, and change each column's role.");
    form->addRow(columns);

    form->addRow(headingLabel("Model"));
    m_model = pushButton("Model", "Choose or download a model.");
    m_model->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form->addRow(m_model);

    form->addRow(headingLabel("Distillation"));
    m_recipe = addField(form, "Rec&ipe", comboBox(),
                        "The best that we have measured, or the paper's exactly. A change starts the run again.");
    m_recipe->setMinimumContentsLength(5);
    m_recipe->addItems({qs(recipeName(Recipe::Best)), qs(recipeName(Recipe::Paper))});
    m_points =
        addField(form, "&Points", spinBox(2, maxContextRows, 16),
                 "Over all classes. The best recipe gives larger classes more of them. A change starts the run again.");
    m_rate = addField(form, "R&ate", comboBox(),
                      "How far a step moves the points, in standard deviations. The paper uses 0.01. A change does not "
                      "restart the run.");
    m_rate->setMinimumContentsLength(5);
    for (const double rate : {0.001, 0.003, 0.01, 0.03, 0.1, 0.3})
        m_rate->addItem(qs(numberText(rate)), rate);
    m_steps = addField(form, "&Steps", spinBox(0, maxSteps, 400),
                       "The most steps to take. Raise it to let a finished run go on.");
    m_steps->setSingleStep(100);
    m_minutes = addField(form, "Mi&nutes", new QDoubleSpinBox,
                         "The most time to spend on steps. Raise it to let a run that it ended go on.");
    m_minutes->setRange(0, maxMinutes);
    m_minutes->setDecimals(1);
    m_minutes->setSpecialValueText("no limit");
    m_minutes->setKeyboardTracking(false);
    m_seed = addField(form, "See&d", spinBox(0, std::numeric_limits<int>::max(), 0),
                      "Decides the split, the starting rows and the batches. A change starts the run again.");
    m_realistic = described(new QCheckBox("Points are groups"), "Points are groups",
                            "Keep every point typical of a group of real rows, so that people can read it. Otherwise "
                            "they roam. A change starts the run again.");
    form->addRow(m_realistic);
    QPushButton* more = pushButton("More…", "Choose how the rows are split, and where the points start and may go.");
    form->addRow(more);
    connect(more, &QPushButton::clicked, this, &SettingsPanel::showMore);
    for (QWidget* box : std::initializer_list<QWidget*>{m_points, m_steps, m_minutes, m_seed}) {
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        box->setMinimumWidth(70);
    }

    form->addRow(headingLabel("Layers"));
    for (QAction* action : layerActions) {
        auto* box = described(new QCheckBox(action->text()), action->text(),
                              action->statusTip() + " (" + action->shortcut().toString() + ")");
        box->setFocusPolicy(Qt::TabFocus);
        box->setChecked(action->isChecked());
        connect(box, &QCheckBox::toggled, action, &QAction::setChecked);
        connect(action, &QAction::toggled, box, &QCheckBox::setChecked);
        form->addRow(box);
    }

    connect(columns, &QPushButton::clicked, this, &SettingsPanel::columnsRequested);
    connect(m_model, &QPushButton::clicked, this, &SettingsPanel::modelsRequested);
    connect(m_label, &QComboBox::activated, this, [this](int column) {
        if (column != m_controller.frame().info->data->table->labelColumn)
            emit labelChosen(m_controller.frame().info->data->table->columns[column].name);
        follow();
    });
    connect(m_points, &QSpinBox::valueChanged, this, [this](int count) {
        emit restartRequested([count](Opening& opening) { opening.request.points = count; });
    });
    connect(m_seed, &QSpinBox::valueChanged, this,
            [this](int seed) { emit restartRequested([seed](Opening& opening) { opening.request.seed = seed; }); });
    connect(m_recipe, &QComboBox::activated, this, [this] {
        const Recipe recipe = recipeNamed(m_recipe->currentText().toStdString());
        if (m_controller.frame().info && recipe != m_controller.frame().info->settings.recipe)
            emit restartRequested([recipe](Opening& opening) { // Each recipe has its own rate and limits.
                opening.request.recipe = recipe;
                opening.request.resetLimits();
            });
        follow();
    });
    connect(m_realistic, &QCheckBox::clicked, this, [this](bool realistic) {
        emit restartRequested([realistic](Opening& opening) {
            opening.request.realistic = realistic;
            opening.request.free = !realistic;
        });
        follow();
    });
    connect(m_minutes, &QDoubleSpinBox::valueChanged, this, &SettingsPanel::adjust);
    connect(m_rate, &QComboBox::activated, this, &SettingsPanel::adjust);
    connect(m_steps, &QSpinBox::valueChanged, this, &SettingsPanel::adjust);
    connect(&controller, &RunController::runChanged, this, &SettingsPanel::follow);
}

void SettingsPanel::follow()
{
    const std::shared_ptr<const RunInfo>& info = m_controller.frame().info;
    if (!info)
        return;
    const Table& table = *info->data->table;
    const int classes = info->data->training.leastPoints();
    m_summary->setText(
        qs(fmt::format("{}, {}, {}", counted(table.rows, "row"), counted(info->data->training.columns(), "feature"),
                       table.isRegression() ? "regression" : counted(classes, "class"))));
    QStringList names;
    for (const Column& column : table.columns)
        names << qs(printable(column.name));
    m_label->clear();
    m_label->addItems(names);
    m_label->setCurrentIndex(table.labelColumn);
    m_model->setText(menuText(info->modelTitle) + "…");

    const DistillSettings& settings = info->settings;
    const std::array blockers{QSignalBlocker(m_points), QSignalBlocker(m_steps), QSignalBlocker(m_minutes),
                              QSignalBlocker(m_seed)};
    m_recipe->setCurrentText(qs(recipeName(settings.recipe)));
    m_minutes->setValue(settings.minutes);
    m_realistic->setChecked(settings.isGrouped);
    m_points->setMinimum(classes);
    m_points->setSingleStep(classes);
    m_points->setValue(settings.points);
    m_steps->setValue(settings.steps);
    m_seed->setValue(static_cast<int>(settings.seed));
    if (m_rate->findData(settings.rate) < 0)
        m_rate->addItem(qs(numberText(settings.rate)), settings.rate);
    m_rate->setCurrentIndex(m_rate->findData(settings.rate));
}

void SettingsPanel::showMore()
{
    if (!m_controller.frame().info)
        return;
    present(new RunDialog(*m_controller.frame().info, window()),
            [this](const RunDialog& dialog) { emit restartRequested(dialog.change()); });
}

void SettingsPanel::adjust()
{
    const Adjustment wish{m_rate->currentData().toDouble(), m_steps->value(), m_minutes->value()};
    m_controller.session().send([wish](Workbench& bench) { bench.adjust(wish); });
}

} // namespace icd
