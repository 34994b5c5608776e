// IR as text for another version of MLIR, and back. Custom syntax drifts between versions, so this
// is the generic form; drift.c has what changes even there.
#ifndef HARNESS_COMPILER_EXCHANGE_H
#define HARNESS_COMPILER_EXCHANGE_H

#include "support/generic_reader.h"
#include "support/text.h"

// Of a compiler, beside the linked MLIR. An earlier one gets the custom form, since the generic one
// shows how properties are stored, and that has changed more.
typedef enum { ERA_EARLIER, ERA_SAME, ERA_LATER } Era;

// Whether it was read from text. A witness then speaks of its lines, so locations must travel too.
bool exchange_has_locations(MlirOperation module);
// Whether it has an op or a type of a dialect that the linked MLIR lacks.
bool exchange_has_opaque(MlirOperation module);
void exchange_drop_layout(MlirOperation module);

// Appends the module. Without locations it has no aliases either, and so can stand inside another.
void exchange_print(MlirOperation module, Era era, bool located, Text *out);
// Makes printed IR quicker to parse.
void exchange_unindent(Text *text);
GenericReader exchange_reader(MlirContext context);
// Requires text that its own compiler has verified. A property that the linked MLIR lacks becomes
// an attribute, so that the oracle sees it. Null, with one line appended to `error`, when the
// oracle could not rely on the result.
MlirModule exchange_read(GenericReader *reader, const Text *source, Text *error);

#endif
