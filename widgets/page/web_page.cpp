#include "widgets/page/web_page.h"

#include "core/base/text.h"
#include "core/desktop/lessons/projector.h"
#include "core/desktop/lessons/replay.h"
#include "core/desktop/resource.h"
#include "widgets/lessons/typesetting.h"
#include "widgets/page/slide_packer.h"
#include "widgets/style/controls.h"
#include "widgets/style/theme.h"

#include "core/data/examples/examples.h"
#include <QCryptographicHash>

namespace icd {
namespace {

constexpr int pageFormatVersion = 1;
// Of one card. A long reel is thinned to its share, but never to fewer than the least.
constexpr int slidesOnPage = 130;
constexpr int leastSlidesOfReel = 13;

/// With coordinates times `scale`, rounded.
std::string svgPathOf(const QPainterPath& path, double scale)
{
    std::string text;
    for (int index = 0; index < path.elementCount(); ++index) {
        const QPainterPath::Element element = path.elementAt(index);
        text += fmt::format("{}{} {}", std::string(1, "MLC "[element.type]), qRound(scale * element.x),
                            qRound(scale * element.y));
    }
    return text;
}

std::string svgOfFormula(const std::string& latex, bool standsAlone)
{
    constexpr double fineness = 4;
    const SetFormulaBox box = typeset(latex, standsAlone);
    const auto ems = [](double length) { return decimalText(1.15 * length / SetFormulaBox::em) + "em"; };
    return fmt::format("{}{}{}{}{}{} {} {}{}{};vertical-align:{}{}{}{}", R"(<svg role="img" class="formula)",
                       standsAlone ? " alone" : "", R"(" aria-label=")", plainProse(latex), R"(" viewBox="0 )",
                       qRound(-fineness * box.ascent), qRound(fineness * box.width),
                       qRound(fineness * (box.ascent + box.descent)), R"(" style="width:)", ems(box.width),
                       ems(-box.descent), R"("><path d=")", svgPathOf(box.path, fineness), R"("/></svg>)");
}

std::string pageHtmlOf(const Prose& prose, const Lesson& lesson)
{
    return finishedHtml(prose, svgOfFormula, [&](const std::string& name, const std::string& description) {
        const std::string& bytes = lesson.pictures.at(name);
        return fmt::format("{}{}{}{};base64,{}{}", R"(<img alt=")", plainProse(description), R"(" src="data:)",
                           mediaTypeOf(bytes), QByteArray::fromStdString(bytes).toBase64().toStdString(), R"(">)");
    });
}

Json wordsOf(const Card& card, const Lesson& lesson)
{
    Json words{
        {"title", card.title}, {"text", pageHtmlOf(card.text, lesson)}, {"maths", pageHtmlOf(card.maths, lesson)}};
    if (!card.question)
        return words;
    Json& question = words["question"] = {{"isPrediction", card.question->isPrediction},
                                          {"prompt", pageHtmlOf(card.question->prompt, lesson)},
                                          {"explanation", pageHtmlOf(card.question->explanation, lesson)}};
    for (const Question::Option& option : card.question->options)
        question["options"].push_back({{"text", pageHtmlOf(option.text, lesson)}, {"isRight", option.isRight}});
    return words;
}

/// Every way to set the dials, with the last dial changing fastest.
std::vector<std::vector<int>> everySetting(const std::vector<Dial>& dials)
{
    std::vector<std::vector<int>> settings(1);
    for (const Dial& dial : dials) {
        for (const std::vector<int>& earlier : std::exchange(settings, {})) {
            for (int option = 0; option < std::ssize(dial.options); ++option)
                settings.emplace_back(earlier).push_back(option);
        }
    }
    return settings;
}

Json packReel(Projector& projector, int mostSlides, SlidePacker& packer, const std::function<void(double)>& report)
{
    Json reel{{"start", 0}};
    int stride = 1;
    for (int index = 0; index < projector.reel().slides; ++index) {
        const Slide slide = projector.next();
        const int count = projector.reel().slides;
        const bool opens = index == std::min(projector.card().firstSlide, count - 1);
        stride = (count + mostSlides - 1) / mostSlides;
        if (opens)
            reel["start"] = reel["slides"].size();
        if (opens || index % stride == 0 || index + 1 == count)
            reel["slides"].push_back(packer.pack(slide));
        report((index + 1.0) / count);
    }
    reel["rate"] = projector.reel().slidesPerSecond / stride;
    return reel;
}

Json pageThemeOf(bool dark)
{
    const Look look = Look::ofTheme(dark);
    Json theme{{"paper", look.paper.name().toStdString()}};
    for (const QColor& colour : {look.ink, look.faint, look.accent})
        theme["inks"].push_back(colour.name().toStdString());
    return theme;
}

/// The data goes in compressed and in base 64, so nobody's words can end the element that holds them.
std::string assemble(const std::string& title, const Json& data)
{
    const QString script = pageScript();
    const QByteArray packed =
        qCompress(QByteArray::fromStdString(data.dump(-1, ' ', false, Json::error_handler_t::replace)));
    return resourceText(":/page/page.html")
        .arg(qs(plainProse(title)),
             QString(QCryptographicHash::hash(script.toUtf8(), QCryptographicHash::Sha256).toBase64()),
             resourceText(":/page/page.css"), QString(packed.mid(4).toBase64()), script) // Qt puts the length first.
        .toStdString();
}

Json liveCardOf(const Card& card, Material& material, const Json& ground)
{
    const auto listOf = [](const LabelledRows& rows) {
        Json list = Json::array();
        for (int row = 0; row < rows.size(); ++row)
            list.push_back(
                {roundedTo(rows.features(row, 0), 5), roundedTo(rows.features(row, 1), 5), rows.labels.stratum(row)});
        return list;
    };
    const Choices& choices = card.choices;
    const Region& region = material.region();
    Json live{{"ground", ground},
              {"region", {region.left, region.right, region.bottom, region.top}},
              {"training", listOf(material.training())},
              {"test", listOf(material.test())},
              {"points", listOf(card.placesPoints() ? choices.placed : material.distilledTo(0)->at(0)->context)},
              {"mostPoints", choices.mostPoints},
              {"goal", choices.goal ? Json(*choices.goal) : Json()}};
    if (const Eigen::Vector2f query = choices.queryAmong(material.training()); !card.placesPoints())
        live["query"] = {query.x(), query.y()};
    else
        live["bar"] = choices.goal ? *choices.goal : material.accuracyOf(optimisersAnswer(material, choices));
    return live;
}

Json pageDataOf(const LessonPtr& lesson, const std::shared_ptr<const RunInfo>& open, PageRows rows, int slidesOfCard,
                const ReportProgress& progress, const StopToken& stop)
{
    Json data{
        {"version", pageFormatVersion}, {"title", lesson->title}, {"themes", {pageThemeOf(false), pageThemeOf(true)}}};
    for (int label = 0; label < Look::shapeCount; ++label) {
        data["shapes"].push_back(svgPathOf(Look::classShape(label), 100));
        for (const int dark : {0, 1})
            data["classColours"][dark].push_back(Look::ofTheme(dark == 1).classColour(label).name().toStdString());
    }
    SlidePacker packer(rows == PageRows::Included);
    std::shared_ptr<Material> material;
    for (const Card& card : lesson->cards) {
        const auto done = static_cast<double>(data["cards"].size());
        Json& packed = data["cards"].emplace_back(wordsOf(card, *lesson));
        packed.update({{"dials", Json::array()}, {"reels", Json::array()}, {"options", card.choices.options}});
        if (!card.exhibit)
            continue;
        for (const Dial& dial : card.exhibit->dials)
            packed["dials"].push_back({{"name", dial.name}, {"options", dial.options}});

        const std::vector<std::vector<int>> settings = everySetting(card.exhibit->dials);
        const auto count = static_cast<int>(settings.size());
        for (int index = 0; index < count; ++index) {
            Choices choices = card.choices;
            choices.options = settings[index];
            Projector projector(lesson, card, choices, open, material);
            packed["reels"].push_back(
                packReel(projector, std::max(leastSlidesOfReel, slidesOfCard / count), packer, [&](double share) {
                    stop.check();
                    progress((done + (index + share) / count) / static_cast<double>(lesson->cards.size()));
                }));
            material = projector.material();
        }
        // Of the models, a page can run only vote.
        if (card.placesPoints() || card.exhibit->name == voteModelName)
            packed.update(
                rows == PageRows::Included
                    ? Json{{"live", liveCardOf(card, *material,
                                               packed["reels"][0]["slides"][0]["parts"][0]["stage"]["ground"])}}
                    : Json{{"needsRows", true}});
    }
    data["pool"] = packer.pool();
    return data;
}

/// As resources/page/playground.js takes it. A shape's noise is in proportion to its setting, so two tables give any
/// other.
Json shapeOf(const Example& example)
{
    constexpr int rows = 1500;
    const Table clean = makeExample(example.name, {rows, 0});
    const Table noisy = makeExample(example.name, {rows, 1});
    const auto at = [](const Table& table, int column, int row) {
        return std::lround(1000 * (*table.columns[column].numbers)[row]);
    };
    Json cells = Json::array();
    for (int row = 0; row < rows; ++row)
        cells.insert(cells.end(), {at(clean, 0, row), at(clean, 1, row), at(noisy, 0, row) - at(clean, 0, row),
                                   at(noisy, 1, row) - at(clean, 1, row), (*clean.label().codes)[row]});
    return {{"name", example.name}, {"title", example.title}, {"classes", clean.classes()}, {"rows", cells}};
}

Card recordedCard(const char* title, const char* text, const char* name)
{
    const Exhibit& exhibit = *std::ranges::find(everyExhibit(), name, &Exhibit::name);
    return {.title = title,
            .text = text,
            .exhibit = std::make_shared<const Exhibit>(exhibit),
            .firstSlide = exhibit.opensAtEnd ? std::numeric_limits<int>::max() : 0};
}

} // namespace

QString pageScript()
{
    QString script;
    for (const char* name : {"drawing", "vote", "live_stage", "live_card", "tables", "playground", "player"})
        script += resourceText(QString(":/page/%1.js").arg(name));
    return script;
}

std::string webPageOf(const LessonPtr& lesson, const std::shared_ptr<const RunInfo>& open, PageRows rows,
                      const ReportProgress& progress, const StopToken& stop)
{
    return assemble(lesson->title, pageDataOf(lesson, open, rows, slidesOnPage, progress, stop));
}

std::string playgroundPage(const ReportProgress& progress, const StopToken& stop)
{
    const auto lesson = std::make_shared<const Lesson>(Lesson{
        "In-context distillation: a playground",
        {{"Playground"},
         recordedCard("The paper's Figure 1",
                      "<p>Ma, Thomas, Yu and Caterini move the points through a frozen, pretrained network, and learn "
                      "nothing else. These are the same sixteen at four steps.</p><p>This is a recording. The network "
                      "is <code>mini</code>, a small one with TabPFN's architecture, and not the published TabPFN.</p>",
                      "four-steps"),
         recordedCard("The same, step by step",
                      "<p>Press play, and watch the trails. The points need not stay among the rows: they go wherever "
                      "the network draws the right boundary from them.</p>",
                      "distillation")}});
    RunInfo moons;
    moons.data =
        std::make_shared<const Dataset>(makeDataset(std::make_shared<const Table>(makeExample("double-moons")), 0,
                                                    {{}, 2, mostClasses, 0, {}}, {.guardsAgainstLeaks = true}));
    Json data = pageDataOf(lesson, std::make_shared<const RunInfo>(moons), PageRows::Included, slidesOnPage / 4,
                           progress, stop);
    for (const Example& example : examples()) {
        if (const Table sample = makeExample(example.name, {100}); sample.columns.size() == 3 && !sample.isRegression())
            data["playground"].push_back(shapeOf(example));
    }
    return assemble(lesson->title, data);
}

} // namespace icd
