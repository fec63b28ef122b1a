#pragma once

#include "core/export/prediction.h"
#include "core/session/background_job.h"
#include "widgets/dialogs/export_dialog.h"
#include "widgets/figures/figure.h"
#include "widgets/window/run_controller.h"

namespace icd {

/// Everything that leaves the program as a file: the distilled table, predictions and pictures.
/// Each function ends with `finished`, or with `failed` here or on the session.
class Exporter : public QObject {
    Q_OBJECT

public:
    explicit Exporter(RunController& controller);

    void exportTable(const QString& path, const ExportChoice& choice = {});
    void predict(const PredictionJob& wanted);

    /// The stage as it is, with its rival if it has one.
    Figure stageFigure(QSize stageSize) const;
    void saveStage(const QString& path, QSize stageSize);
    /// The paper's four panels.
    void saveStrip(const QString& path);
    void saveAnimation(const QString& path);

signals:
    void finished(const QString& message);
    void failed(const icd::Note& failure);

private:
    using ChooseSteps = std::function<std::vector<int>(const Frame&)>;

    void withStills(const ChooseSteps& choose, const MapDetail& detail,
                    const std::function<void(std::vector<Scene>)>& use);
    void saveFigureTo(const Figure& figure, const QString& path);
    void drawAnimation(std::vector<Scene> scenes, std::vector<QImage> pictures, const QString& path);

    RunController& m_controller;
    BackgroundJob m_encoding;
};

} // namespace icd
