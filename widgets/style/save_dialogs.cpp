#include "widgets/style/save_dialogs.h"

#include "core/data/table/table.h"

#include <QFileDialog>
#include <QRegularExpression>

namespace icd {

QString fileNameOf(const std::string& title)
{
    static const QRegularExpression others(R"([^\p{L}\p{N}]+)");
    const QString name = QString::fromStdString(title).toLower().split(others, Qt::SkipEmptyParts).join('-').left(60);
    return name.isEmpty() ? "picture" : name;
}

QString stemOf(const Table& table)
{
    return QFileInfo(QString::fromStdString(table.name)).baseName();
}

QString askForSavePath(QWidget* parent, const QString& title, const QString& suggestion, const QStringList& filters,
                       bool replaces)
{
    QFileDialog dialog(parent, title);
    const auto adoptSuffix = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", -1).chopped(1));
    };
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setOption(QFileDialog::DontConfirmOverwrite, !replaces);
    dialog.setNameFilters(filters);
    dialog.selectFile(suggestion);
    adoptSuffix(filters[0]);
    QObject::connect(&dialog, &QFileDialog::filterSelected, adoptSuffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QString askForFigurePath(QWidget* parent, const QString& suggestion)
{
    return askForSavePath(parent, "Save the picture", suggestion + ".png",
                          {"PNG picture (*.png)", "SVG drawing (*.svg)", "PDF document (*.pdf)"});
}

} // namespace icd
