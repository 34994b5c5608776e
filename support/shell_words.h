// Reads a command as a POSIX shell would split it, and runs nothing.
#ifndef SUPPORT_SHELL_WORDS_H
#define SUPPORT_SHELL_WORDS_H

#include "support/arena.h"

#define SHELL_OPERATORS "|&;"

// The next word, or null at the end of a command.
const char *shell_next_word(Arena *arena, const char **at);

#endif
