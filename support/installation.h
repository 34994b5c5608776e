// The files that come with the program, found from where it runs: in a build folder, or under a
// prefix that may have been moved since `make install`.
#ifndef SUPPORT_INSTALLATION_H
#define SUPPORT_INSTALLATION_H

#include "support/arena.h"

// The path of `name` beside the running program, whether or not it exists.
const char *installation_program_file(Arena *arena, const char *name);
// The absolute path of a data file or folder, such as "corpus"; null when it is absent.
const char *installation_data_file(Arena *arena, const char *name);

#endif
