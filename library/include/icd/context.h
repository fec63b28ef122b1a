#pragma once

#include "icd/icd.h"

#include <memory>
#include <stdexcept>
#include <variant>

// ICD Explorer's library in memory: typed columns in, and a fitted context out. docs/library.md is its manual.
//
// Every call blocks until it is done, and throws Failure. Texts are UTF-8.

namespace icd::v2 {

struct Dates {
    std::vector<double> days; ///< Since 1970-01-01 UTC. A fraction is a time of day.
};

/// NaN is a missing number or date, and "" a missing text. Texts are categories, even if they look like numbers.
struct Column {
    std::string name;
    std::variant<std::vector<double>, std::vector<std::string>, Dates> cells;
};

using Columns = std::vector<Column>;

/// The reading options of the command line. Whatever is left empty is guessed, and a note reports the guess.
struct Reading {
    std::string label = {};
    std::vector<std::string> numeric = {};
    std::vector<std::string> categorical = {};
    std::vector<std::string> ignore = {};
    int bins = 0;
    int minClassRows = 0;
    std::vector<std::string> missing = {};
    std::vector<std::string> notMissing = {};
    bool keepSpellings = false;
    std::string dates = {}; ///< "dmy" or "mdy".
    std::string task = {};  ///< "classification" or "regression".
    // These are for files alone.
    std::optional<char> decimal = {};
    std::optional<char> separator = {};
    std::string encoding = {};
    std::optional<bool> header = {};
    std::optional<int> skipLines = {};
    bool skipBadRows = false;
    std::optional<char> quote = {};
    std::string sheet = {};

    std::string weight = {}; ///< The column that says how much each row counts.
};

/// A guess, a change or a failure.
struct Note {
    std::string code; ///< For programs. It never changes.
    std::string text; ///< For people. Its remedy names the members of this header.
    std::string column;
    long long line = 0; ///< Of a file, or for columns the row, from 1. 0 is none.
};

class Failure : public std::runtime_error {
public:
    Failure(Note cause, bool isCallers) : std::runtime_error(cause.text), note(std::move(cause)), isBadInput(isCallers)
    {
    }

    Note note;
    bool isBadInput;
};

/// Rows by their places, from 0. Those in no part are not used, and `test` may be empty.
struct Split {
    std::vector<int> training;
    std::vector<int> validation;
    std::vector<int> test;
};

/// A run between two steps. It is valid only during the call that it is given to.
class Step {
public:
    virtual ~Step() = default;

    virtual int number() const = 0;
    /// An estimate, from 0 to 1.
    virtual double shareDone() const = 0;
    /// The features and the label, as an export would hold them.
    virtual Columns points() const = 0;
    /// The run goes on from these, with its steps counted from here if it had used them up.
    virtual void setPoints(const Columns& points) = 0;
};

/// Where to compute.
struct Machine {
    std::string device = "auto";
    int threads = 0; ///< 0 is one for each core.
};

/// The options of `icd distill`, with the same defaults.
struct Options {
    std::optional<int> points = {};
    std::optional<int> steps = {};
    std::optional<double> minutes = {};
    std::optional<double> rate = {};
    std::optional<int> batch = {};
    std::optional<int> patience = {};
    int seed = 0;
    std::string recipe = "best";
    bool realistic = false;
    bool free = false;
    /// Whether the points end by learning from every row, as the best recipe's do. `progress` sees those steps too.
    std::optional<bool> allRows = {};
    bool portable = false;
    bool noCopies = false;
    std::vector<std::string> from = {}; ///< The paths of exports to bring up to date, or to merge.
    std::string group = {};
    std::string order = {};
    std::string model = "auto";
    Reading reading = {};
    std::optional<Split> split = {};
    Machine machine = {};
    /// Called after each step, on another thread. Returning false ends the run at its best step so far.
    std::function<bool(Step&)> progress = {};
    std::optional<int> minGroup = {}; ///< Nothing is written that fewer rows or subjects share.
    std::string teacher = {};         ///< A frozen network to add to the teacher.
    std::string answers = {};         ///< The path of rows with another model's answers, to learn in its place.
    bool randomSplit = false;         ///< Even where the rows seem to be grouped, or in time order.
};

struct Predictions {
    std::vector<int> classes; ///< For each row, a place in Context::classes: the likeliest, or an export's decision.
    std::vector<float> probabilities; ///< One for each class, row after row.
    std::vector<Note> notes;
    // In place of the first two, for a numeric label: each row's prediction, and the ends of its interval.
    std::vector<double> values = {};
    std::vector<double> lower = {};
    std::vector<double> upper = {};
};

struct RegressionScores {
    double r2 = 0;
    double rmse = 0; ///< In the label's units, as is the next.
    double mae = 0;
    double coverage = 0; ///< The share of rows within their 90% intervals.
};

/// Distilled points with all that is needed to predict from them. Copies share them, and any thread may use one.
class Context {
public:
    static Context fit(const Columns& table, const Options& options = {});
    static Context fitFile(const std::string& path, const Options& options = {});
    /// Of the exports in `options.from`, with no table.
    static Context merge(const Options& options);
    /// Reads an export.
    static Context load(const std::string& path, const Machine& machine = {});
    /// Writes one: the table, and its side file beside it.
    void save(const std::string& path) const;

    /// Columns are matched by name. For a numeric label, `interval` is the share of rows that the intervals are to
    /// hold.
    Predictions predict(const Columns& queries, const Reading& reading = {}, double interval = 0.9) const;
    Predictions predictFile(const std::string& path, const Reading& reading = {}, double interval = 0.9) const;

    /// The features and the label.
    Columns points() const;
    /// Empty for a numeric label.
    const std::vector<std::string>& classes() const;
    const std::string& model() const;
    std::vector<Note> notes() const;
    /// On test rows: its own, and those of equally many random rows. Empty if it was loaded, or had no test rows.
    std::optional<TestScores> scores() const;
    std::optional<TestScores> randomScores() const;
    /// In place of those two, for a numeric label.
    std::optional<RegressionScores> regressionScores() const;
    std::optional<RegressionScores> randomRegressionScores() const;

private:
    struct State;
    explicit Context(std::shared_ptr<const State> state) : m_state(std::move(state)) {}

    std::shared_ptr<const State> m_state;
};

/// Suits `malloc` and LibTorch's allocator to distilling, for the whole process and for good. Nothing else does so.
void tuneAllocator();

} // namespace icd::v2
