#pragma once

#include "widgets/panels/timeline_bar.h"
#include "widgets/window/document.h"
#include "widgets/window/exporter.h"

#include "widgets/lessons/lesson_shelf.h"
#include <QActionGroup>
#include <QMainWindow>

namespace icd {

/// Every action of the window, with its keys. Those that concern the run are connected here, and those that concern
/// the window's own arrangement are left for it to connect.
class Menus : public QObject {
public:
    Menus(QMainWindow& window, RunController& controller, Document& document, Exporter& exporter,
          const LessonPlayer& player, LessonShelf& shelf);

    struct Actions {
        QAction* open;
        QAction* gallery;
        QAction* paint;
        QMenu* exports;
        QAction* saveAttempt;
        QAction* models;
        PlayerActions player;
        QAction* faster;
        QAction* slower;
        QList<QAction*> layers;
        QMenu* layersMenu;
        QAction* otherSizes;
        QAction* settings;
        QAction* details;
        QAction* table;
        QAction* nextTab;
        QAction* dark;
        QAction* presenter;
        QAction* escape;
        QAction* lessons;
        QList<QAction*> eachLesson;
    };

    const Actions& actions() const { return m_actions; }
    /// Pictures of the stage get its size.
    void setStage(const QWidget* stage) { m_stage = stage; }

private:
    QAction* add(QMenu* menu, const QString& text, const QString& keys, const QString& tip,
                 const std::function<void()>& effect = {});
    QAction* addToggle(QMenu* menu, const QString& text, const QString& keys, const QString& tip);
    void buildFileMenu();
    void buildExportMenu(QMenu* menu);
    void buildEditMenu();
    void buildRunMenu();
    void buildViewMenu();
    void listWhatCanStandBeside(QMenu& menu);
    void buildLessonsMenu();
    void buildHelpMenu();
    void enableWhatApplies();
    void askToExportTable();
    void askToExportPage();
    void copyLesson(const Lesson& lesson, const QString& path);
    void askForDevice();
    void askToPredict();

    QMainWindow& m_window;
    RunController& m_controller;
    Document& m_document;
    Exporter& m_exporter;
    const LessonPlayer& m_player;
    LessonShelf& m_shelf;
    const QWidget* m_stage = nullptr;
    Actions m_actions{};
    QList<QAction*> m_needingRun;
    QList<QAction*> m_needingPicture;
    QAction* m_copyLesson = nullptr;
    QActionGroup* m_ofTheRun; ///< Switched off during the lessons, which have their own use for the keys.
    QList<QAction*> m_alwaysOn;
    QString m_lastExport;
};

} // namespace icd
