#include "widgets/panels/settings_panel.h"

#include "widgets/dialogs/run_dialog.h"

#include "core/findings/summary_text.h"

namespace icd {

namespace {

constexpr int leastPixelsOfPicture = 64; // Unless the columns look like one.

} // namespace

SettingsPanel::SettingsPanel(RunController& controller) : m_controller(controller), m_summary(plainLabel({}, true))
{
    QFormLayout* form = m_form = new QFormLayout(this);
    form->setContentsMargins(14, 14, 10, 10);
    form->setVerticalSpacing(6);
    form->addRow(headingLabel("Data"));
    form->addRow(m_summary);
    m_label = addField(form, "&Label", comboBox(), "The column to predict.");
    QPushButton* columns = pushButton("&Columns…", "See how the table was read, and change each column's role.");
    form->addRow(columns);

    m_pictureWidth = addField(form, "Pictures", spinBox(0, 0, 0),
                              "Read the numeric columns as the pixels of a picture of this width, line by line.");
    m_pictureWidth->setSpecialValueText("none");
    m_pictureWidth->setSuffix(" wide");

    form->addRow(headingLabel("Run"));
    form->addRow(plainLabel("A change adds a run to the shelf.", true));
    m_model = pushButton("Model", "Choose or download a model.");
    m_model->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form->addRow(m_model);

    m_recipe = addField(form, "Rec&ipe", comboBox(), "The best that we have measured, or the paper's exactly.");
    m_recipe->setMinimumContentsLength(5);
    m_recipe->addItems({qs(recipeName(Recipe::Best)), qs(recipeName(Recipe::Paper))});
    m_points = addField(form, "&Points", spinBox(0, maxContextRows, 0), "Over all classes. 0 lets the run choose.");
    m_points->setSpecialValueText("automatic");
    m_optimiser = new QWidget;
    auto* optimiser = new QFormLayout(m_optimiser);
    optimiser->setContentsMargins(0, 8, 0, 0);
    optimiser->addRow(headingLabel("Optimiser"));
    m_rate = addField(optimiser, "R&ate", comboBox(),
                      "How far a step moves the points, in standard deviations. The paper uses 0.01. A change does not "
                      "restart the run.");
    m_rate->setMinimumContentsLength(5);
    for (const double rate : {0.001, 0.003, 0.01, 0.03, 0.1, 0.3})
        m_rate->addItem(qs(numberText(rate)), rate);
    m_steps = addField(optimiser, "&Steps", spinBox(0, maxSteps, 400),
                       "The most steps to take. Raise it to let a finished run go on.");
    m_steps->setSingleStep(100);
    m_minutes = addField(optimiser, "Mi&nutes", new QDoubleSpinBox,
                         "The most time to spend on steps. Raise it to let a run that it ended go on.");
    m_minutes->setRange(0, maxMinutes);
    m_minutes->setDecimals(1);
    m_minutes->setSpecialValueText("no limit");
    m_minutes->setKeyboardTracking(false);
    m_seed = addField(form, "See&d", spinBox(0, std::numeric_limits<int>::max(), 0),
                      "Decides where the points start, and the batches. The split stays as it is.");
    m_realistic = described(new QCheckBox("Points are groups"), "Points are groups",
                            "Keep every point typical of a group of real rows, so that people can read it. Otherwise "
                            "they roam.");
    form->addRow(m_realistic);
    QPushButton* more = pushButton("More…", "Choose how the rows are split, and where the points start and may go.");
    form->addRow(more);
    connect(more, &QPushButton::clicked, this, &SettingsPanel::showMore);
    for (QWidget* box : std::initializer_list<QWidget*>{m_points, m_steps, m_minutes, m_seed}) {
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        box->setMinimumWidth(70);
    }

    form->addRow(m_optimiser);

    connect(columns, &QPushButton::clicked, this, &SettingsPanel::columnsRequested);
    connect(m_model, &QPushButton::clicked, this, &SettingsPanel::modelsRequested);
    connect(m_label, &QComboBox::activated, this, [this](int column) {
        if (column != m_controller.frame().info->data->table->labelColumn)
            emit labelChosen(m_controller.frame().info->data->table->columns[column].name);
        follow();
    });
    connect(m_points, &QSpinBox::valueChanged, this, [this](int count) {
        const std::optional<int> points =
            count == 0 ? std::nullopt : std::optional(std::max(count, m_points->singleStep()));
        emit restartRequested([points](Opening& opening) { opening.request.points = points; });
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
    connect(m_pictureWidth, &QSpinBox::valueChanged, &controller, &RunController::setPictureWidth);
    connect(m_minutes, &QDoubleSpinBox::editingFinished, m_minutes, &QWidget::clearFocus);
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
    m_summary->setText(qs(sizeOf(*info->data)));
    QStringList names;
    for (const Column& column : table.columns)
        names << qs(printable(column.name));
    m_label->clear();
    m_label->addItems(names);
    m_label->setCurrentIndex(table.labelColumn);
    m_model->setText(menuText(info->modelTitle) + "…");

    const DistillSettings& settings = info->settings;
    const std::array blockers{QSignalBlocker(m_points), QSignalBlocker(m_steps), QSignalBlocker(m_minutes),
                              QSignalBlocker(m_seed), QSignalBlocker(m_pictureWidth)};
    const int pixels = info->overview->pixels.count();
    m_form->setRowVisible(m_pictureWidth, m_controller.pictureWidth() > 0 || pixels >= leastPixelsOfPicture);
    m_pictureWidth->setMaximum(pixels);
    m_pictureWidth->setValue(m_controller.pictureWidth());
    m_recipe->setCurrentText(qs(recipeName(settings.recipe)));
    m_minutes->setValue(settings.minutes);
    m_realistic->setChecked(settings.isGrouped);
    m_points->setSingleStep(info->data->training.leastPoints());
    m_points->setValue(info->request.points.value_or(isDrawable(info->data->training) ? settings.points : 0));
    m_steps->setValue(settings.steps);
    m_seed->setValue(static_cast<int>(settings.seed));
    if (m_rate->findData(settings.rate) < 0)
        m_rate->addItem(qs(numberText(settings.rate)), settings.rate);
    m_rate->setCurrentIndex(m_rate->findData(settings.rate));
}

void SettingsPanel::showOptimiser(bool isShown)
{
    m_optimiser->setVisible(isShown);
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
