// The imported form of a module: what the interpreter runs.
#ifndef ORACLE_PROGRAM_PROGRAM_H
#define ORACLE_PROGRAM_PROGRAM_H

#include "oracle/program/promise.h"
#include "oracle/program/query.h"
#include "support/text.h"

enum { MAX_STACK_CELLS = 1 << 22 }; // all live frames together

typedef struct Machine Machine;
typedef struct Instr Instr;
typedef struct Global Global;
typedef struct OpDef OpDef;
typedef void Semantics(Machine *machine, const Instr *instr);

// An SSA value: a run of cells in its function's frame.
typedef struct {
  uint32_t cell;
  const Type *type;
} Register;

typedef struct {
  const Instr *instrs;
  const Register *arguments;
  uint32_t instr_count, argument_count;
  uint64_t extra_steps; // what its wide vectors cost, beyond a step an op
  uint32_t id;          // below the program's block_count
  uint32_t since;       // the oracle's version that running it needs; 0 for any
} Block;

typedef struct {
  const Block *blocks;
  uint32_t block_count;
} Region;

// What an op does, as far as anything but its own semantics cares.
typedef enum {
  TRAIT_READS = 1 << 0,
  TRAIT_WRITES = 1 << 1,
  TRAIT_STACK = 1 << 2, // allocates there
  TRAIT_HEAP = 1 << 3,  // allocates or frees there
  TRAIT_LOOP = 1 << 4,
  TRAIT_SYMBOL = 1 << 5,    // declares a function or global, and is never run
  TRAIT_PARALLEL = 1 << 6,  // a loop whose every block argument is an index, not just the first
  TRAIT_UNCOUNTED = 1 << 7, // a loop with no index
  TRAIT_CALL = 1 << 8,
  TRAIT_VALUE_FIRST = 1 << 9, // what it writes is its first operand
  TRAIT_INERT = 1 << 10,      // a hint or debug info, whose operands a pass may change
  TRAIT_INVOKE = 1 << 11,     // a call that then branches; its data is the call alone
  TRAIT_DIRECT = 1 << 12,     // a call whose data is its callee
  TRAIT_STORES = TRAIT_WRITES | TRAIT_VALUE_FIRST,
  TRAIT_MEMORY = TRAIT_READS | TRAIT_WRITES | TRAIT_STACK | TRAIT_HEAP,
} Trait;

struct Instr {
  Semantics *run;
  const OpDef *row; // its kind: the op's row, or its library callee's; null when it is refused
  const Register *operands, *results;
  uint32_t operand_count, result_count;
  int variant;    // from the op's row, unless its import refines it
  uint32_t flags; // this and the next two belong to the op's import and semantics
  int64_t immediate;
  const void *data;
  const Type *allocated; // by an op whose result type does not say; otherwise null
  const Region *regions;
  const Block *const *successors;
  uint32_t region_count, successor_count;
  unsigned traits;
  const Instr *parent; // the op whose region holds this one; null at a function's top level
  const char *name;
  MlirLocation location;
  MlirAttribute attributes; // all the op's, as a dictionary; null unless imported for a proof
  // Of an op whose attributes add to what its row does: `run` sees to them, and calls `plain`.
  const struct Wrapping *wrapping;
  const void *identity; // the op's address, which lasts while a pass leaves the op in place
};

typedef struct Wrapping {
  Instr plain;
  Promises promises;
} Wrapping;

// A symbol that some code names. One of the two is null.
typedef struct Mention {
  const struct Function *function;
  const Global *global;
  const struct Mention *next;
} Mention;

#define FUNCTION_FROM_OUTSIDE "(a function from outside)" // the name of one that is an input

typedef struct Function {
  const char *name;
  uint32_t index;
  uint32_t defined_index; // among those with a body
  uint32_t addressed;     // its number, from 1, among those whose address is taken; else 0
  bool is_public, is_variadic;
  bool leaves_memory_alone; // an external function that is declared not to write
  Region body;              // no blocks for an external function
  uint32_t frame_cells;
  const Parameter *parameters;    // null, or one for each argument
  const Contract *contract;       // null when it promises nothing
  const char *refusal;            // an attribute that the oracle does not know; otherwise null
  unsigned math;                  // fast-math flags that all its ops have
  const OpDef *row;               // of an external function whose meaning is known
  const Type *const *input_types; // see pointees.h
  const Mention *mentions;
  MlirType signature;
  MlirAttribute attributes;          // as an instruction's
  uint32_t first_block, block_count; // the ids of its blocks, nested ones too
  // For program_changed.
  uint64_t access_hash, nesting_hash;
  uint32_t loop_count;
} Function;

struct Global {
  const char *name;
  uint32_t index;
  const Type *element; // the global holds `count` of these
  uint64_t count, align;
  bool is_constant, is_public;
  bool is_refused;   // it has an attribute that the oracle does not know
  bool is_unaliased; // no argument leads to it, as to a Fortran variable that is no TARGET
  Taint fill;        // what its bytes hold before `initialize`
  // Null when `fill` is all; `pointer` points at the global.
  void (*initialize)(Machine *machine, const Global *global, const Cell *pointer);
  MlirAttribute value;      // for `initialize`
  MlirAttribute attributes; // as an instruction's
  const Function *initializer;
  const void *data; // belongs to its dialect
};

struct Program {
  const DataLayout *layout;
  Function **functions, **defined; // all of them, and those with a body
  Function **by_name;              // those with a body, sorted
  Function **addressed;            // those whose address is taken
  Global **globals, **globals_by_name;
  const Mention *implicit; // what a run may reach although no op names it
  bool is_slice;           // see slice.h
  uint32_t function_count, defined_count, addressed_count, global_count, block_count;
  uint64_t largest_promise; // of bytes that are dereferenceable
  uint64_t arithmetic_hash; // equal in two versions when a pass left every float op in place
  bool has_invariant_loads;
  const char *broken_rule, *notice;
};

const Function *program_find_function(const Program *program, const char *name);
// Lowering loops to branches changes every access's nesting, but moves none.
bool program_loops_were_lowered(const Function *before, const Function *after);
// The function with a body that the op calls directly, or null.
const Function *instr_callee(const Instr *instr);
// Makes `globals_by_name`.
void program_sort_globals(Arena *arena, Program *program);
const Global *program_find_global(const Program *program, const char *name);
// A return of the function that has operands; null when there is none.
const Instr *function_find_return(const Function *function);

#endif
