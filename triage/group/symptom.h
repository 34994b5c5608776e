// What groups failures into bugs: the guilty pass, the class of verdict and a symptom.
#ifndef TRIAGE_GROUP_SYMPTOM_H
#define TRIAGE_GROUP_SYMPTOM_H

#include "oracle/program/verdict.h"
#include "support/text.h"

// Each function appends to `out`.

// The first line without its location, numbers, value names and type parameters.
void symptom_generalize(const char *message, Text *out);
// The symptom of a compiler's diagnostic: generalized, and without quoted op names and types.
void symptom_of_diagnostic(const char *diagnostic, Text *out);
// The symptom of a death: the fatal error in its log, or else the innermost frames that say
// something. Frames are demangled names, innermost first, and null where unknown. May be empty.
void symptom_of_crash(const char *log, const char *const *frames, size_t frame_count, Text *out);
// The last fatal error or failed assertion in a log, as it stands there. May be empty.
void symptom_fatal_lines(const char *log, Text *out);
// The same on one line. An assertion is its file, function and condition.
void symptom_fatal_error(const char *log, Text *out);

// Containers, walkers and the IR's own accessors are where any pass's bad pointer ends up.
bool symptom_frame_is_telling(const char *frame);

void symptom_signature(Verdict verdict, const char *pass, const char *symptom, Text *out);
// Whether the signature names an assertion, a fatal error, or offsets in a stripped file.
bool symptom_is_of_one_build(const char *signature);

#endif
