// The oracle's interface: import a module, run a function, judge one version against another.
#ifndef ORACLE_ORACLE_H
#define ORACLE_ORACLE_H

#include "oracle/program/verdict.h"
#include "support/arena.h"
#include "support/list.h"
#include "support/text.h"

#include <mlir-c/IR.h>
#include <stdint.h>

// Caches and scratch memory for one context, which must outlive it.
typedef struct Oracle Oracle;
// A module in the interpreter's form. It keeps no op, so a pass may change the module afterwards.
typedef struct Program Program;

Oracle *oracle_create(MlirContext context);
void oracle_destroy(Oracle *oracle);

// Requires a module that verifies. Never fails: what the oracle lacks stops the runs that reach it.
// The program lives in `arena`.
const Program *oracle_import(Oracle *oracle, Arena *arena, MlirOperation module);

// The functions that have a body, in source order.
size_t program_function_count(const Program *program);
const char *program_function_name(const Program *program, size_t index);
// -1 when there is no such function.
long program_function_index(const Program *program, const char *name);
bool program_function_is_public(const Program *program, size_t index);
// A rule that the module breaks although MLIR's verifier accepts it, or null.
const char *program_broken_rule(const Program *program);
// An assumption that the user should hear about once, or null.
const char *program_notice(const Program *program);
// Whether a memory access or allocation was removed, split or moved in the function, or in any
// function when the name is null.
bool program_changed(const Program *before, const Program *after, const char *function);

// Zero means the default in every field.
typedef struct {
  unsigned inputs;         // inputs to try on a function with arguments; default ORACLE_INPUTS
  uint64_t fuel;           // steps that one run of the source may take; default ORACLE_FUEL
  bool distinct_arguments; // the passes may assume that buffers passed to a function never overlap
  bool explain;            // trace a miscompile to where the runs part; costs two slower runs
  bool trace;              // for oracle_run: list each read and write in the output
  bool search;             // look for inputs that reach what the fixed ones do not; slower
  bool audit;              // after a miscompile, look for the source's blemishes
  const char *given;       // argument values by hand, a line each as for --arg; may be null
  bool unchanged; // the two programs are known to be one, so a second run could show nothing
} OracleOptions;
enum { ORACLE_INPUTS = 16, ORACLE_FUEL = 200000000 };

// A value that the search put in place of a random one.
typedef struct {
  uint32_t argument;
  uint32_t place; // which of the numbers in and behind the argument, or one of the following
  int64_t integer;
  double real; // if that number is a float
} Tweak;
enum { TWEAK_ALL = INT32_MAX - 1, TWEAK_NULL, MAX_TWEAKS = 12 };

// Decides every argument and every buffer's contents. Copyable, and a zeroed one is the first.
typedef struct {
  unsigned number; // 0 is small and plain; then come boundary, aliasing and random inputs in turn
  const struct Function *model; // the source function; null for the one that is being run
  const char *given;            // borrowed from the options
  int64_t extent;               // of dimensions that types leave open; 0 for small ones
  uint64_t least_align;         // of the buffers that are only as aligned as they must be
  unsigned tweak_count;
  Tweak tweaks[MAX_TWEAKS];
} Input;

// What makes a miscompile's source a worse reproducer, although the witness itself is sound.
typedef enum {
  BLEMISH_UB = 1,               // on another input
  BLEMISH_UNDEFINED_RESULT = 2, // a result holds poison or uninitialized bits
} Blemish;

// Reusable: a zeroed one is ready, and each use overwrites it.
typedef struct {
  Verdict verdict; // ok, miscompile, source-ub, unsupported or out-of-fuel
  unsigned inputs_tried, inputs_judged;
  Text detail;  // one line; empty when every input was judged and agreed
  Text witness; // for a miscompile, lines: the inputs, what was observed, expected and actual
  Text symptom; // for a miscompile, its kind without names, values or lines, fit for a signature
  Harm harm;    // for a miscompile
  Input input;  // for a miscompile, the one that shows it
  unsigned blemishes; // with `audit`
  // With `search`: the lines, in order, of accesses that changed and that no judged run reached.
  LIST(unsigned) never_run;
} Judgement;
void judgement_free(Judgement *judgement);

// Whether the function can take the values given by hand. If not, appends why to `error`.
bool oracle_check_given(Oracle *oracle, const Program *program, const char *function,
                        const char *given, Text *error);

// Input k depends on the source function alone, so asking for more inputs repeats the earlier ones.
void oracle_judge(Oracle *oracle, const Program *before, const Program *after, const char *function,
                  const OracleOptions *options, Judgement *judgement);

// Runs the function, on its first input if it has arguments. Appends what it prints and then each
// result to `output`, a line each, and remarks to `remarks`. Anything but VERDICT_OK means that the
// run stopped early, and the last remark says where and why.
Verdict oracle_run(Oracle *oracle, const Program *program, const char *function,
                   const OracleOptions *options, Text *output, Text *remarks);

#endif
