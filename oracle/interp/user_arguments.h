// Argument values that the user wrote by hand. A mistake in one stops the run as unsupported.
#ifndef ORACLE_INTERP_USER_ARGUMENTS_H
#define ORACLE_INTERP_USER_ARGUMENTS_H

#include "oracle/interp/machine.h"

typedef enum {
  GIVEN_NOTHING,
  GIVEN_NULL,
  GIVEN_WORD, // one number, or a shape
  GIVEN_LIST,
} GivenKind;

// A view into the text of Input.given.
typedef struct {
  GivenKind kind;
  uint32_t argument;
  const char *start, *end;
  const char *next; // the numbers not yet taken
  uint64_t count;   // of the numbers in a list
  // Of a list whose nested lists are regular; otherwise it counts as flat.
  unsigned rank;
  int64_t shape[MAX_RANK];
} Given;

// Checks that the text names only arguments that exist, and each of them once.
void given_check(Machine *machine, const char *text, uint32_t argument_count);
// `text` may be null.
Given given_find(Machine *machine, const char *text, uint32_t argument);
_Noreturn void given_reject(Machine *machine, const Given *given, const char *format, ...)
    PRINTF_LIKE(3, 4);
// Reads a word such as 2000x? into `rank` and `shape`; a question mark becomes DYNAMIC.
void given_read_shape(Machine *machine, Given *given);
// The next number of a list, or a word's number again and again.
Cell given_number(Machine *machine, Given *given, const Type *scalar);
// Checks that a list has no numbers left.
void given_finish(Machine *machine, Given *given);

#endif
