#pragma once

#include "core/desktop/lessons/card_settings.h"
#include "core/desktop/lessons/replay.h"

namespace icd {

/// Gives cards the exhibits, data and choices that their settings ask for. It reads each table and run once.
class Staging {
public:
    /// `common` are the settings under the lesson's title.
    Staging(const CardSettings& common, const LessonFolder& folder, StopToken stop);

    void stage(Card& card, const CardSettings& given);
    const Notes& notes() const { return m_notes; }

private:
    /// The settings that say what an exhibit works on.
    struct DataSettings {
        std::optional<CardSetting> table, example, label, x, y;
        std::optional<int> rows, seed;
        std::optional<double> noise;
    };

    static DataSettings dataIn(SettingsReader& settings, DataSettings inherited);
    std::shared_ptr<const RunInfo> sourceOf(const DataSettings& data);
    Table tableOf(const DataSettings& data) const;
    void stageRun(Card& card, const CardSetting& run, SettingsReader& settings);

    const LessonFolder& m_folder;
    StopToken m_stop;
    DataSettings m_common;
    std::map<std::string, std::shared_ptr<const RunInfo>> m_sources;
    std::map<std::string, Replay> m_runs;
    Notes m_notes;
};

} // namespace icd
