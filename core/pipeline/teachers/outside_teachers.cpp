#include "core/pipeline/teachers/outside_teachers.h"

#include "core/base/neighbours.h"
#include "core/data/encoding/queries.h"
#include "core/data/interpreting/quantities.h"
#include "core/distill/teacher/mixup.h"
#include <unordered_map>
#include <unordered_set>

namespace icd {

namespace {

constexpr int askedMixupRows = 32'000;
constexpr int leastAnswerRows = 50;
constexpr std::size_t mostAnswerRows = 200'000;
constexpr float doubtOfAClass = 0.02F; // Where a teacher gives no probabilities.

/// Of a class that too few rows have, a teacher must pass on nothing but its share.
Matrix veiled(Matrix targets, const Dataset& data)
{
    if (data.veiledClasses.empty())
        return targets;
    const Eigen::RowVectorXf shares = data.training.labels.meanTargets();
    targets.array() += 1e-6F;
    targets(Eigen::indexing::all, data.veiledClasses).setZero();
    const Eigen::ArrayXf totals = targets.rowwise().sum().array().max(1e-20F);
    targets.array().colwise() *= (1 - shares(data.veiledClasses).sum()) / totals;
    targets(Eigen::indexing::all, data.veiledClasses) = shares(data.veiledClasses).replicate(targets.rows(), 1);
    return targets;
}

/// Rescales each row to a sum of 1. Returns the first that is no set of probabilities, or -1.
int normalise(Matrix& shares)
{
    for (int row = 0; row < shares.rows(); ++row) {
        if (!(std::abs(shares.row(row).sum() - 1) < 0.05F) || shares.row(row).minCoeff() < 0)
            return row;
        shares.row(row) /= shares.row(row).sum();
    }
    return -1;
}

/// Puts one feature of the mixup rows, which start at row `first` of the question, in the source's terms. A cell that
/// it cannot have becomes one that it can.
void translate(MixedRows& mixed, int index, const Dataset& data, TeacherQuestion& question, int first)
{
    const FeatureEncoding& feature = data.encoding.features[index];
    const Column& column = data.table->columns[feature.column];
    const auto isFraction = [](double value) { return value > std::floor(value); };
    const bool isWhole = column.numbers && std::ranges::none_of(*column.numbers, isFraction);
    const auto isKnown = [&](int row) {
        return column.numbers && !std::isnan((*column.numbers)[data.split.training[row]]);
    };
    for (int row = 0; row < mixed.rows.rows(); ++row) {
        const auto [own, other] = mixed.sources[row];
        float& cell = mixed.rows(row, index);
        const float ofOwn = data.training.features(own, index);
        const bool isMixed = cell != ofOwn && !data.encoding.isTied(index);
        if (isMixed && cell == data.training.features(other, index)) {
            question.donors(first + row, feature.column) = data.split.training[other];
        } else if (isMixed && isKnown(own) && isKnown(other)) {
            const double value = feature.decode(cell);
            cell = feature.encode(question.numbers(first + row, feature.column) = isWhole ? std::round(value) : value);
        } else {
            cell = ofOwn;
        }
    }
}

/// At the first `real` training rows, the mixup rows and the test rows.
TeacherQuestion questionAbout(const Dataset& data, int real, MixedRows& mixed)
{
    std::vector<int> bases(data.split.training.begin(), data.split.training.begin() + real);
    for (const auto& [own, other] : mixed.sources)
        bases.push_back(data.split.training[own]);
    std::ranges::copy(data.split.test, std::back_inserter(bases));
    const auto columns = std::ssize(data.table->columns);
    TeacherQuestion question{data.split.training, data.encoding.classes(),
                             Eigen::Map<const Eigen::VectorXi>(bases.data(), std::ssize(bases)).replicate(1, columns),
                             Eigen::MatrixXd::Constant(std::ssize(bases), columns, std::nan(""))};
    for (int index = 0; index < data.training.columns(); ++index)
        translate(mixed, index, data, question, real);
    std::vector<int> inSource = indices(data.table->rows);
    for (int place = 0; const int row : data.table->rowOfSource) {
        if (row >= 0)
            inSource[row] = place;
        ++place;
    }
    for (int& row : question.learnt)
        row = inSource[row];
    for (int& row : question.donors.reshaped())
        row = inSource[row];
    return question;
}

Answers checkedReply(const Eigen::MatrixXd& reply, Eigen::Index rows, const Encoding& encoding)
{
    const bool fits = reply.rows() == rows && reply.cols() == encoding.noLabels().targetCount() && reply.allFinite();
    if (fits && encoding.isRegression())
        return Answers::ofNumbers(reply.unaryExpr([&](double value) { return encoding.label->encode(value); }));
    Matrix shares = reply.cast<float>();
    if (!fits || normalise(shares) >= 0)
        throw InputError("bad-teacher", fmt::format("The teacher did not give {} for every row",
                                                    encoding.isRegression() ? "a finite number" : "probabilities"));
    return Answers::ofClasses(shares);
}

/// Empty unless each class has its column, or one of two does.
Matrix probabilitiesIn(const Sheet& sheet, const std::vector<std::string>& classes)
{
    Matrix shares = Matrix::Zero(sheet.rows, std::ssize(classes));
    std::vector<int> absent;
    for (int label = 0; label < shares.cols(); ++label) {
        const std::optional<int> found = sheet.findColumn("p_" + classes[label]);
        if (!found) {
            absent.push_back(label);
            continue;
        }
        Notes unused;
        std::ranges::copy(*QuantityReading(sheet.columns[*found], sheet.decimal, {}).column(unused).numbers,
                          shares.col(label).begin());
    }
    if (absent.size() == classes.size())
        return {};
    if (!absent.empty() && classes.size() > 2)
        throw InputError("bad-answers",
                         fmt::format("{} lacks the column {}", sheet.name, inQuotes("p_" + classes[absent[0]])),
                         "give every class its probability");
    if (!absent.empty())
        shares.col(absent[0]) = 1 - shares.col(1 - absent[0]).array();
    if (const int row = normalise(shares); row >= 0)
        throw InputError("bad-answers",
                         fmt::format("The probabilities in row {} of {} do not add up to 1", row + 1, sheet.name),
                         "mend that row");
    return shares;
}

struct AnsweredFile {
    Matrix rows;
    Answers answers;
    Notes notes;
};

AnsweredFile readAnswers(const RunSetup& setup)
{
    const Sheet& sheet = *setup.inputs.answers;
    const Encoding& encoding = setup.data->encoding;
    ColumnChoices choices = setup.request.reading.columns;
    choices.label = "prediction";
    choices.weight.clear();
    QueryReader reader(encoding, choices);
    Matrix rows = reader.features(sheet);
    Matrix outputs = probabilitiesIn(sheet, encoding.classes());
    if (outputs.size() == 0 && !sheet.findColumn("prediction"))
        throw InputError("bad-answers",
                         fmt::format("{} has no column {}", sheet.name,
                                     encoding.isRegression()
                                         ? "prediction"
                                         : "prediction, nor one such as " + inQuotes("p_" + encoding.strata[0])),
                         "name its answers as icd predict does");
    if (outputs.size() == 0) {
        const Labels labels = reader.labels(sheet);
        if (const auto wrong = std::ranges::find(labels.strata(), -1); wrong != labels.strata().end())
            throw InputError("bad-answers",
                             fmt::format("The prediction in row {} of {} is missing, or none that the label can have",
                                         wrong - labels.strata().begin() + 1, sheet.name),
                             "mend that row");
        outputs = labels.targets();
        if (!encoding.isRegression())
            outputs = outputs.array() * (1 - doubtOfAClass) + doubtOfAClass / static_cast<float>(outputs.cols());
    }
    return {std::move(rows), {encoding.task(), std::move(outputs)}, reader.notes()};
}

std::string_view bytesOfRow(const Matrix& rows, Eigen::Index row)
{
    return {reinterpret_cast<const char*>(rows.row(row).data()), rows.cols() * sizeof(float)};
}

/// In random order. A teacher that knew the held-out rows' labels would pass them on through the others.
std::vector<int> learnableAmong(const Matrix& rows, const RunSetup& setup)
{
    const Dataset& data = *setup.data;
    std::unordered_set<std::string_view> heldOut;
    for (const LabelledRows* part : {&data.validation, &data.test}) {
        for (int row = 0; row < part->size(); ++row)
            heldOut.insert(bytesOfRow(part->features, row));
    }
    for (int row = 0; row < data.training.size(); ++row)
        heldOut.erase(bytesOfRow(data.training.features, row));
    std::vector<int> order = indices(static_cast<int>(rows.rows()));
    std::erase_if(order, [&](int row) { return heldOut.contains(bytesOfRow(rows, row)); });
    if (order.size() < leastAnswerRows)
        throw InputError(
            "bad-answers",
            fmt::format("{} has only {} to learn from", setup.inputs.answers->name, counted(std::ssize(order), "row")),
            fmt::format("give it {} or more, and best many thousands", leastAnswerRows));
    Random(setup.request.seed, Stream::Teacher, 3).shuffle(order);
    order.resize(std::min(order.size(), mostAnswerRows));
    return order;
}

/// Empty unless it has them all.
Answers answersAt(const Matrix& asked, const AnsweredFile& file)
{
    std::unordered_map<std::string_view, int> places;
    for (int row = 0; row < file.rows.rows(); ++row)
        places.emplace(bytesOfRow(file.rows, row), row);
    std::vector<int> found(asked.rows());
    for (int row = 0; row < asked.rows(); ++row) {
        const auto place = places.find(bytesOfRow(asked, row));
        if (place == places.end())
            return {};
        found[row] = place->second;
    }
    return file.answers.pick(found);
}

} // namespace

Teacher askedTeacher(const RunSetup& setup, const StopToken& stop)
{
    const Dataset& data = *setup.data;
    const DistillProblem problem = setup.problem();
    const LabelledRows real = data.training.head(mostTeacherRows);
    const int count =
        std::max(3 * heldOutRows, std::min({askedMixupRows, 40 * real.size(), 3'000'000 / real.columns()}));
    MixedRows mixed = mixupRows(problem, real, count, setup.settings.seed, stop);
    const TeacherQuestion question = questionAbout(data, real.size(), mixed);
    const Answers answers = checkedReply(setup.inputs.teacher->ask(question), question.donors.rows(), data.encoding);
    stop.check();
    const Matrix rows = stackedRows({real.features, mixed.rows});
    const Matrix targets = veiled(
        softTargetsFrom(problem, real.size(), mixed.rows, answers.pick(indices(real.size() + count)), stop), data);
    const Eigen::Index learnt = rows.rows() - heldOutRows;
    return {{rows.topRows(learnt), targets.topRows(learnt), real.labels.weights()},
            {rows.bottomRows(heldOutRows), targets.bottomRows(heldOutRows)},
            {answers.task(), answers.outputs().bottomRows(std::ssize(data.split.test))}};
}

Teacher teacherOfAnswers(const RunSetup& setup, const StopToken& stop)
{
    const Dataset& data = *setup.data;
    const AnsweredFile file = readAnswers(setup);
    const std::vector<int> order = learnableAmong(file.rows, setup);
    const Matrix rows = file.rows(order, Eigen::indexing::all);
    const Answers answers = file.answers.pick(order);
    // The spread of a numeric label is learnt from real rows, each with the answer at the nearest row of the file.
    const int real = answers.isRegression() ? std::min(1000, data.training.size()) : 0;
    const Eigen::VectorXi nearest =
        real > 0 ? Eigen::VectorXi(nearestAmong(data.training.features.topRows(real), rows, 1, stop))
                 : Eigen::VectorXi();
    const Answers withReal(answers.task(),
                           stackedRows({answers.pick({nearest.begin(), nearest.end()}).outputs(), answers.outputs()}));
    const Matrix targets =
        veiled(softTargetsFrom(setup.problem(), real, rows, withReal, stop).bottomRows(rows.rows()), data);

    Teacher teacher{{}, {}, answersAt(data.test.features, file)};
    const Eigen::Index part = std::min<Eigen::Index>(heldOutRows, rows.rows() / 10);
    const Eigen::Index unlearnt = teacher.atAsked.size() < data.test.size() ? part : 0;
    const Eigen::Index learnt = rows.rows() - part - unlearnt;
    teacher.learnt = {rows.topRows(learnt), targets.topRows(learnt)};
    teacher.heldOut = {rows.middleRows(learnt, part), targets.middleRows(learnt, part)};
    teacher.unlearnt = {rows.bottomRows(unlearnt), answers.outputs().bottomRows(unlearnt)};
    return teacher;
}

Notes checkAnswers(const RunSetup& setup)
{
    AnsweredFile file = readAnswers(setup);
    learnableAmong(file.rows, setup);
    for (Note& note : file.notes)
        note.cause = "In the answers: " + note.cause;
    return file.notes;
}

std::vector<std::string> answerColumnsAmong(const Sheet& sheet)
{
    std::vector<std::string> names;
    for (auto column = sheet.columns.rbegin();
         column != sheet.columns.rend() && (names.empty() || names.back() != "prediction"); ++column) {
        if (!column->name.starts_with("p_") && column->name != "prediction" && column->name != "lower" &&
            column->name != "upper")
            break;
        names.push_back(column->name);
    }
    return names;
}

} // namespace icd
