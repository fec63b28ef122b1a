#pragma once

#include <QWidget>

namespace icd {

struct Table;

inline constexpr const char* tablePatterns =
    "*.csv *.tsv *.txt *.data *.dat *.gz *.zip *.xlsx *.parquet *.arff *.libsvm *.svm *.tab";

inline QStringList writtenTableFilters()
{
    return {"CSV table (*.csv)", "Excel workbook (*.xlsx)", "Parquet table (*.parquet)"};
}

/// A name for a file, without a suffix, from any title.
QString fileNameOf(const std::string& title);
/// The table's name without its suffixes, with which the names of files about it begin.
QString stemOf(const Table& table);

/// A save dialog that adds the chosen filter's suffix before it checks for an older file. Empty if cancelled.
QString askForSavePath(QWidget* parent, const QString& title, const QString& suggestion, const QStringList& filters,
                       bool replaces = true);
QString askForFigurePath(QWidget* parent, const QString& suggestion);

} // namespace icd
