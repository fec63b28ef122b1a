#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

// ICD Explorer's library, from files to files. icd/context.h has the calls that work in memory, and docs/library.md
// is the manual of both.
//
// Both functions block until they are done. They throw std::invalid_argument for a bad file or option, and
// std::runtime_error for any other failure, with a sentence for the user. Texts are UTF-8.

namespace icd {

struct TestScores {
    double auc = 0; ///< One class against the rest, averaged over the classes. NaN where only one class is present.
    double f1 = 0;  ///< Weighted by class size.
    double accuracy = 0;
};

/// The options of `icd distill`, with the same defaults.
struct DistillRequest {
    std::string table;      ///< The path of a CSV file.
    std::string out;        ///< The path of the distilled table. Its side file goes beside it.
    std::string label = {}; ///< The column to predict. Empty is a guess, which the notes report.
    std::optional<int> points = {};
    std::optional<int> steps = {};
    std::optional<double> minutes = {};
    int seed = 0;
    std::string recipe = "best";
    bool realistic = false;
    std::string model = "auto";
    std::string device = "auto";
    int threads = 0; ///< 0 is one for each core.
    /// Called after each step, on another thread, with the estimated share that is done, from 0 to 1.
    /// Returning false ends the run, and its best step so far is written.
    std::function<bool(double)> progress = {};
};

struct DistillReport {
    std::string model;
    int points = 0;
    TestScores distilled;           ///< Of the written file, on test rows.
    TestScores random;              ///< Of equally many random training rows.
    std::vector<std::string> notes; ///< Every guess and change, for the user to read.
};

DistillReport distill(const DistillRequest& request);

/// The options of `icd predict`, with the same defaults.
struct PredictRequest {
    std::string context; ///< The path of an export, or of any other small table.
    std::string queries;
    std::string out;
    std::string label = {}; ///< Of a context that is not an export.
    std::string model = "auto";
    std::string device = "auto";
    int threads = 0;
};

struct PredictReport {
    std::string model;
    long long rows = 0;
    std::optional<TestScores> scores; ///< If any queries came with a label.
    std::vector<std::string> notes;
};

PredictReport predict(const PredictRequest& request);

} // namespace icd
