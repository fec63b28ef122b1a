#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace icd {

/// A piece of mathematics, as a tree that is ready to be set.
struct Formula {
    enum class Kind : std::uint8_t {
        // These have a `text`.
        Variable,
        Upright,
        Operation, ///< Between two terms, as + is.
        Relation,
        Punctuation,
        Function, ///< A name such as log.
        Limit,    ///< A name such as max, whose subscript goes under it.
        Large,    ///< A sum or a product.
        Space,    ///< One character for each sixth of an em.
        Break,
        // These have `parts`.
        Row,
        Bold,
        Accent,   ///< `text` goes above its one part.
        Root,     ///< Of its one part.
        Fraction, ///< Above, and below.
        Scripts,  ///< The base, the subscript and the superscript.
        Fenced,   ///< The left bracket, the body and the right bracket.
    };

    Kind kind = Kind::Row;
    std::string text = {};
    std::vector<Formula> parts = {};
};

/// Reads the part of LaTeX that docs/lessons.md lists. Throws BadContents for anything else.
Formula parseFormula(const std::string& latex);

} // namespace icd
