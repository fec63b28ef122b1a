#include "widgets/window/document.h"

#include "core/pipeline/saving/run_file.h"
#include "widgets/dialogs/benchmark_dialog.h"
#include "widgets/dialogs/gallery_dialog.h"
#include "widgets/dialogs/import_dialog.h"
#include "widgets/dialogs/paint_dialog.h"
#include "widgets/figures/figure.h"
#include "widgets/style/save_dialogs.h"

#include "core/desktop/lessons/lesson.h"
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>

namespace icd {
namespace {

constexpr const char* modelKey = "model";
constexpr const char* recentKey = "recentFiles";

void rememberFile(const QString& path)
{
    QStringList recent = Document::recentFiles();
    recent.prepend(QFileInfo(path).absoluteFilePath());
    recent.removeDuplicates();
    QSettings().setValue(recentKey, recent.mid(0, 10));
}

QMessageBox* question(QWidget& window, const QString& text, QMessageBox::StandardButtons buttons)
{
    auto* box = new QMessageBox(QMessageBox::Question, "ICD Explorer", text, buttons, &window);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
    return box;
}

} // namespace

Document::Document(RunController& controller, QWidget& window) : m_controller(controller), m_window(window) {}

std::string Document::model() const
{
    if (m_model)
        return *m_model;
    const std::string remembered = QSettings().value(modelKey).toString().toStdString();
    const CatalogueEntry* entry = findEntry(remembered);
    const bool isHere = entry != nullptr ? !findWeights(*entry).empty() : QFileInfo(qs(remembered)).isFile();
    return isHere ? remembered : automaticModel;
}

void Document::overrule(std::optional<std::string> model, const Request& request)
{
    m_model = std::move(model);
    m_nextRequest = request;
}

void Document::chooseModel(const std::string& name)
{
    const auto remember = [this, name] {
        m_model.reset();
        const std::shared_ptr<const RunInfo>& info = m_controller.frame().info;
        QSettings().setValue(modelKey, qs(info && name != automaticModel ? info->modelName : name));
        emit m_controller.runChanged(); // For the Models page, should the model itself be the same.
    };
    if (!m_controller.frame().info) { // The last choice would not even open.
        m_model = name;
        openExample(examples()[0].name);
        return;
    }
    m_controller.reopen([name](Opening& opening) { opening.request.model = name; }, remember);
}

void Document::openFile(const QString& path)
{
    if (path.endsWith(".ckpt") || path.endsWith(".cpkt"))
        chooseModel(path.toStdString());
    else if (path.endsWith(".json"))
        openResults(path);
    else if (isLessonFile(path.toStdString()))
        openLesson(path);
    else if (isRunFile(path.toStdString()))
        protectWork([this, path] { openRun(path); });
    else
        importTable({.source = TableFile{path.toStdString()}}, {});
}

void Document::openDirectly(const QString& path, const ReadOptions& options)
{
    if (isLessonFile(path.toStdString())) {
        openExample(examples()[0].name);
        openLesson(path);
    } else if (path.endsWith(".json")) {
        m_controller.open(
            {{.source = std::string(examples()[0].name), .model = model(), .allRows = false, .minGroup = 1},
             {std::make_shared<const Table>(makeExample(examples()[0].name))},
             Origin::Example});
        openResults(path);
    } else if (isRunFile(path.toStdString())) {
        openRun(path);
    } else {
        importTable({.source = TableFile{path.toStdString()}}, options);
    }
}

void Document::openData(const QMimeData& content)
{
    if (const QUrl url = content.urls().value(0); url.isLocalFile())
        openFile(url.toLocalFile());
    else if (content.text().trimmed().contains('\n'))
        showImportDialog({.source = TableFile{"Pasted cells", content.text().toStdString()}});
    else
        emit noticed("That is not a table. Copy some rows of cells from a spreadsheet, or a CSV file.");
}

void Document::openExample(std::string_view name, const ExampleSettings& settings)
{
    openMade([name, settings] { return makeExample(name, settings); }, true);
}

void Document::openTable(const Import& import)
{
    protectWork([this, import] {
        const Request request = takeRequest(import.source ? import.source->name : import.table->name, import.options);
        const bool isPasted = import.source && import.source->bytes;
        m_controller.open({request, {import.table}, isPasted ? Origin::ByHand : Origin::File}, [this, import] {
            m_import = import;
            if (import.source && !import.source->bytes)
                rememberFile(qs(import.source->name));
            emit tableOpened();
        });
    });
}

void Document::askToOpen()
{
    const QString path = QFileDialog::getOpenFileName(
        &m_window, "Open a table, a saved run, a lesson or benchmark results", QFileInfo(recentFiles().value(0)).path(),
        QString("Tables and runs (%1 *.icdrun);;Lessons (*.md);;Benchmark results (results.json);;All files (*)")
            .arg(tablePatterns));
    if (!path.isEmpty())
        openFile(path);
}

void Document::showGallery()
{
    present(new GalleryDialog(&m_window),
            [this](const GalleryDialog& gallery) { openExample(gallery.example(), gallery.settings()); });
}

void Document::showPaintDialog()
{
    const std::shared_ptr<const RunInfo>& info = m_controller.frame().info;
    present(
        new PaintDialog(info && Painting::canStartFrom(*info->data) ? Painting(*info->data) : Painting(), &m_window),
        [this](const PaintDialog& dialog) {
            openMade([painting = dialog.painting()] { return painting.table(); }, false);
        });
}

void Document::showColumns()
{
    if (m_controller.frame().info)
        showImportDialog(currentImport());
}

void Document::chooseLabel(const std::string& name)
{
    const Import current = currentImport();
    ReadOptions options = current.options;
    options.columns.label = name;
    options.columns.roles.erase(name);
    options.columns.quantileClasses = 0;
    options.columns.task.reset();
    importTable(current, options);
}

void Document::askToSave(const Continuation& then)
{
    const QString last = qs(m_controller.frame().savePath);
    const QString path = askForSavePath(&m_window, "Save the run", last.isEmpty() ? stem() + runFileSuffix : last,
                                        {"Saved run (*.icdrun)"});
    if (!path.isEmpty())
        save(path, then);
}

void Document::save(const QString& path, const Continuation& then)
{
    m_controller.session().start("Saving",
                                 [this, path, then](Workbench& bench, const StopToken&, const ReportProgress&) {
                                     bench.save(path.toStdString());
                                     return [this, path, then] {
                                         rememberFile(path);
                                         emit noticed("Saved the run as " + path + ". It holds the whole table.");
                                         if (then)
                                             then();
                                     };
                                 });
}

void Document::protectWork(const Continuation& then)
{
    const std::shared_ptr<const Frame> frame = m_controller.session().frame();
    if (!frame->unsaved) {
        if (frame->unsavedShelvedRun >= 0)
            m_controller.session().start("Opening", [this, then, id = frame->unsavedShelvedRun](
                                                        Workbench& bench, const StopToken&, const ReportProgress&) {
                bench.openShelved(id);
                return [this, then] { protectWork(then); };
            });
        else
            then();
        return;
    }
    const char* shelf = frame->unsavedShelvedRun < 0 ? "" : ", nor are the edits to others in Runs";
    const QMessageBox* box = question(m_window, "The run on " + stem() + " is not saved" + shelf + ". Save first?",
                                      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    connect(
        box, &QDialog::finished, this,
        [this, then](int answer) {
            if (answer == QMessageBox::Save)
                askToSave([this, then] { protectWork(then); }); // The shelf may have more.
            else if (answer == QMessageBox::Discard)
                then();
            else
                emit m_controller.runChanged(); // Puts back the control that asked for the change.
        },
        Qt::QueuedConnection);
}

void Document::offerRecovery()
{
    const std::vector<std::string> abandoned = abandonedRuns();
    if (abandoned.empty())
        return;
    const QString path = qs(abandoned[0]);
    const QMessageBox* box =
        question(m_window,
                 "A run was cut off on " + QFileInfo(path).lastModified().toString("d MMMM 'at' HH:mm") +
                     ". Open it where it last saved itself?",
                 QMessageBox::Open | QMessageBox::Discard | QMessageBox::Ignore);
    connect(box, &QDialog::finished, this, [this, path](int answer) {
        if (answer == QMessageBox::Open)
            protectWork([this, path] { openRun(path); });
        else if (answer == QMessageBox::Discard)
            discardIfAbandoned(path.toStdString());
    });
}

QStringList Document::recentFiles()
{
    QStringList recent = QSettings().value(recentKey).toStringList();
    recent.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return recent;
}

QString Document::stem() const
{
    const std::shared_ptr<const RunInfo>& info = m_controller.frame().info;
    return info ? stemOf(*info->data->table) : "run";
}

void Document::openRun(const QString& path)
{
    m_loading.cancel();
    m_controller.session().start("Opening", [path, spare = model(), insist = m_model.has_value()](
                                                Workbench& bench, const StopToken&, const ReportProgress&) {
        bench.openSaved(path.toStdString(), spare, insist);
        return [path] { rememberFile(path); };
    });
}

void Document::openLesson(const QString& path)
{
    rememberFile(path);
    emit lessonRequested(path);
}

void Document::openResults(const QString& path)
{
    m_loading.start([this, path](const StopToken&, const ReportProgress&) {
        return [this, path, results = readResults(path.toStdString())] {
            rememberFile(path);
            present(new BenchmarkDialog(results, &m_window), [](const BenchmarkDialog&) {});
        };
    });
}

void Document::importTable(const Import& start, const ReadOptions& options)
{
    m_loading.start([this, start, options, maxClasses = modelLimits().maxClasses](const StopToken& stop,
                                                                                  const ReportProgress& progress) {
        return [this, import = start.with(options, maxClasses, progress, stop)] {
            if (!import.problem)
                openTable(import);
            else
                showImportDialog(import);
        };
    });
}

void Document::showImportDialog(const Import& start)
{
    m_loading.cancel();
    present(new ImportDialog(start, modelLimits(), &m_window),
            [this](const ImportDialog& dialog) { openTable(dialog.import()); });
}

void Document::openMade(const std::function<Table()>& make, bool isExample)
{
    m_loading.start([this, make, isExample](const StopToken&, const ReportProgress&) {
        return [this, isExample, table = std::make_shared<const Table>(make())] {
            protectWork([this, isExample, table] {
                Request request = takeRequest(table->name);
                request.randomStart =
                    isExample ||
                    table->countFeatures() <= 2; // From centres it would be solved at once, with nothing left to watch.
                // A demonstration is about no one, and ends on the points that were watched.
                if (isExample || table->countFeatures() <= 2)
                    request.allRows = request.allRows.value_or(false);
                if (isExample && table->countFeatures() <= 2)
                    request.minGroup = request.minGroup.value_or(1);

                m_controller.open({request, {table}, isExample ? Origin::Example : Origin::ByHand});
            });
        };
    });
}

Request Document::takeRequest(const std::string& source, const ReadOptions& reading)
{
    Request request = std::exchange(m_nextRequest, {});
    request.source = source;
    request.reading = reading;
    request.model = model();
    return request;
}

Import Document::currentImport() const
{
    const std::shared_ptr<const Table>& table = m_controller.frame().info->data->table;
    return m_import.table == table ? m_import : Import::of(table);
}

ModelInfo Document::modelLimits() const
{
    const std::shared_ptr<const RunInfo>& info = m_controller.frame().info;
    // Unless the model is known, the widest limits. Whatever exceeds the model's own is reported when it opens.
    return info && info->modelName == model() ? info->modelLimits : ModelInfo{{}, mostFeatures, mostClasses, 0, {}};
}

} // namespace icd
