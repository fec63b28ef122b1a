#pragma once

#include "core/data/examples/examples.h"
#include "core/desktop/session/background_job.h"

#include <QDialog>
#include <QLabel>
#include <QListWidget>
#include <QSlider>

namespace icd {

/// The examples as thumbnails, which follow the sliders for noise and size.
class GalleryDialog : public QDialog {
public:
    explicit GalleryDialog(QWidget* parent);

    std::string_view example() const;
    ExampleSettings settings() const;

private:
    void drawThumbnails();

    QListWidget* m_list;
    QSlider* m_noise;
    QSlider* m_size;
    QLabel* m_noiseText;
    QLabel* m_sizeText;
    BackgroundJob m_drawing;
};

} // namespace icd
