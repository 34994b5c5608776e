// Argument values that the user wrote by hand. A mistake in one stops the run as unsupported.
#ifndef ORACLE_INTERP_USER_ARGUMENTS_H
#define ORACLE_INTERP_USER_ARGUMENTS_H

#include "oracle/interp/machine.h"

typedef enum {
  GIVEN_NOTHING,
  GIVEN_NULL,
  GIVEN_WORD, // one number, or a shape
  GIVEN_LIST,
} UserArgumentKind;

// A view into the text of Input.given.
typedef struct {
  UserArgumentKind kind;
  uint32_t argument;
  const char *start, *end;
  const char *next; // the numbers not yet taken
  uint64_t count;   // of the numbers in a list
  // Of a list whose nested lists are regular; otherwise it counts as flat.
  unsigned rank;
  int64_t shape[MAX_RANK];
} UserArgument;

// Checks that the text names only arguments that exist, and each of them once.
void user_argument_check(Machine *machine, const char *text, uint32_t argument_count);
// `text` may be null.
UserArgument user_argument_find(Machine *machine, const char *text, uint32_t argument);
_Noreturn void user_argument_reject(Machine *machine, const UserArgument *given, const char *format,
                                    ...) PRINTF_LIKE(3, 4);
// Reads a word such as 2000x? into `rank` and `shape`; a question mark becomes DYNAMIC.
void user_argument_read_shape(Machine *machine, UserArgument *given);
// The next number of a list, or a word's number again and again.
Cell user_argument_number(Machine *machine, UserArgument *given, const Type *scalar);
// Checks that a list has no numbers left.
void user_argument_finish(Machine *machine, UserArgument *given);

#endif
