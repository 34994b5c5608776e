// The encoder's state for one version of a function, and what every op's encoding builds on.
//
// It runs the function once, on terms, down all paths. To be sound it may miss undefined behaviour
// or choices in the source, but never in the target.
#ifndef ORACLE_SMT_ENCODER_H
#define ORACLE_SMT_ENCODER_H

#include "oracle/interp/memory.h"
#include "oracle/smt/word.h"

typedef struct Encoder Encoder;
typedef struct WriteLog WriteLog;
typedef const Scalar *Scalars; // the cells of one value

// What the solver may choose, and the operands of each.
typedef enum {
  UNKNOWN_ARGUMENT,
  UNKNOWN_SIZE,    // object
  UNKNOWN_ALIGN,   // object; a logarithm
  UNKNOWN_ADDRESS, // object
  UNKNOWN_WROTE,   // event, object: whether the outside replaced its contents
  UNKNOWN_BYTE,    // event, object, offset: with what
  UNKNOWN_RESULT,  // event
  UNKNOWN_PLACE,   // the byte at which the versions are compared
  UNKNOWN_CHOICE,  // see encoder_choose
  UNKNOWN_FLOAT,   // a float op's operands
  UNKNOWN_LOOSE,   // whether fast-math flags take effect
} UnknownKind;

typedef struct {
  Term guard; // whether a run comes this way
  const WriteLog *memory, *lives;
  Term events; // how many the outside has seen
} State;

// A byte of memory.
typedef struct {
  Term object, offset;
  uint64_t align; // of the offset, in every run that has no undefined behaviour so far
} Spot;

typedef struct {
  uint32_t id;
  ObjectKind kind;
  Term size, align;
  bool read_only;
  bool is_unlisted;    // a private global, which the interpreter keeps from the outside
  uint32_t escaped_at; // the encoder's `escapes` when it did; UINT32_MAX until then
  uint32_t ordinal;    // among those that the function makes
  struct Held *held;   // the allocations whose addresses it may hold
  const Instr *site;
  const Type *element; // may be null
  Term guard;          // under which it was made
} Allocation;

// Something that the outside sees: a call, a print, a volatile access, or the end.
typedef struct {
  const char *kind;
  const char *name; // the callee's; otherwise null
  uint64_t detail;  // whatever else must be the same
  const Instr *site;
  State state;               // before it
  const Register *registers; // for the values' types
  Scalars *values, *results;
  uint32_t value_count, escapes;
  bool sees_memory;
  const unsigned
      *promises; // null, or what a callee is said not to do: itself, then with each value
} Effect;

// Where the encoding is not exact.
typedef struct {
  Term when;
  const char *reason;
} Gap;

typedef struct {
  Spot spot;
  Term size, guard;
  Access access;
} Touch;

typedef struct {
  Term guard, object;
  const WriteLog *memory; // afterwards
} Store;

// A number that is read where the outside may have put it.
typedef struct {
  Spot spot;
  const Type *type;
} Peek;

// A variable's value, as a debugger would show it.
typedef struct {
  uint64_t variable;
  const Instr *site;
  Term guard;
  Scalar value; // of a declaration, the variable's address
} DebugNote;

// A number from outside that is used as a pointer, and the allocation that it names.
typedef struct {
  Term guard, bits, size, align;
} Linked;

// What the two versions share.
typedef struct {
  Terms terms;
  Arena arena;
  Machine *machines[2]; // borrowed, and reset: they hold the programs and their globals
  const Function *entries[2];
  bool distinct_arguments;
  size_t spent;
  jmp_buf on_stop;
  Text refusal;
  Map encodings, known_attributes, known_types, graphs;
  // Both versions must number objects alike, so the encoding starts again when these have grown.
  LIST(const char *) symbols; // by object
  Map escaped_ids[2];         // by ordinal
  bool has_learnt;
  // Of one attempt.
  Term assumed;     // holds of every input
  Term tame;        // holds of the inputs that the interpreter can be given, and can judge
  LIST(Term) small; // wishes for a witness
  LIST(Term) sizes; // the arguments' dynamic ones
  LIST(Linked) linked;
  Map excused; // the conditions under which the source's run is already accounted for
} World;
enum { WORLD_REFUSED = BV_OUT_OF_MEMORY + 1 };

struct Encoder {
  World *world;
  Terms *terms;
  Machine *machine;
  bool is_target, big_endian;
  bool protects;  // some memory has been declared invariant
  unsigned bound; // on the trips of a loop that depend on the input
  bool needs_all; // refuses at the first loop that meets the bound
  const Instr *current;
  const struct Call *call;
  Scalars *arguments;
  const WriteLog *start; // what the outside left in memory
  Scalars *frame;        // by a register's first cell
  unsigned depth, parallel_depth;
  State state;
  // Each is true of the runs that do so before anything else in this list.
  Term undefined; // undefined behaviour, or what the specification leaves open
  Term cut;       // passes the bound
  Term lost;      // meets a gap
  Term ended;     // aborts or exits, which is defined
  LIST(Gap) gaps;
  LIST(Effect) effects;
  LIST(Allocation *) allocations, stack;
  LIST(Touch) touches; // inside parallel loops
  LIST(DebugNote) debug_slots, debug_values;
  LIST(Store) stores;
  LIST(Peek) peeks;
  LIST(const Instr *) native; // where the slots that native code would hold were made
  struct Graph *graph;        // of the innermost region with branches
  uint32_t escapes, escaped_locals, ordinals, most_piled;
  Map allocations_by_id, piled, choices, reads, answers;
  Map escaped_ids; // what the world is to learn
};

typedef struct Call {
  const Function *function;
  const struct Call *caller;
  Term guard;
} Call;

Encoder encoder_begin(World *world, bool is_target, unsigned bound);
void encoder_free(Encoder *encoder);

// Gives up on the whole function. The reason follows the current op's name: "with a mask".
_Noreturn void encoder_refuse(Encoder *encoder, const char *format, ...) PRINTF_LIKE(2, 3);
// Counts work that makes no new term against the limits.
void encoder_spend(Encoder *encoder, uint64_t steps);

// These speak of the runs that come this way and in which `when` holds.
void encoder_undefined(Encoder *encoder, Term when);
// Neither defined nor undefined, as an affine overflow is: excused in the source only.
void encoder_open(Encoder *encoder, Term when, const char *reason);
void encoder_lose(Encoder *encoder, Term when, const char *reason);
void encoder_cut(Encoder *encoder, Term when);
// The encoding is right, but the interpreter could not follow.
void encoder_wild(Encoder *encoder, Term when);
// As machine_break_pure_rule. Requires that the results are set.
void encoder_break_pure_rule(Encoder *encoder, const Instr *instr, Term when);
// Whether a run comes this way and has not ended.
Term encoder_here(const Encoder *encoder);

static inline Term encoder_truth(const Encoder *encoder, bool holds) {
  return bv_constant(encoder->terms, 1, holds);
}

static inline Term encoder_word(const Encoder *encoder, int64_t number) {
  return bv_constant(encoder->terms, 64, (uint64_t)number);
}

static inline Term encoder_unknown(const Encoder *encoder, UnknownKind kind, uint64_t number,
                                   unsigned width, const Term *operands) {
  return bv_unknown(encoder->terms, (Bits)kind << 64 | number, width, operands);
}

static inline bool encoder_is_unknown(Term term, UnknownKind kind) {
  return term->op == BV_UNKNOWN && term->value >> 64 == kind;
}

// A value that the program may choose. The target's are all independent, and the source makes the
// same choice as the target does on the same occasion, which is one that it may make.
Term encoder_choose(Encoder *encoder, Term occasion, unsigned width);

// Registers.

Scalar *encoder_new_cells(Encoder *encoder, const Type *type);
Scalars encoder_poison(Encoder *encoder, const Type *type);
Scalars encoder_get(Encoder *encoder, const Register *value);
void encoder_set(Encoder *encoder, const Register *value, Scalars cells);
void encoder_set_scalar(Encoder *encoder, const Register *value, Scalar scalar);
// Gives the result cells, which the caller fills.
Scalar *encoder_result(Encoder *encoder, const Instr *instr, unsigned index);
Scalars *encoder_get_all(Encoder *encoder, const Register *values, uint32_t count);
void encoder_set_all(Encoder *encoder, const Register *values, const Scalars *all, uint32_t count);

static inline Scalars encoder_operand(Encoder *encoder, const Instr *instr, unsigned index) {
  return encoder_get(encoder, &instr->operands[index]);
}

// Undef and poison are undefined behaviour. An address passes.
void encoder_require(Encoder *encoder, const Scalar *scalar);
// As machine_defined and machine_integer.
Term encoder_defined(Encoder *encoder, const Scalar *scalar);
Term encoder_integer(Encoder *encoder, const Register *value);
// For a pure op's operand: its 64 bits, with its poison added to `*poison`.
Term encoder_number(Encoder *encoder, const Scalar *scalar, Term *poison);

// Ops.

typedef void Encode(Encoder *encoder, const Instr *instr);

// An op is encoded by the first row that fits it, and only if that row knows all its attributes. A
// row with `run` fits every op that the interpreter runs so, which then needs no row of its own. A
// list of rows ends with a zeroed one.
typedef struct {
  const char *names; // between spaces; null for any
  Semantics *run;    // null for the one in the op's own row
  Encode *encode;
  const char
      *attributes; // between spaces; "name=text" admits a value whose spelling holds the text
} Encoding;

void encoder_step(Encoder *encoder, const Instr *instr);
// Null when absent.
MlirAttribute encoder_attribute(MlirAttribute dictionary, const char *name);
int64_t encoder_attribute_integer(MlirAttribute dictionary, const char *name, int64_t fallback);
// The name of one that is neither in the list nor harmless anywhere, or null.
const char *encoder_unknown_attribute(World *world, MlirAttribute dictionary, const char *known);
bool encoder_knows_type(World *world, const Type *type);

#endif
