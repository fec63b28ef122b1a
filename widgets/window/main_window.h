#pragma once

#include "widgets/window/document.h"
#include "widgets/window/exporter.h"

#include "widgets/lessons/lesson_shelf.h"
#include <QMainWindow>

namespace icd {

class ActivityBar;
class LessonView;
class Menus;
class MessageBar;
class ModelsDialog;
class SettingsPanel;
class Workspace;
enum class View : std::uint8_t;

/// Puts the parts together, and remembers how they were arranged. It holds no run state, and opens nothing by itself.
class MainWindow : public QMainWindow {
public:
    explicit MainWindow(std::string device = "auto", int threads = 0);
    ~MainWindow() override;

    RunController& controller() { return m_controller; }
    Document& document() { return m_document; }
    Exporter& exporter() { return m_exporter; }
    LessonPlayer& lessonPlayer() { return m_player; }
    LessonShelf& shelf() { return m_shelf; }

    /// By its place on the shelf.
    void showLesson(int lesson);
    void setDarkTheme(bool dark);
    void showView(View view);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildToolBar();
    void connectViewActions();
    void connectMessages();
    void connectLessons();
    void followRun();
    void followView();
    void showActivity();
    void arrange();
    void showLessons(bool areShown);
    void focusStage();
    void present(bool isPresenting);
    void showModels();
    void escape();

    /// It comes first, since controls measure themselves by the style and its font as they are made.
    struct Styling {
        Styling();
    } m_styling;
    RunController m_controller;
    Document m_document;
    LessonShelf m_shelf;
    LessonPlayer m_player;
    Exporter m_exporter;
    Menus* m_menus;
    MessageBar* m_messages;
    ActivityBar* m_activity;
    ModelsDialog* m_models;
    Workspace* m_workspace = nullptr;
    SettingsPanel* m_settings = nullptr;
    QWidget* m_timeline = nullptr;
    LessonView* m_lessons = nullptr;
    QToolBar* m_toolBar = nullptr;

    QAction* m_modelButton = nullptr;
    QAction* m_lessonModel = nullptr;
    std::weak_ptr<const Table> m_shownTable;
    double m_loadingShare = -1;
    std::string m_modelToTry; ///< Once it has been downloaded.
    bool m_hasShownATable = false;
    bool m_showsLessonMistake = false;
    bool m_mayClose = false;
};

} // namespace icd
