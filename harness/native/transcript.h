// What a run showed, a line an observation, with `?` for what the source leaves unknown.
// Two runs agree when their transcripts are the same text.
#ifndef HARNESS_NATIVE_TRANSCRIPT_H
#define HARNESS_NATIVE_TRANSCRIPT_H

#include "oracle/compare/recorded_run.h"

// What the interpreter saw.
void transcript_expected(const RecordedRun *replica, Text *out);
// From a driver's lines, which start at its banner. Returns where the next driver's would.
const char *transcript_read(const RecordedRun *replica, const char *lines, Text *out);
// The same with `?` for each word that has any unknown bit, so that the rest is the driver's text.
void transcript_pattern(const RecordedRun *replica, const char *lines, Text *out);
// Appends the first place where two different transcripts part, on one line.
void transcript_difference(const char *first_name, const Text *first, const char *second_name,
                           const Text *second, Text *out);

#endif
