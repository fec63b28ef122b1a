#include "widgets/dialogs/gallery_dialog.h"

#include "core/desktop/session/analysis.h"
#include "widgets/stage/stage_painter.h"
#include "widgets/style/controls.h"

#include <QDialogButtonBox>

namespace icd {
namespace {

constexpr QSize thumbnailSize(136, 112);
constexpr std::array gallerySizes{100, 200, 500, 1000, 2000, 5000, 10'000, 100'000, 1'000'000};
constexpr int noiseStepsPerUnit = 10;

struct Thumbnail {
    Matrix positions;
    std::vector<int> labels;
    Region region;
    int bands = 0;
};

Thumbnail thumbnailOf(std::string_view name, ExampleSettings settings)
{
    settings.rows = std::min(settings.rows, 1000);
    const ModelInfo anyModel{{}, mostFeatures, mostFeatures, 0, {}};
    const Overview overview =
        makeOverview(makeDataset(std::make_shared<const Table>(makeExample(name, settings)), 0, anyModel));
    const Plane& plane = overview.firstPlane;
    return {overview.trainingOn(plane), overview.training.labels.strata(), fittedRegion(overview, plane),
            overview.training.isRegression() ? overview.training.labels.strataCount() : 0};
}

QIcon iconOf(const Thumbnail& thumbnail, double pixelRatio)
{
    QImage image(thumbnailSize * pixelRatio, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    image.fill(Look::current().paper);
    QPainter painter(&image);
    MarkPainter marks(painter, Mark::TrainingRow, 1.8, Look::current(thumbnail.bands));
    const QTransform toPixels = StagePainter::toPixels(thumbnail.region, QRectF({}, thumbnailSize));
    for (Eigen::Index row = 0; row < thumbnail.positions.rows(); ++row)
        marks.stamp(toPixels.map(QPointF(thumbnail.positions(row, 0), thumbnail.positions(row, 1))),
                    thumbnail.labels[row]);
    painter.end();
    QIcon icon(QPixmap::fromImage(image));
    icon.addPixmap(QPixmap::fromImage(image), QIcon::Selected);
    return icon;
}

} // namespace

GalleryDialog::GalleryDialog(QWidget* parent)
    : QDialog(parent), m_list(described(new QListWidget, "Examples", "Choose a table to distil.")),
      m_noise(new QSlider(Qt::Horizontal)), m_size(new QSlider(Qt::Horizontal)), m_noiseText(plainLabel({}, true)),
      m_sizeText(plainLabel({}, true))
{
    setWindowTitle("Examples");
    const QSize cell = thumbnailSize + QSize(16, fontMetrics().height() + 16);
    m_list->setViewMode(QListView::IconMode);
    m_list->setMovement(QListView::Static);
    m_list->setResizeMode(QListView::Adjust);
    m_list->setIconSize(thumbnailSize);
    m_list->setGridSize(cell);
    m_list->setMinimumSize(5 * cell.width() + 24, 3 * cell.height() + 10);
    for (const Example& example : examples()) {
        auto* item = new QListWidgetItem(qs(example.title), m_list);
        item->setToolTip(qs(example.summary));
        item->setSizeHint(cell - QSize(6, 6));
    }
    QLabel* summary = plainLabel();
    connect(m_list, &QListWidget::currentRowChanged, summary,
            [summary](int row) { summary->setText(qs(examples()[std::max(0, row)].summary)); });
    m_list->setCurrentRow(0);
    m_noise->setRange(0, 3 * noiseStepsPerUnit);
    m_noise->setValue(noiseStepsPerUnit);
    m_size->setRange(0, gallerySizes.size() - 1);
    m_size->setPageStep(1);
    m_size->setValue(static_cast<int>(std::ranges::find(gallerySizes, ExampleSettings().rows) - gallerySizes.begin()));

    auto* buttons = new QDialogButtonBox;
    QPushButton* open = pushButton("Open", "Put this example on the stage.");
    buttons->addButton(open, QDialogButtonBox::AcceptRole);
    buttons->addButton(pushButton("Cancel", "Keep what is open now."), QDialogButtonBox::RejectRole);
    open->setDefault(true);
    auto* grid = new QGridLayout(this);
    grid->addWidget(m_list, 0, 0, 1, 3);
    grid->addWidget(summary, 1, 0, 1, 3);
    const auto addSlider = [&](int row, const QString& name, QSlider* slider, QLabel* text, const QString& tip) {
        auto* label = new QLabel(name);
        label->setBuddy(described(slider, name, tip));
        text->setMinimumWidth(fontMetrics().horizontalAdvance("8,888,888 rows "));
        grid->addWidget(label, row, 0);
        grid->addWidget(slider, row, 1);
        grid->addWidget(text, row, 2);
        connect(slider, &QSlider::valueChanged, this, &GalleryDialog::drawThumbnails);
    };
    addSlider(2, "&Noise", m_noise, m_noiseText, "How far rows stray from the shape.");
    addSlider(3, "&Size", m_size, m_sizeText, "How many rows the table has.");
    grid->addWidget(buttons, 4, 0, 1, 3);
    grid->setColumnStretch(1, 1);

    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_list, &QListWidget::itemDoubleClicked, this, &QDialog::accept);
    drawThumbnails();
}

std::string_view GalleryDialog::example() const
{
    return examples()[std::max(0, m_list->currentRow())].name;
}

ExampleSettings GalleryDialog::settings() const
{
    return {gallerySizes.at(m_size->value()), static_cast<double>(m_noise->value()) / noiseStepsPerUnit};
}

void GalleryDialog::drawThumbnails()
{
    m_noiseText->setText(QString::number(settings().noise, 'f', 1) + " ×");
    m_sizeText->setText(QLocale(QLocale::English).toString(settings().rows) + " rows");
    m_drawing.start([this, wanted = settings()](const StopToken& stop, const ReportProgress&) {
        std::vector<Thumbnail> thumbnails;
        for (const Example& example : examples()) {
            stop.check();
            thumbnails.push_back(thumbnailOf(example.name, wanted));
        }
        return [this, thumbnails] {
            for (int row = 0; row < m_list->count(); ++row)
                m_list->item(row)->setIcon(iconOf(thumbnails[row], devicePixelRatioF()));
        };
    });
}

} // namespace icd
