#pragma once

#include "core/data/interpreting/read_options.h"
#include "widgets/style/controls.h"

#include <QCheckBox>
#include <QLineEdit>

namespace icd {

/// A control for each guess of the reader, but for the columns' roles.
class ImportOptions : public QWidget {
    Q_OBJECT

public:
    /// Without a file, the controls for its dialect are disabled.
    ImportOptions(const ReadOptions& options, bool hasFile);

    /// Sets the fields that this has controls for.
    void applyTo(ReadOptions& options) const;
    void setQuantileClasses(int count) { m_quantiles->setValue(count); }
    /// Shows a choice of them, if there are several.
    void offerSheets(const std::vector<std::string>& sheets);
    /// For queries, whose classes and categories are settled.
    void hideLabelControls();

signals:
    void changed();

private:
    void setRowVisible(QWidget* control, bool isVisible);

    QComboBox* m_task = nullptr;
    QComboBox* m_sheet;
    QComboBox* m_quote;
    QComboBox* m_separator;
    QComboBox* m_header;
    QComboBox* m_decimal;
    QComboBox* m_encoding;
    QComboBox* m_dates;
    QSpinBox* m_skipLines;
    QSpinBox* m_quantiles;
    QSpinBox* m_leastRows;
    QLineEdit* m_missing;
    QLineEdit* m_notMissing;
    QCheckBox* m_skipBadRows;
    QCheckBox* m_keepSpellings;
};

} // namespace icd
