#pragma once

#include "core/data/examples/examples.h"
#include "core/desktop/session/background_job.h"
#include "core/desktop/session/import.h"
#include "widgets/window/run_controller.h"

class QMimeData;

namespace icd {

/// What is open and where it came from: opening, importing, saving and recovering, and asking before work is lost.
class Document : public QObject {
    Q_OBJECT

public:
    /// Dialogs belong to `window`.
    Document(RunController& controller, QWidget& window);

    /// The model for whatever is opened next: the last one chosen, if it is still on this computer.
    std::string model() const;
    /// For this window only, whatever is remembered. `request` applies to the next table only.
    void overrule(std::optional<std::string> model, const Request& request);
    void chooseModel(const std::string& name);

    /// A table, which shows the import dialog only if it needs attention, or else a saved run, a lesson, a weight file
    /// or a benchmark's results.
    void openFile(const QString& path);
    /// The same for the first file, with those options.
    void openDirectly(const QString& path, const ReadOptions& options);
    /// A dropped or pasted file, or cells from a spreadsheet.
    void openData(const QMimeData& content);
    void openExample(std::string_view name, const ExampleSettings& settings = {});
    void openTable(const Import& import);
    void askToOpen();
    void showGallery();
    void showPaintDialog();
    void showColumns();
    void chooseLabel(const std::string& name);
    /// Starts the run again after `change`.

    void askToSave(const Continuation& then = {});
    void save(const QString& path, const Continuation& then = {});
    /// Calls `then` at once if nothing would be lost, and otherwise once the user has saved or given up the run.
    void protectWork(const Continuation& then);
    void offerRecovery();

    static QStringList recentFiles();
    /// The open table's name, without folder or suffix, for the names of new files.
    QString stem() const;
    BackgroundJob& loading() { return m_loading; }

signals:
    void noticed(const QString& message);
    /// A table of the user's own is now open, at its first step.
    void tableOpened();
    void lessonRequested(const QString& path);

private:
    void openRun(const QString& path);
    void openLesson(const QString& path);
    void openResults(const QString& path);
    void importTable(const Import& start, const ReadOptions& options);
    void showImportDialog(const Import& start);
    void openMade(const std::function<Table()>& make, bool isExample);
    /// For a table that is about to be opened.
    Request takeRequest(const std::string& source, const ReadOptions& reading = {});
    Import currentImport() const;
    ModelInfo modelLimits() const;

    RunController& m_controller;
    QWidget& m_window;
    BackgroundJob m_loading;
    Import m_import;
    std::optional<std::string> m_model;
    Request m_nextRequest;
};

} // namespace icd
