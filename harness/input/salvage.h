// Takes a function that cannot be read out of a module's text, so that the others can be.
#ifndef HARNESS_INPUT_SALVAGE_H
#define HARNESS_INPUT_SALVAGE_H

#include "support/text.h"

// Makes the function around that line a declaration, or removes it if it is one, and appends its
// name. Every line keeps its number. False when no function is there.
bool salvage_without_function(Text *source, unsigned line, Text *name);

#endif
