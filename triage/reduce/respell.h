// Changes to a module's generic text: a type wherever it stands, or one number.
// Types and attributes are immutable and nest in every dialect's own way, but their text is
// uniform.
#ifndef TRIAGE_REDUCE_RESPELL_H
#define TRIAGE_REDUCE_RESPELL_H

#include "support/text.h"

enum { RESPELL_VARIANTS = 6 };

// The places of one text, which it borrows.
typedef struct Respeller Respeller;
Respeller *respeller_create(const char *text);
// Takes null too.
void respeller_destroy(Respeller *respeller);

// The number of places at which `respell` can be tried.
size_t respell_place_count(const Respeller *respeller);
// Appends the changed text. False when the variant does not apply at place number `index`.
bool respell(const Respeller *respeller, size_t index, unsigned variant, Text *out);
// Appends the text without the entries of its data layout that nothing in it can depend on.
// Unless that `is_final`, it keeps what other integer types would need.
void respell_trim_layout(const char *text, bool is_final, Text *out);
// Whether a struct holds a number of over 32 bits, which MLIR's default layout puts elsewhere than
// any usual target does.
bool respell_has_wide_member(const char *text);
// How unusual the text's scalar types are. A change to i32 lowers this, though it may add letters.
size_t respell_type_weight(const char *text);

#endif
