#pragma once

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/distill/recipe.h"
#include "core/tensors/device.h"
#include "core/table/read_options.h"

#include <QCommandLineParser>

namespace icd::cli {

using OptionList = QList<QCommandLineOption>;

/// A parsed command line. Whatever is wrong with it becomes an InputError.
class Arguments {
public:
    Arguments(const QStringList& words, const OptionList& options);

    bool has(const QString& option) const { return m_parser.isSet(option); }
    std::string text(const QString& option, const std::string& fallback = {}) const;
    std::string requiredText(const QString& option) const;
    std::vector<std::string> texts(const QString& option) const;
    std::vector<std::string> operands() const;

    template <typename Number>
    std::optional<Number> number(const QString& option, Number least, Number most) const
    {
        if (!has(option))
            return {};
        const std::string given = text(option);
        Number value{};
        const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
        if (error != std::errc() || *end != '\0' || !(value >= least && value <= most)) {
            throw InputError(concat("--", option.toStdString(), " needs a ", std::is_integral_v<Number> ? "whole " : "",
                                    "number from ", least, " to ", most, ", not ", inQuotes(given), "."));
        }
        return value;
    }

    template <typename Value>
    std::optional<Value> choice(const QString& option, const std::vector<std::pair<std::string, Value>>& choices) const
    {
        if (!has(option))
            return {};
        std::vector<std::string> names;
        for (const auto& [name, value] : choices) {
            if (name == text(option))
                return value;
            names.push_back(name);
        }
        throw InputError(concat("--", option.toStdString(), " takes ", listed(names, names.size()), ", not ",
                                inQuotes(text(option)), "."));
    }

private:
    QCommandLineParser m_parser;
};

// Options that several commands share, each with the function that reads it.

QCommandLineOption jsonOption();
QCommandLineOption modelOption();

QCommandLineOption recipeOption();
Recipe recipeOf(const Arguments& arguments);

QCommandLineOption seedOption();
std::uint64_t seedOf(const Arguments& arguments);

OptionList computeOptions();
int threadsOf(const Arguments& arguments);
/// Sets this thread up for computing, and returns the device.
Device startComputing(const Arguments& arguments);

OptionList readingOptions();
ReadOptions readOptionsOf(const Arguments& arguments);

/// One line for each option, for a help text.
std::string describeOptions(const OptionList& options);

} // namespace icd::cli
