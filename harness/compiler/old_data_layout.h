// MLIR 19 spells a data layout in another way, and would read no program that states one.
#ifndef HARNESS_COMPILER_OLD_DATA_LAYOUT_H
#define HARNESS_COMPILER_OLD_DATA_LAYOUT_H

#include "harness/process/run_program.h"

// Whether the run stumbled over a layout in the present spelling.
bool old_data_layout_is_needed(const ProgramRun *run);
// Appends the source with its layouts in the old spelling, less the entries that came later and
// say nothing of memory. Lines keep their numbers.
void old_data_layout_spell(const char *source, Text *out);

#endif
