#pragma once

#include "core/compare/benchmark/results.h"

#include <QDialog>

namespace icd {

/// Shows what `icd benchmark` found: the standings, two plots, and each table's scores.
class BenchmarkDialog : public QDialog {
public:
    BenchmarkDialog(const BenchmarkResults& results, QWidget* parent);
};

} // namespace icd
