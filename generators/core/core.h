// The generators' core: values, slots, control flow and functions, for any dialect and memory
// model. Throughout, a value in scope is never poison, so it may be stored, observed or branched
// on.
#ifndef GENERATORS_CORE_CORE_H
#define GENERATORS_CORE_CORE_H

#include "generators/choices/choices.h"
#include "generators/core/builder.h"

typedef struct Gen Gen;

// Something a program may contain: a kind of statement, or a switch that gen_has() reads.
typedef struct Feature {
  const char *name, *summary;
  unsigned percent; // of seeded programs that have it
  unsigned weight;  // of the statement among the others, at most 16
  // Adds about `budget` ops at most. Returns false where the statement does not apply.
  bool (*emit)(Gen *gen, unsigned budget);
} Feature;

// The percentage of a feature that names what older versions always did. It is on in those too,
// unless it is forced off.
enum { ALWAYS = 100 };

// How a family of dialects spells what the core needs.
typedef struct {
  const char *constant, *add, *multiply, *shift_right, *remainder;
  const char *compare, *select, *extend, *truncate, *bitcast;
  const char *float_add, *float_compare, *integer_to_float;
  const char *index_cast; // null without an index type
  const char *branch, *cond_branch, *multiway_branch, *function_return;
  const char *if_op, *if_yield; // null without structured control flow
  bool single_result;           // whether a function returns one value at most
  GenValue (*splat)(Gen *gen, GenValue scalar, const GenType *vector);
  GenValue (*sum_lanes)(Gen *gen, GenValue integers);
  // An op whose one region is still empty.
  MlirOperation (*function)(Gen *gen, const char *name, const GenTypes *parameters,
                            const GenTypes *results, bool is_public);
  MlirOperation (*call)(Gen *gen, const char *name, const GenValues *arguments,
                        const GenTypes *results);
} Spelling;

typedef enum {
  ORIGIN_LOCAL,   // allocated by this function
  ORIGIN_OUTSIDE, // an argument or a global, which the caller sees
  ORIGIN_ALIAS,   // another name for some other slot
} SlotOrigin;

// Memory, as at most 64 cells that are each read and written whole.
typedef struct GenSlot GenSlot;
struct GenSlot {
  GenValue address;
  const GenType *layout; // the model's description of the memory
  SlotOrigin origin;
  unsigned cell_count;
  unsigned lifetime;    // slots with a greater one die sooner
  uint64_t stored;      // cells that something may have written
  const GenType *holds; // the layout of the slots whose address it holds; null for data
  GenSlot *written;     // a hidden i1 slot that says whether cell 0 was written, or null
  void *detail;         // the model's own
  GenSlot *next;
};

// See CatalogPipeline. Features are given by name, between commas.
typedef struct {
  const char *passes;
  unsigned weight;
  PipelineSet set;
  const char *likely, *unlikely, *unsuited;
  unsigned since; // 0 for version 1; from then on it replaces an older row with the same passes
} PipelineRow;

#define FEATURE_GROUPS(...)                                                                        \
  (const Feature *const *const[]) {                                                                \
    __VA_ARGS__, NULL                                                                              \
  }

// The features, by name, without which a profile's programs have nothing of a dialect.
typedef struct {
  const char *dialect, *features;
} OptionalDialect;

// A memory model, and the features and pipelines that go with it. Optional callbacks may be null.
typedef struct Profile {
  const char *name;
  const Spelling *spelling;
  const char *const *dialects;  // to load; ends with null
  const PipelineRow *pipelines; // ends with a zeroed row; the first is in `promotion`
  const Feature *const *basics; // statements always on; the first always applies
  // What each version added: groups, which are lists that end with null.
  const Feature *const *const *features[GENERATOR_VERSION];
  const char *omitted;                  // names of members of those groups to leave out; or null
  const Feature *const *const *regions; // groups of the statements that are one op with regions
  const OptionalDialect *optional;      // ends with a zeroed one; may be null
  unsigned trip_limit;                  // how often the innermost statement may run, roughly
  unsigned overhead;                    // ops that close a program of 100, after its statements
  unsigned usual_size;                  // the mean size that a seed asks for; 0 for 100
  unsigned most_first_slots;            // that the entry starts with; 0 for 4

  const GenType *(*pick_layout)(Gen *gen);
  const GenType *(*single_layout)(Gen *gen, const GenType *cell);
  const GenType *(*address_type)(Gen *gen, const GenType *layout);
  unsigned (*cell_count)(const GenType *layout);
  const GenType *(*cell_type)(const GenType *layout, unsigned cell);
  // Whether the oracle can make up an argument of this layout.
  bool (*suits_entry)(const GenType *layout);
  GenValue (*allocate)(Gen *gen, const GenType *layout);
  GenValue (*load)(Gen *gen, const GenSlot *slot, unsigned cell);
  void (*store)(Gen *gen, const GenSlot *slot, unsigned cell, GenValue value);
  // The address of an initialized i64, into which a function folds what it observes.
  GenValue (*open_digest)(Gen *gen);

  // Optional: writes, or observes, a whole slot at once. False leaves it to the core.
  bool (*fill)(Gen *gen, GenSlot *slot);
  bool (*drain)(Gen *gen, GenSlot *slot);
  // Optional: whether an external function, which may write any bytes, can be given this layout.
  bool (*suits_escape)(const GenType *layout);
  // Optional: an initialized buffer that is never freed, and is not put in scope.
  GenValue (*new_lasting_buffer)(Gen *gen, const GenType *layout);
  // Optional: runs before any function is made, to set a data layout for instance.
  void (*begin_module)(Gen *gen);
  // Optional: the type of one more parameter of the entry, or null. See GenFunction.extra.
  const GenType *(*extra_parameter)(Gen *gen);
  // Optional: runs once a function's parameters are in scope.
  void (*begin_function)(Gen *gen);
} Profile;

// What dominates the insertion point. The lists are never changed, so a copy is a snapshot.
typedef struct {
  const struct KnownValue *values;
  GenSlot *slots;
  const struct WrittenCells *written;
  const void *model; // the model's own
} GenScope;

// The region being filled.
typedef struct {
  const char *terminator;
  GenTypes yields;
  bool multi_block;
  unsigned depth; // 0 in a function's own region
  unsigned lifetime;
  unsigned trips;             // an estimate of how often the insertion point runs
  unsigned nesting;           // compound statements around the insertion point
  size_t first_pending;       // earlier pending values belong to enclosing blocks
  const GenSlot *outer_slots; // those in scope when the region began
  const GenValues *arguments; // of the region, where it may yield them as they are; or null
  bool is_isolated; // may run in parallel with itself: no calls, and no write to outer memory
} GenFrame;

typedef struct {
  bool is_entry;
  unsigned suspended; // functions that wait for this one to be finished
  MlirBlock entry_block;
  GenSlot *digest;
  GenValue extra; // the model's extra parameter, if any
  void *model;    // the model's own
} GenFunction;

enum { MAX_HELPERS = 2, NAME_SIZE = 24 };

// A private function that takes a slot and an i32.
typedef struct {
  char name[NAME_SIZE];
  const GenType *layout;
  GenTypes results;
} GenHelper;

struct Gen {
  Builder builder;
  Choices choices;
  Arena arena;      // dies with the program
  unsigned version; // for what an older one did and no feature names
  const Profile *profile;
  const Spelling *spelling;
  LIST(const Feature *) enabled, statements;
  unsigned total_weight;

  MlirBlock module_body;
  GenTypes palette, layouts; // the few types that this program uses, so that they meet often
  Map symbols;               // hashed description to symbol number
  GenHelper helpers[MAX_HELPERS];
  unsigned helper_count;
  unsigned serial; // makes stored constants distinct

  GenFunction function;
  Map constants; // attribute to value, in the function's entry block
  GenFrame frame;
  GenScope scope;
  LIST(GenValue) pending; // values that nothing observed depends on yet
};

static inline unsigned gen_below(Gen *gen, unsigned bound) {
  return choices_below(&gen->choices, bound);
}

static inline int gen_between(Gen *gen, int low, int high) {
  return choices_between(&gen->choices, low, high);
}

static inline bool gen_chance(Gen *gen, unsigned percent) {
  return choices_chance(&gen->choices, percent);
}

// statements.c

extern const Feature feature_swapped_carries;
extern const Feature *const region_features[];

bool gen_has(const Gen *gen, const Feature *feature);
// Whether the feature is on and a choice with that chance takes it.
bool gen_uses(Gen *gen, const Feature *feature, unsigned percent);
void gen_statements(Gen *gen, unsigned budget);
// Whether a compound statement that runs its body `trips` times fits here.
bool gen_can_nest(const Gen *gen, unsigned budget, unsigned trips);
// The part of `budget` that a compound statement takes.
unsigned gen_share(Gen *gen, unsigned budget);

typedef struct {
  const char *terminator;
  GenTypes parameters, yields;
  unsigned trips; // 0 counts as 1
  bool multi_block;
} RegionPlan;

// An open region, and what to go back to.
typedef struct {
  GenValues arguments; // not yet in scope
  MlirBlock outer_block;
  GenFrame outer_frame;
  GenScope outer_scope;
} GenNest;

GenNest gen_open_region(Gen *gen, MlirOperation op, unsigned index, const RegionPlan *plan);
// Ends the current block with the region's terminator, whose operands start with `leading`.
void gen_exit_region(Gen *gen, const GenValues *leading);
void gen_leave_region(Gen *gen, const GenNest *nest);
// Exits with these operands and no others, and leaves.
void gen_yield(Gen *gen, const GenNest *nest, const GenValues *values);
// Exits with no leading operands, and leaves.
void gen_close_region(Gen *gen, const GenNest *nest);
// Finishes a drafted op that runs one of its regions once, picks its results, and fills them all.
void gen_fill_regions(Gen *gen, Draft *draft, RegionPlan plan, unsigned budget);
// Finishes a two-armed conditional whose condition is drafted, and fills its arms.
void gen_fill_conditional(Gen *gen, Draft *draft, const char *terminator, unsigned budget);

// Statements that touch only memory of their own. Returns an i64 that digests them, and on which
// nothing may branch. Requires a region of one block.
GenValue gen_isolated_statements(Gen *gen, unsigned budget);

// values.c

extern const Feature feature_odd_integers, feature_wide_integers, feature_index_values,
    feature_floats, feature_half_floats, feature_vectors, feature_observer_calls,
    feature_carried_values, feature_many_results;
extern const Feature *const value_features[];

// The numbering that arith and LLVM share.
typedef enum { COMPARE_SLT = 2, COMPARE_SGT = 4, COMPARISONS = 10 } Comparison;

void gen_pick_palette(Gen *gen);
const GenType *gen_pick_type(Gen *gen);
// Types for a region or block to carry; often none.
GenTypes gen_pick_carried(Gen *gen);
// Shared by the whole function.
GenValue gen_constant(Gen *gen, const GenType *type, int64_t number);
GenValue gen_compare(Gen *gen, Comparison comparison, GenValue left, GenValue right);
GenValue gen_select(Gen *gen, GenValue condition, GenValue if_true, GenValue if_false);
// Between integer and index types.
GenValue gen_resize(Gen *gen, GenValue value, const GenType *type);
// From any scalar to any number or vector. Of a float only the sign is kept.
GenValue gen_convert(Gen *gen, GenValue value, const GenType *type);
GenValue gen_add(Gen *gen, GenValue left, GenValue right);
// An i64 that depends on all of a number or vector.
GenValue gen_to_word(Gen *gen, GenValue value);

void gen_remember(Gen *gen, GenValue value);
// Remembers the value, and sees to it that it reaches something observed.
void gen_observe(Gen *gen, GenValue value);
void gen_observe_all(Gen *gen, const GenValues *values);
// Observes an i64 without putting it in scope, so it may hold the open bits of a NaN.
void gen_digest(Gen *gen, GenValue word);
// Observes the current block's pending values now.
void gen_flush(Gen *gen);

// A number or vector unlikely to equal any other; it takes up pending values. Touches no memory.
GenValue gen_fresh(Gen *gen, const GenType *type);
GenValues gen_fresh_all(Gen *gen, const GenTypes *types);
// A number in [0, bound) that the passes cannot know.
GenValue gen_bounded(Gen *gen, const GenType *type, unsigned bound);
GenValue gen_condition(Gen *gen);

// slots.c

extern const Feature statement_store, statement_load, feature_dead_stores, feature_late_allocation,
    feature_escapes, feature_selected_slots, feature_boxes, feature_stored_back, feature_copies;
extern const Feature *const uninitialized_features[];

// Describes memory without putting it in scope.
GenSlot *gen_describe_slot(Gen *gen, GenValue address, const GenType *layout, SlotOrigin origin);
// A slot of one cell that no statement picks.
GenSlot *gen_hidden_slot(Gen *gen, GenValue initial);
// Puts memory in scope. Unless it is local, it must be wholly initialized.
GenSlot *gen_adopt_slot(Gen *gen, GenValue address, const GenType *layout, SlotOrigin origin);
const GenType *gen_pick_layout(Gen *gen);
// Allocates a slot, and initializes it or not as the features say.
GenSlot *gen_new_slot(Gen *gen);
void gen_initialize(Gen *gen, GenSlot *slot);
uint64_t gen_all_cells(const GenSlot *slot);
// Records a write that dominates what follows.
void gen_mark_written(Gen *gen, GenSlot *slot, uint64_t cells);
bool gen_is_initialized(const Gen *gen, const GenSlot *slot);
bool gen_slot_in_scope(const Gen *gen, const GenSlot *slot);

typedef bool SlotFilter(const Gen *gen, const GenSlot *slot, const void *context);
// A data slot in scope that passes the filter (if any), or null.
GenSlot *gen_pick_slot(Gen *gen, SlotFilter *filter, const void *context);
// An initialized data slot of that layout, or of any when it is null; allocated if there is none.
// The caller may write to it by any means.
GenSlot *gen_ready_slot(Gen *gen, const GenType *layout);
// Observes what was stored to the slots that came into scope after `outer`.
void gen_drain_slots(Gen *gen, const GenSlot *outer);

// Buffers that regions and blocks carry like numbers, for models whose layouts are buffer types.
extern const Feature feature_carried_buffers, feature_fresh_buffers;
// The address of an initialized buffer that lives as long as the function, or no value.
GenValue gen_lasting_buffer(Gen *gen, const GenType *layout);

// cfg.c

extern const Feature feature_block_graphs, feature_unreachable;
extern const Feature *const cfg_features[];

// Runs `body` only when the condition holds. Requires gen_can_guard().
bool gen_can_guard(const Gen *gen);
void gen_guarded(Gen *gen, GenValue condition, void (*body)(Gen *, void *), void *context);
// The same, never with branches. Requires a spelling with an `if_op`.
void gen_guarded_region(Gen *gen, GenValue condition, void (*body)(Gen *, void *), void *context);

// functions.c

extern const Feature feature_helpers, feature_slot_arguments, feature_external_values;
extern const Feature *const call_features[];

// Names the module's symbol for `key`, and returns true if the caller must now define it.
bool gen_symbol(Gen *gen, const char *prefix, uint64_t key, char name[NAME_SIZE]);
// Calls a function without a body, declared on first use. The result type may be null.
GenValue gen_call_external(Gen *gen, const char *prefix, GenValue argument, const GenType *result);

// A private function in the making, and the one that waits for it.
typedef struct {
  char name[NAME_SIZE];
  GenTypes results;
  GenNest nest;
  GenFunction caller;
  Map constants;
} GenCallee;
// Goes on in a new function, which has no digest and nothing in scope. It adds no op to the caller.
GenCallee gen_open_function(Gen *gen, const char *prefix, const GenValues *arguments,
                            const GenTypes *results);
// Returns these values, and goes on in the caller.
void gen_close_function(Gen *gen, GenCallee *callee, const GenValues *returned);
GenValues gen_call(Gen *gen, const char *name, const GenValues *arguments, const GenTypes *results);

void gen_functions(Gen *gen, unsigned size);

#endif
