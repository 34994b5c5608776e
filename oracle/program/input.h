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

// What is unusual about the world that a function is called in. Only a search tries these.
typedef enum {
  SETTING_PLAIN,
  SETTING_BUSY,            // external functions, other threads and a debugger do all that they may
  SETTING_WRITTEN_GLOBALS, // public variables no longer hold their initial values
  SETTING_SHARED_POINTEES, // pointers that are loaded from arguments alias
  SETTING_LONG_FLOATS,     // floats use all their digits, so that arithmetic rounds
  SETTING_NULL,            // from here on, of one argument
  SETTING_EMPTY,           // it leads to no more bytes than it promises
  SETTING_CONSTANT,
  SETTING_STRIDED,
  SETTING_UNALIGNED, // a memref is no more aligned than its elements
  SETTING_GLOBAL,    // it, or the pointers behind it, point at a public global
} SettingKind;
typedef struct {
  SettingKind kind;
  uint32_t argument, global;
} Setting;

// What the passes were asked to assume.
typedef enum {
  LIBERTY_REASSOCIATE = 1,  // float sums and products may be taken in any order
  LIBERTY_NARROW_INDEX = 2, // every index fits 32 bits
  LIBERTY_OWNERSHIP = 4,    // the passes decide who frees a buffer, and no callee keeps one
  LIBERTY_ALIGNED = 8,      // a vector in memory is as aligned as its type prefers
  LIBERTY_APPROXIMATE = 16, // a function such as log1p may be computed from others
} Liberty;

// Decides every argument and every buffer's contents. Copyable, and a zeroed one is the first.
typedef struct {
  unsigned number; // 0 is small and plain; then come boundary, aliasing and random inputs in turn
  const struct Function *model;    // the source function; null for the one that is being run
  const char *given;               // borrowed from the options
  const struct Scenario *scenario; // null, or all of it spelt out; lasts until the next judgement
  int64_t extent;                  // of dimensions that types leave open; 0 for small ones
  uint64_t least_align;            // of the buffers that are only as aligned as they must be
  // By argument, unless 0: its random integers are cut to their remainder by this.
  uint8_t narrowed[NARROWED_ARGUMENTS];
  Setting setting;
  unsigned tweak_count;
  Tweak tweaks[MAX_TWEAKS];
} Input;

#endif
