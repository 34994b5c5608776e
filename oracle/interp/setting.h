// Puts a function's input into an unusual setting that its attributes still allow.
#ifndef ORACLE_INTERP_SETTING_H
#define ORACLE_INTERP_SETTING_H

#include "oracle/interp/machine.h"

// Steps to the next setting that applies to the source's function. False after the last.
bool setting_next(const Program *source, const Function *function, Setting *setting);
// Requires arguments fresh from input_build, in the frame of `function`. Makes them keep the ranges
// that the model promises, whatever the setting.
void setting_apply(Machine *machine, const Program *source, const Function *function,
                   const Input *input);
// Appends a line, unless the setting is plain or shows in the arguments.
void setting_describe(const Program *source, const Setting *setting, Text *out);

#endif
