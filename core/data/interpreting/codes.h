#pragma once

#include "core/data/interpreting/sheet.h"

// Whole numbers that name things, rather than count or measure them.

namespace icd {

/// Such as 06116: it has a leading zero, and is too long to be a padded month or hour.
bool isPaddedCode(std::string_view cell);

/// How many digits every cell has, if some are padded to that. Otherwise 0.
int paddedWidth(const SheetColumn& cells);

/// Whether whole numbers are postcodes or the like, by their padding or the column's name.
bool holdsCodes(const SheetColumn& cells, const Column& numbers);

/// Whether whole numbers tell rows or people apart, and so say nothing about new ones.
bool holdsIdentifiers(const Column& numbers);

/// In small letters with single spaces: "customer no" for CustomerNo and for CUSTOMER_NO.
std::string wordsOfName(const std::string& name);

/// Such as "patient" or "CustomerNo".
bool isNamedAsPerson(const std::string& name);

/// Such as "id", "user_id" or "TicketID".
bool isNamedAsIdentifier(const std::string& name);
/// Such as "patient" or "user_id".
bool isNamedAsGroup(const std::string& name);

} // namespace icd
