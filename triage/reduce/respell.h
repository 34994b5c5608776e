// Changes to a module's generic text: a type wherever it stands, or one number.
// Types and attributes are immutable and nest in every dialect's own way, but their text is
// uniform.
#ifndef TRIAGE_REDUCE_RESPELL_H
#define TRIAGE_REDUCE_RESPELL_H

#include "support/text.h"

enum { RESPELL_VARIANTS = 6 };

// The number of places at which `respell` can be tried.
size_t respell_place_count(const char *text);
// Appends the changed text. False when the variant does not apply at place number `index`.
bool respell(const char *text, size_t index, unsigned variant, Text *out);
// How unusual the text's scalar types are. A change to i32 lowers this, though it may add letters.
size_t respell_type_weight(const char *text);

#endif
