// The recipe for one input of a function.
#ifndef ORACLE_PROGRAM_INPUT_H
#define ORACLE_PROGRAM_INPUT_H

#include <stdint.h>

// The defaults: inputs tried on a function, and steps for one run.
enum { ORACLE_INPUTS = 16, ORACLE_FUEL = 200000000 };

// A value that the search put in place of a random one.
typedef struct {
  uint32_t argument;
  uint32_t place; // which of the numbers in and behind the argument, or one of the following
  int64_t integer;
  double real; // if that number is a float
} Tweak;
enum { TWEAK_ALL = INT32_MAX - 1, TWEAK_NULL, MAX_TWEAKS = 12, NARROWED_ARGUMENTS = 16 };

// Decides every argument and every buffer's contents. Copyable, and a zeroed one is the first.
typedef struct {
  unsigned number; // 0 is small and plain; then come boundary, aliasing and random inputs in turn
  const struct Function *model; // the source function; null for the one that is being run
  const char *given;            // borrowed from the options
  int64_t extent;               // of dimensions that types leave open; 0 for small ones
  uint64_t least_align;         // of the buffers that are only as aligned as they must be
  // By argument, unless 0: its random integers are cut to their remainder by this.
  uint8_t narrowed[NARROWED_ARGUMENTS];
  unsigned tweak_count;
  Tweak tweaks[MAX_TWEAKS];
} Input;

#endif
