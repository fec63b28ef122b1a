#include "core/desktop/lessons/formula.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QStringList>
#include <map>

namespace icd {
namespace {

using FormulaKind = Formula::Kind;

constexpr int deepestFormula = 30;
constexpr int longestFormula = 2000;

/// Every command that stands for one sign or name.
const std::map<QString, Formula>& formulaSigns()
{
    static const std::map<QString, Formula> all = [] {
        std::map<QString, Formula> signs{{"\\,", {FormulaKind::Space, " "}},
                                         {"\\;", {FormulaKind::Space, "  "}},
                                         {"\\ ", {FormulaKind::Space, "  "}},
                                         {"\\quad", {FormulaKind::Space, std::string(6, ' ')}},
                                         {"\\qquad", {FormulaKind::Space, std::string(12, ' ')}},
                                         {"\\argmin", {FormulaKind::Limit, "arg min"}},
                                         {"\\argmax", {FormulaKind::Limit, "arg max"}},
                                         {"\\\\", {FormulaKind::Break}}};
        const auto add = [&](FormulaKind kind, const QString& entries) { // Each "name=sign", or a name alone.
            for (const QString& entry : entries.split(' '))
                signs["\\" + entry.section('=', 0, 0)] = {kind, entry.section('=', -1).toStdString()};
        };
        add(FormulaKind::Variable, "alpha=α beta=β gamma=γ delta=δ epsilon=ϵ varepsilon=ε zeta=ζ eta=η theta=θ iota=ι "
                                   "kappa=κ lambda=λ mu=μ nu=ν xi=ξ pi=π rho=ρ sigma=σ tau=τ upsilon=υ phi=ϕ varphi=φ "
                                   "chi=χ psi=ψ omega=ω ell=ℓ partial=∂");
        add(FormulaKind::Upright, "Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Phi=Φ Psi=Ψ Omega=Ω nabla=∇ "
                                  "infty=∞ top=⊤ prime=′ dots=… ldots=… cdots=⋯ forall=∀ exists=∃ int=∫ langle=⟨ "
                                  "rangle=⟩ |=‖ { } % $ # _ &");
        add(FormulaKind::Operation, "times=× cdot=⋅ pm=± div=÷ cup=∪ cap=∩ circ=∘ odot=⊙");
        add(FormulaKind::Relation, "le=≤ leq=≤ ge=≥ geq=≥ ne=≠ neq=≠ approx=≈ sim=∼ propto=∝ equiv=≡ in=∈ notin=∉ "
                                   "subset=⊂ to=→ rightarrow=→ leftarrow=← gets=← Rightarrow=⇒ mid=| ll=≪ gg=≫");
        add(FormulaKind::Function, "log ln exp sin cos tan tanh det arg Pr");
        add(FormulaKind::Limit, "min max lim");
        add(FormulaKind::Large, "sum=∑ prod=∏");
        return signs;
    }();
    return all;
}

/// Unicode's own script or double-struck capitals. Those that it had first lie apart from the others.
std::string fancyCapitals(const QString& letters, bool isScript)
{
    const QString early = isScript ? "BℬEℰFℱHℋIℐLℒMℳRℛ" : "CℂHℍNℕPℙQℚRℝZℤ";
    QString fancy;
    for (const QChar letter : letters) {
        if (letter < 'A' || letter > 'Z')
            throw BadContents("\\mathcal and \\mathbb take only capitals");
        const char32_t usual = (isScript ? 0x1D49C : 0x1D538) + (letter.unicode() - 'A');
        fancy += early.contains(letter) ? early.mid(early.indexOf(letter) + 1, 1) : QString::fromUcs4(&usual, 1);
    }
    return fancy.toStdString();
}

class FormulaReader {
public:
    explicit FormulaReader(QString latex) : m_rest(std::move(latex)) {}

    /// Up to the token `end`, which for the whole formula is empty.
    Formula rowUntil(const QString& end)
    {
        Formula row;
        for (QString token = take(); token != end; token = take()) {
            if (token.isEmpty())
                throw BadContents(fmt::format("a {} is missing", end.toStdString()));
            if (token == "_" || token == "^")
                attachScript(row, token == "_" ? 1 : 2);
            else
                row.parts.push_back(atom(token));
        }
        return row;
    }

private:
    QString take()
    {
        m_rest = m_rest.trimmed();
        qsizetype length = m_rest.startsWith('\\') || (!m_rest.isEmpty() && m_rest[0].isHighSurrogate()) ? 2 : 1;
        while (m_rest.startsWith('\\') && length < m_rest.size() && m_rest[1].isLetter() && m_rest[length].isLetter())
            ++length;
        const QString token = m_rest.left(length);
        m_rest.remove(0, length);
        return token;
    }

    /// What stands in the next braces, as it is.
    QString words()
    {
        if (take() != "{" || !m_rest.contains('}'))
            throw BadContents("words need braces around them");
        const QString text = m_rest.section('}', 0, 0);
        m_rest.remove(0, text.size() + 1);
        return text;
    }

    void attachScript(Formula& row, int place)
    {
        if (row.parts.empty())
            row.parts.emplace_back();
        Formula& last = row.parts.back();
        if (last.kind != FormulaKind::Scripts)
            last = {FormulaKind::Scripts, {}, {last, {}, {}}};
        if (!last.parts[place].parts.empty())
            throw BadContents("one sign has two subscripts or two superscripts");
        last.parts[place].parts.push_back(atom(take()));
    }

    Formula atom(const QString& token)
    {
        if (token.isEmpty())
            throw BadContents("it ends too soon");
        if (token == "}" || token == "\\right" || token == "_" || token == "^" || token == "&")
            throw BadContents(fmt::format("a {} is out of place", token.toStdString()));
        if (++m_depth > deepestFormula)
            throw BadContents("it is nested too deeply");
        Formula read = token == "{" ? rowUntil("}") : token.startsWith('\\') ? command(token) : character(token);
        --m_depth;
        return read;
    }

    static Formula character(QString sign)
    {
        sign.replace('-', "−").replace('*', "∗").replace('\'', "′");
        return {sign[0].isLetter()                  ? FormulaKind::Variable
                : QString("+−×∗").contains(sign)    ? FormulaKind::Operation
                : QString("=<>:≤≥≈").contains(sign) ? FormulaKind::Relation
                : QString(",;").contains(sign)      ? FormulaKind::Punctuation
                                                    : FormulaKind::Upright,
                sign.toStdString()};
    }

    Formula command(const QString& name)
    {
        static const std::map<QString, std::string> accents{{"\\hat", "ˆ"}, {"\\bar", "¯"}, {"\\tilde", "˜"}};
        if (formulaSigns().contains(name))
            return formulaSigns().at(name);
        if (accents.contains(name))
            return {FormulaKind::Accent, accents.at(name), {atom(take())}};
        if (name == "\\frac")
            return {FormulaKind::Fraction, {}, {atom(take()), atom(take())}};
        if (name == "\\sqrt" && m_rest.startsWith('['))
            throw BadContents("\\sqrt takes no index");
        if (name == "\\sqrt" || name == "\\mathbf")
            return {name == "\\sqrt" ? FormulaKind::Root : FormulaKind::Bold, {}, {atom(take())}};
        if (name == "\\text" || name == "\\mathrm" || name == "\\operatorname")
            return {name == "\\operatorname" ? FormulaKind::Function : FormulaKind::Upright, words().toStdString()};
        if (name == "\\mathcal" || name == "\\mathbb")
            return {FormulaKind::Upright, fancyCapitals(words(), name == "\\mathcal")};
        if (name == "\\left")
            return {FormulaKind::Fenced, {}, {atom(take()), rowUntil("\\right"), atom(take())}};
        throw BadContents(fmt::format("{} is not among the commands that lessons have", printable(name.toStdString())));
    }

    QString m_rest;
    int m_depth = 0;
};

} // namespace

Formula parseFormula(const std::string& latex)
{
    if (latex.size() > longestFormula)
        throw BadContents(fmt::format("it is longer than {} characters", longestFormula));
    return FormulaReader(QString::fromStdString(latex)).rowUntil({});
}

} // namespace icd
