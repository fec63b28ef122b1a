#include "core/base/json.h"
#include "tests/app/programs.h"

#include <QDir>
#include <QRegularExpression>

namespace icd::test {
namespace {

/// The places in `released` that a script could no longer read in `current`. The values themselves may differ.
std::string lostFrom(const Json& released, const Json& current, const std::string& place = {})
{
    if (released.is_null() || (released.is_number() && current.is_number()))
        return {};
    if (released.type() != current.type())
        return fmt::format("{} is now {}. ", place, current.type_name());
    std::string lost;
    if (released.is_object()) {
        for (const auto& [key, value] : released.items())
            lost += current.contains(key) ? lostFrom(value, current[key], fmt::format("{}/{}", place, key))
                                          : fmt::format("{}/{} is gone. ", place, key);
    } else if (released.is_array()) {
        if (current.empty() && !released.empty())
            return place + " is now empty. ";
        for (std::size_t index = 0; index < std::min(released.size(), current.size()); ++index)
            lost += lostFrom(released[index], current[index], fmt::format("{}/{}", place, index));
    }
    return lost;
}

/// By the steps that CHANGELOG.md gives.
std::string upgraded(const std::string& command)
{
    return QString::fromStdString(command)
        .replace("icd-engine speed", "icd speed --json")
        .replace("icd-engine", "icd")
        .remove(" --architecture")
        .remove(" --reference-size")
        .toStdString();
}

} // namespace

/// The fixture holds what the programs of 1.0.0 did with each command in turn: the exit status, the flags in the help,
/// the JSON, and the new files, with each CSV's header.
class ReleasedTest : public QObject {
    Q_OBJECT

private slots:
    void aLostKeyOrAnotherTypeIsNoticed()
    {
        COMPARE_TEXT(lostFrom(parseJson(R"({"a": [{"b": 1, "c": 2, "d": 3}], "e": null})"),
                              parseJson(R"({"a": [{"b": 0.5, "c": "2"}], "e": 4, "f": 5})")),
                     "/a/0/c is now string. /a/0/d is gone. ");
        COMPARE_TEXT(lostFrom(parseJson(R"({"a": [1]})"), parseJson(R"({"a": []})")), "/a is now empty. ");
    }

    void aScriptForTheFirstReleaseStillWorks()
    {
        const Scratch scratch;
        QVERIFY(QDir(scratch.qtPath("")).mkdir("tables"));
        scratch.write("tables/apples.csv", readFile(sourcePath("tests/run/fixtures/v1-source.csv"), 1 << 20));
        const Json script = parseJson(readFile(sourcePath("tests/app/fixtures/1.0.0.json"), 1 << 20));
        QVERIFY(!script.empty());
        for (const Json& line : script) {
            const std::string command = upgraded(line["command"]);
            const QStringList words = QString::fromStdString(command).split(' ');
            const Outcome outcome = run(program(words[0]), words.mid(1), scratch.qtPath(""));
            QVERIFY2(outcome.status == line["status"], fmt::format("{}: {}", command, outcome.errors).c_str());

            Json released = line.value("json", Json());
            if (words.contains("--bins") && released.contains("classes") && released["classes"].is_object())
                released["classes"] = Json::object(); // Their names hold edges, which are now round.
            std::string lost = lostFrom(released, parseJson(outcome.output.toStdString()));
            const QStringList offered = QString(outcome.output).split(QRegularExpression("[^a-z-]+"));
            for (const std::string& flag : line.value("flags", std::vector<std::string>()))
                lost += offered.contains(QString::fromStdString(flag)) || flag == "--reference-size"
                            ? ""
                            : flag + " is gone. ";
            for (const auto& [name, header] : line.value("files", std::map<std::string, Json>())) {
                if (!QFileInfo::exists(scratch.qtPath(name)))
                    lost += name + " is not written. ";
                else if (header.is_string() && !scratch.read(name).starts_with(header.get<std::string>()))
                    lost += name + " has other columns. ";
            }
            QVERIFY2(lost.empty(), fmt::format("{}: {}", command, lost).c_str());
        }
    }
};

const bool isReleasedTestRegistered = registerTest<ReleasedTest>();

} // namespace icd::test

#include "released_test.moc"
