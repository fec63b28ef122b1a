#include "widgets/dialogs/help_dialogs.h"

#include "core/nn/catalogue/catalogue.h"

#include "core/desktop/lessons/lesson.h"
#include "widgets/lessons/prose_view.h"
#include "widgets/style/controls.h"
#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QVBoxLayout>

namespace icd {

void showKeys(QWidget& window)
{
    std::vector<std::pair<QString, QString>> keys{{"← →", "Step back or forward"},
                                                  {"Shift+arrows", "Move the selected point"},
                                                  {"Ctrl+arrows", "Pan"},
                                                  {"Alt+arrows", "Move the probe"},
                                                  {"PgUp, PgDown", "In a lesson, turn the card"},
                                                  {"M", "In a lesson, the maths"},
                                                  {"1 to 9", "In a lesson, answer"}};
    for (const QAction* action : window.actions()) {
        if (!action->shortcut().isEmpty())
            keys.emplace_back(action->shortcut().toString(QKeySequence::NativeText), action->objectName());
    }
    QString table = "<table cellspacing=4>";
    const std::size_t rows = (keys.size() + 2) / 3;
    for (std::size_t row = 0; row < rows; ++row) {
        table += "<tr>";
        for (std::size_t index = row; index < keys.size(); index += rows)
            table += "<td align=right><b>" + keys[index].first.toHtmlEscaped() + "</b></td><td>" + keys[index].second +
                     "&nbsp;&nbsp;&nbsp;</td>";
        table += "</tr>";
    }
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Keys");
    (new QVBoxLayout(dialog))->addWidget(new QLabel(table + "</table>"));
    dialog->open();
}

void showGlossary(QWidget& window)
{
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Glossary");
    auto* search = described(new QLineEdit, "Find a word", "Show only the entries that have these letters.");
    search->setPlaceholderText("Find a word");
    auto* entries = new ProseView("Glossary", false);
    const auto show = [entries, all = qs(glossary()).split("<p>", Qt::SkipEmptyParts)](const QString& wanted) {
        entries->setProse(("<p>" + all.filter(wanted, Qt::CaseInsensitive).join("<p>")).toStdString());
    };
    QObject::connect(search, &QLineEdit::textChanged, entries, show);
    show({});
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(search);
    column->addWidget(entries);
    dialog->resize(36 * window.fontMetrics().height(), 32 * window.fontMetrics().height());
    dialog->show();
}

void showAbout(QWidget& window)
{
    const QString text = "<h3>ICD Explorer " ICD_VERSION "</h3>"
                         "<p>In-context distillation is by Ma, Thomas, Yu and Caterini (arXiv 2402.06971). "
                         "TabPFN is by Hollmann, Müller and their colleagues. "
                         "The built-in models are this project's own, and are not the published TabPFN.</p>"
                         "<p>With TabPFN v2: <b>%1</b>.</p>"
                         "<p>This window is free software under the GNU GPL, version 3 or later. The engine and the "
                         "built-in models are under Apache-2.0. What you export is yours.</p>";
    QMessageBox::about(&window, "About ICD Explorer", text.arg(priorLabsAttribution));
}

} // namespace icd
