#pragma once

#include "core/metrics/metrics.h"
#include "core/export/tuning_json.h"
#include "core/encoding/encoding.h"

#include <QJsonObject>

namespace icd {

/// What `OUT.icd.json` says about how to use `OUT.csv`.
struct SideFile {
    Encoding encoding;
    std::string model;
    std::string modelSha256;
    std::string tableSha256; ///< Of the CSV as it was written.
    DetachedTuning tuning = {};
};

std::string sideFilePath(const std::string& csvPath);

/// `record` holds what is only there for people to read, such as settings and scores.
std::string sideFileText(const SideFile& side, QJsonObject record);

/// Throws InputError for a file that is damaged, foreign or from a newer version.
SideFile readSideFile(const std::string& path);

/// `auc`, `f1` and `accuracy`; null where undefined.
QJsonObject toJson(const Scores& scores);
QJsonArray toJson(const std::vector<std::string>& texts);

} // namespace icd
