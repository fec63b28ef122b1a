#include "widgets/panels/row_panel.h"

#include "widgets/style/marks.h"

#include "core/desktop/session/edits.h"
#include "core/findings/finding_table.h"
#include "core/findings/slices.h"
#include <QHeaderView>

namespace icd {
namespace {

enum EffectColumn : std::uint8_t { NameOfColumn, ValueOfColumn, EffectOfColumn };

std::string percentText(float probability)
{
    return decimalText(100 * probability, 1) + "%";
}

/// Empty unless the row got another class than its own while it was held out.
std::string heldOutText(const Frame& frame, int row)
{
    const bool wasMistake =
        frame.findingsAreFresh && frame.weaknesses && std::ranges::count(frame.weaknesses->mistakes, row) > 0;
    return wasMistake ? ". While it was held out, it was a mistake." : "";
}

/// The predicted class's colour for what counts for it, and grey for what counts against.
QColor colourOfEffect(float effect, int predicted)
{
    return withOpacity(effect > 0 ? Look::current().classColour(predicted) : Look::current().faint, 0.5F);
}

} // namespace

RowPanel::RowPanel(RunController& controller)
    : m_controller(controller), m_title(headingLabel({})),
      m_prediction(described(plainLabel(), "Row's prediction", "What the points on show predict for these values.")),
      m_picture(described(new QLabel, "Row's picture", "The row, and the pixels that count for its prediction.")),
      m_baseValue(keyLabel()),
      m_table(
          new TableView(&m_effects, "Effects",
                        "How much each value adds to the predicted number, or in percentage points to the predicted "
                        "class's probability. Click a value to try another.")),
      m_votesKey(keyLabel()),
      m_votesView(new TableView(&m_votes, "Votes",
                                "Under vote, the prediction is exactly the mean of these votes by these weights. For "
                                "classes, that mean is taken in log odds. Click a point to select it.")),
      m_restore(pushButton("Put the values back", "Undo what you have typed."))
{

    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_table->setEditTriggers(QAbstractItemView::AllEditTriggers);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->horizontalHeader()->setMinimumSectionSize(10);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_table->setMinimumHeight(70);
    m_votesView->setSelectionMode(QAbstractItemView::NoSelection);
    m_votesView->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    m_votesView->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    for (QTableView* table : {m_table, m_votesView})
        table->setFrameShape(QFrame::NoFrame);
    m_prediction->setFixedHeight(2 * fontMetrics().lineSpacing()); // Whatever it says, the values stay where they are.
    m_prediction->setAlignment(Qt::AlignTop);
    keepRoomOf(m_restore);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(4);
    for (QLabel* label : {m_title, m_prediction, m_picture, m_votesKey})
        column->addWidget(label);
    column->addWidget(m_votesView, 2);
    column->addWidget(m_baseValue);
    column->addWidget(m_table, 3);
    column->addWidget(m_restore);

    connect(m_votesView, &QTableView::clicked, this,
            [this](const QModelIndex& cell) { m_controller.select(m_leantOn.at(cell.row())); });

    connect(m_restore, &QPushButton::clicked, this, [this] {
        m_table->reset();
        m_controller.changeView([](ViewRequest& view) { view.whatIf.clear(); });
    });
    connect(&controller, &RunController::frameChanged, this, &RowPanel::follow);
}

void RowPanel::follow()
{
    const ViewRequest& view = m_controller.view();
    const Frame& frame = m_controller.frame();

    m_restore->setVisible(!view.whatIf.empty());
    if (view.row < 0) {
        m_explanation.reset();
        return;
    }
    const bool isReady = frame.explanation && frame.explanation->row == view.row;
    for (QWidget* part : findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        part->setEnabled(isReady); // What it holds meanwhile is another row's.
    if (!isReady) {
        m_title->setText(qs(fmt::format("Row {} is being explained…", RealRows(*view.data).number(view.row))));
        m_explanation.reset();
    }
    if (!isReady || frame.explanation == m_explanation)
        return;
    const bool isOtherRow = !m_explanation || m_explanation->row != view.row;
    m_explanation = frame.explanation;
    if (isOtherRow)
        m_table->reset();
    // Not under the hands of someone who is changing a value.
    if (isOtherRow || (view.whatIf.empty() && !m_table->isPersistentEditorOpen(m_table->currentIndex()))) {
        const Eigen::RowVectorXf sizes = m_explanation->effects.cwiseAbs();
        m_features = largestOf({sizes.begin(), sizes.end()}, sizes.size());
    }
    showPrediction(*frame.info->data);
    showPicture();
    showEffects(frame.info->data);
    showVotes(frame.info->data);
}

void RowPanel::showPrediction(const Dataset& data)
{
    const RealRows rows(data);
    const RowExplanation& why = *m_explanation;
    m_title->setText(qs(fmt::format("Row {}: {}", rows.number(why.row), rows.labelPhrase(why.row))));
    const bool isChanged = !m_controller.view().whatIf.empty();
    const auto showBaseValue = [&](const std::string& baseValue) {
        m_baseValue->setText(qs(fmt::format("Its values move that from {}:", baseValue)));
    };
    if (const std::optional<FeatureEncoding>& label = data.encoding.label) {
        m_prediction->setText(qs(
            fmt::format("{}{}{}", isChanged ? "Would be predicted " : "Predicted ", label->briefText(why.explained()),
                        isChanged ? fmt::format(" ({} before)", label->briefText(why.unchanged.numbers()[0]))
                                  : fmt::format(" (90%: {})", intervalText(data.encoding, why.answers)))));
        showBaseValue(label->briefText(why.baseValue));
        return;
    }
    const std::string predicted = classText(data.encoding, why.predicted);
    m_prediction->setText(qs(fmt::format(
        "{}{}, at {}{}", isChanged ? "Would be predicted " : "Predicted ", predicted, percentText(why.explained()),
        isChanged ? fmt::format(" ({} before)", percentText(why.unchanged.probabilities()(0, why.predicted)))
        : why.predicted == rows.label(why.row) ? heldOutText(m_controller.frame(), why.row)
                                               : ": a mistake")));
    showBaseValue(percentText(why.baseValue) + " for " + classText(data.encoding, why.effectsOn));
}

void RowPanel::showPicture()
{
    const int width = m_controller.pictureWidth();
    m_picture->setVisible(width > 0);
    if (width == 0)
        return;
    const Pixels& pixels = m_controller.frame().info->overview->pixels;
    const QImage picture = imageOf(pixels.pictureOf(m_explanation->cells, width));
    QImage effects(picture.size(), QImage::Format_ARGB32);
    effects.fill(Qt::transparent);
    const float largest = std::max(1e-6F, m_explanation->effects.cwiseAbs().maxCoeff());
    for (int pixel = 0; pixel < pixels.count(); ++pixel) {
        const float effect = pixels.featureAt(pixel) < 0 ? 0 : m_explanation->effects[pixels.featureAt(pixel)];
        QColor colour = colourOfEffect(effect, m_explanation->effectsOn);
        colour.setAlphaF(std::fmin(1.0F, std::abs(effect) / largest));
        effects.setPixelColor(pixel % width, pixel / width, colour);
    }
    const int side = 5 * fontMetrics().height();
    const QSize size = picture.size().scaled(side, side, Qt::KeepAspectRatio).expandedTo({1, 1});
    QPixmap both(2 * size.width() + 10, size.height());
    both.fill(Look::current().paper);
    QPainter painter(&both);
    painter.drawImage(QRect({}, size), picture);
    painter.drawImage(QRect({size.width() + 10, 0}, size), effects);
    painter.end();
    m_picture->setPixmap(both);
}

void RowPanel::showEffects(const std::shared_ptr<const Dataset>& data)
{
    const float largest =
        std::max(data->encoding.isRegression() ? 1e-30F : 0.02F, m_explanation->effects.cwiseAbs().maxCoeff());
    const auto cellAt = [this, data, largest, why = m_explanation, features = m_features,
                         changes = m_controller.view().whatIf](int line, int column) -> TextTableModel::Cell {
        const int feature = features[line];
        const FeatureEncoding& encoding = data->encoding.features[feature];
        const float effect = why->effects[feature];
        if (column == NameOfColumn)
            return {qs(data->encoding.featureName(feature))};
        if (column == EffectOfColumn)
            return {.text = data->encoding.isRegression()
                                ? (effect < 0 ? "−" : "+") + qs(amountIn(data->encoding, std::abs(effect)))
                                : signedText(100 * effect, 1) + "%",
                    .sortKey = effect,
                    .bar =
                        TextTableModel::Bar{0.5, 0.5 + effect / largest / 2, colourOfEffect(effect, why->effectsOn)}};
        const bool isChanged = changes.contains(feature);
        QStringList choices;
        for (const std::string& name : encoding.categories)
            choices << qs(name);
        QColor highlight = Look::current().accent;
        highlight.setAlphaF(0.25F);
        return {.text =
                    qs(isChanged ? encoding.briefText(changes.at(feature)) : RealRows(*data).text(why->row, feature)),
                .background = isChanged ? highlight : QColor(),
                .choices = choices,
                .edit = [this, data, feature](const QString& text) { return suppose(data, feature, text); }};
    };
    m_effects.setContents({"column", "value", "effect"}, static_cast<int>(m_features.size()), cellAt);
}

void RowPanel::showVotes(const std::shared_ptr<const Dataset>& data)
{
    const std::shared_ptr<const RowExplanation> why = m_explanation;
    const Labels points = m_controller.frame().main.snapshot->context.labels;
    const bool areVotes = why->votes.size() > 0;
    m_leantOn =
        std::ssize(why->reliance) == points.size() ? largestOf(why->reliance, points.size()) : std::vector<int>();
    m_votesKey->setText(areVotes ? "That is the points' votes, by their weights:" : "It reacts most to these points:");
    const auto cellAt = [=, order = m_leantOn](int line, int column) -> TextTableModel::Cell {
        const int point = order[line];
        const Encoding& encoding = data->encoding;
        if (column == 0)
            return {QString::number(point + 1), {}, classIcon(points.stratum(point), Look::of(encoding))};
        if (column == 1)
            return TextTableModel::cellOf({percentText(why->reliance[point]), why->reliance[point],
                                           why->reliance[point] / why->reliance[order[0]]});
        const float vote = why->votes.outputs()(point, why->effectsOn);
        return TextTableModel::cellOf({outputText(encoding, vote), vote,
                                       encoding.isRegression() ? std::nullopt : std::optional<double>(vote), 0,
                                       why->effectsOn});
    };
    QStringList headings{"point", "weight"};
    if (areVotes)
        headings << (data->encoding.isRegression()
                         ? "its vote"
                         : "vote for " + qs(printable(data->encoding.strata[why->effectsOn], 10)));
    m_votes.setContents(headings, static_cast<int>(m_leantOn.size()), cellAt);
}

bool RowPanel::suppose(const std::shared_ptr<const Dataset>& data, int feature, const QString& text)
{
    const std::map<int, float> cells = data == m_controller.view().data
                                           ? cellsOfText(data->encoding, feature, text.toStdString())
                                           : std::map<int, float>();
    m_controller.changeView([&](ViewRequest& view) {
        for (const auto& [part, value] : cells)
            view.whatIf[part] = value;
    });
    return !cells.empty();
}

} // namespace icd
