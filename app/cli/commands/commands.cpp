#include "app/cli/commands/commands.h"

#include <numeric>
#include <set>

namespace icd::cli {
namespace {

OptionList decisionOptions(const std::string& automatic = {})
{
    return {{"threshold",
             "Predict CLASS wherever its probability is at least P. Of two, a bare P is the rarer's." + automatic,
             "CLASS=P"},
            {"costs",
             "Predict the class of least expected cost. List TRUE=COST or TRUE:PREDICTED=COST; other mistakes cost 1.",
             "LIST"}};
}

OptionList predictionOptions()
{
    const OptionList own{
        {"keep", "Copy these columns of the queries into the result: names joined by commas, or all.", "COLUMNS"},
        {"strict", "Refuse queries that are unlike the training rows, instead of only saying so."},
        modelOption(),
        jsonOption()};
    return own + decisionOptions() + computeOptions() + readingOptions();
}

Option learnersOption()
{
    return {"learners",
            "Some of distilled, random, k-means, whole-table, xgboost, xgboost-tuned, xgboost-searched, random-forest, "
            "tree, boosting, mlp, tabnet, saint, vime, xgboost-on-distilled, xgboost-on-random, joined by commas. "
            "Default: all but xgboost-searched.",
            "LIST"};
}

Option output(const std::string& help, const std::string& name)
{
    return {.name = "out", .help = help, .valueName = name, .isRequired = true};
}

Option tableOutput(const std::string& what, const std::string& name)
{
    return output(fmt::format("Where to write the {}: CSV, .gz, .parquet, .xlsx, or - for standard output.", what),
                  name);
}

OptionList speedCaseOptions()
{
    return {{"points", "Default: 1000.", "N"},
            {"queries", "Default: 1024.", "N"},
            {"features", "Default: 20.", "N"},
            {"classes", "Default: 2.", "N"},
            recipeOption()};
}

std::vector<Command> commandsOfIcd()
{
    const OptionList running = distillationOptions() + computeOptions() + readingOptions();
    const OptionList distilling{
        output("Where to write the distilled table: CSV, .gz, .parquet or .xlsx. Its side file goes beside it.",
               "OUT.csv"),
        {"save", "Also save the whole run here, as it goes, to resume or replay.", "RUN.icdrun"},
        {"all-rows", "Once the score is known, learn from every row. The best recipe does so anyway."},
        {"hold-out", "Write the very points that were scored, which have not learnt the held-out rows."},
        {"portable", "Make plain rows for other learners, which need no side file. Default: 100 of them."},
        {"no-copies", "Keep every row away from the real ones. This is not anonymisation."},
        {"from", "Bring this export up to date with the table's new rows.", "OLD.csv"},
        {"teacher", "Add this frozen network to the teacher: kernel, mini, tabpfn-v1, tabpfn-v2 or a weight file.",
         "MODEL"},
        {"answers", "Learn another model's answers: this file's rows, with p_CLASS or prediction columns.", "FILE"},
        jsonOption()};

    OptionList merging{distilling.front()};
    std::ranges::copy_if(distilling + distillationOptions(), std::back_inserter(merging), [](const Option& option) {
        return std::set<std::string>{"portable", "min-group", "points", "steps", "minutes", "seed", "model", "json"}
            .contains(option.name);
    });
    const OptionList benchmarking{output("Where to keep the results. What is there already is not done again.", "DIR"),
                                  {"part", "Take only the Kth of N shares of the tables.", "K/N"},
                                  {"merge", "First take in the results of another --out folder. Repeatable.", "DIR"},
                                  learnersOption(),
                                  jsonOption()};
    const OptionList generating{{"out", tableOutput("table", {}).help, "OUT.csv"},
                                {"rows", "Default: 2000.", "N"},
                                {"noise", "Relative to what suits the shape. Default: 1.", "X"},
                                seedOption()};
    const OptionList pretraining{output("Where to write the weights, once a minute and at the end.", "FILE"),
                                 {"minutes", "How long to train. Default: 45.", "N"},
                                 {"from", "Go on from this weight file, instead of from nothing.", "FILE"},
                                 seedOption()};
    const Option interval{"interval",
                          "For a numeric label: the share of rows that are to lie from lower to upper. Default: 0.9.",
                          "SHARE"};
    const OptionList testedModel =
        OptionList{{"model", "A model's name, or a weight file. Default: kernel.", "M"}} + computeOptions();
    const Operand table{"DATA", "A table, or - for standard input."};
    const Operand context{"CONTEXT", "An export, or any small table."};
    const Operand queries{"QUERIES", "The rows to predict, or - for standard input."};
    return {{"distill",
             "Distil a table, or go on with a saved run.",
             {{"DATA", "A table, or a saved run."}},
             distilling + decisionOptions(" A P of auto is chosen on held-out rows.") + running},
            {"merge",
             "Join exports of one table from several sites.",
             {{"EXPORT", "The first export."}, {"OTHERS", "One or more exports with the same columns.", true, 99}},
             merging + computeOptions()},
            {"convert",
             "Write an export and its model as one ONNX file, or one SQL query.",
             {{"EXPORT", "An export, with its side file beside it."}},
             OptionList{output("Where to write it: a name that ends in .onnx or .sql.", "MODEL.onnx"),
                        {"keep", "In SQL, pass on these columns of the queries: names joined by commas.", "COLUMNS"},
                        {"test", "For a threshold of auto: labelled rows that the export has not learnt.", "FILE"},
                        modelOption(),
                        jsonOption()} +
                 decisionOptions(" A P of auto is chosen on the --test rows.")},
            {"predict",
             "Predict the label of each row of a file with an export, or any small table, as the context.",
             {context, queries},
             OptionList{tableOutput("predictions", "P.csv"), interval} + predictionOptions()},
            {"explain",
             "Say which columns count for and against each row's prediction.",
             {context, queries},
             OptionList{tableOutput("explanations", "E.csv")} + predictionOptions()},
            {"compare",
             "Score the distilled rows, other contexts and XGBoost on one split.",
             {table},
             OptionList{learnersOption(), jsonOption()} + running},
            {"benchmark",
             "Compare on every table of a folder, and sum the results up.",
             {{"FOLDER", "Its .csv and .csv.gz files are the tables."}},
             benchmarking + running},
            {"inspect",
             "Show how a table is read, or describe an export, a saved run or an attempt at a challenge.",
             {{"DATA", "The file, or - for standard input."}},
             OptionList{{"against", "Audit an export against the table that it was made from.", "TABLE"},
                        {"test", "With --against: rows that the export never learnt.", "FILE"},
                        jsonOption()} +
                 readingOptions()},
            {"example",
             "List the gallery's tables, or write the one that is named.",
             {{"NAME", "The table to write.", false}},
             generating},
            {"models",
             "List the models, or fetch one with \"download NAME\".",
             {{"download", "This word, to fetch a model.", false}, {"NAME", "The model to fetch.", false}},
             {jsonOption()}},
            {"devices", "List the processor and the GPUs, and say why any cannot be used.", {}, {jsonOption()}},
            {"pretrain",
             "Train a built-in model on synthetic tables.",
             {{"ARCHITECTURE", "mini or kernel."}},
             pretraining + computeOptions()},
            {"held-out",
             "Score a model on fixed synthetic tables.",
             {},
             OptionList{{"tasks", "Tables of each family. Default: 100.", "N"}} + testedModel},
            {"speed",
             "Time one step of distillation, and one prediction.",
             {},
             speedCaseOptions() + OptionList{modelOption(), jsonOption()} + computeOptions()},
            {"check-cuda",
             "Compare the GPU with the CPU. Without one, exit with 77.",
             {},
             speedCaseOptions() + testedModel}};
}

} // namespace

OptionList distillationOptions()
{
    return {
        {"points", "How many rows to distil to, over all classes. Default: as many as the table repays.", "N"},
        {"steps", "At most this many steps. 0 exports the starting points.", "N"},
        {"minutes",
         "At most this long; 0 is no limit. Default: 5 for a frozen network's best recipe, unless --steps is given.",
         "M"},
        recipeOption(),
        {"realistic", "Keep points typical of groups of rows even for one or two features, or in the paper's recipe."},
        {"free", "Let points roam, instead of keeping each typical of a group of rows."},
        {"min-group", "Write nothing that fewer rows or subjects share. Default: 5. 1 suits public data.", "N"},
        {"group", "Keep the rows that share this column's value in one part of the split.", "NAME"},
        {"order", "Test on the rows with this column's latest dates or highest numbers.", "NAME"},
        {"random-split", "Split at random, even where the rows seem to be grouped or in time order."},
        {"test", "Test on this file's rows, and none of the table's.", "FILE"},
        {"rate", "Adam's learning rate. Default: 0.03, or 0.01 for the paper's recipe.", "R"},
        {"batch", "Training rows per step. Default: about as many as points, up to 1024.", "N"},
        {"patience", "End learning after this many steps with no gain on validation rows. 0 never stops.", "N"},
        seedOption(),
        modelOption()};
}

int runIcd(const std::vector<std::string>& words, const RunCommand& run)
{
    std::vector<Command> commands = commandsOfIcd();
    for (Command& command : commands) {
        command.options.push_back({"quiet", "Print no progress, notes or summary."});
        command.run = [&run, name = command.name](const Arguments& arguments) { run(name, arguments); };
    }
    return runProgram({"icd", "In-context distillation: a few rows that stand for a large table."}, commands, words);
}

} // namespace icd::cli
