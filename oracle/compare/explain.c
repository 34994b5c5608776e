#include "oracle/compare/explain.h"

#include "support/ir.h"

typedef struct {
  const Tracer *source, *target;
  Text *story, *symptom;
} Explainer;

// A value that differs between the runs.
typedef struct {
  const Type *type;
  const Cell *before, *after;
  uint32_t cell; // the first that differs
} Difference;

// Addresses differ from run to run, so only numbers are compared.
static bool find_difference(const Type *type, const Cell *before, const Cell *after,
                            Difference *found) {
  for (uint32_t i = 0; before && after && type->cells <= MAX_VALUE_CELLS && i < type->cells; i++) {
    const Cell *a = &before[i], *b = &after[i];
    bool was_known = a->taint == TAINT_NONE || a->taint == TAINT_ADDRESS || a->taint == TAINT_UNDEF;
    Bits changed = (a->bits ^ b->bits) | (b->taint == TAINT_UNDEF ? b->unknown : 0);
    if ((was_known && b->taint == TAINT_POISON) ||
        (a->taint == TAINT_ADDRESS && b->taint == TAINT_UNDEF) ||
        (b->taint != TAINT_OPEN_NAN && (changed & ~a->unknown))) {
      *found = (Difference){type, before, after, i};
      return true;
    }
  }
  return false;
}

// What names an op in both versions: its place in the text, or else its address.
static uint64_t op_key(const Instr *instr) {
  MlirLocation location = instr->location;
  while (mlirLocationIsACallSite(location))
    location = mlirLocationCallSiteGetCallee(location);
  bool is_unknown =
      mlirLocationEqual(location, mlirLocationUnknownGet(mlirLocationGetContext(location)));
  const void *place = is_unknown ? instr->identity : location.ptr;
  return hash_combine(pointer_key(place), pointer_key(instr->name));
}

// Numbers each op's executions, and notes the keys that several ops share.
typedef struct {
  Map owners, visits, shared;
} Numbering;

static uint64_t visit_key(Numbering *numbering, const Instr *instr) {
  uint64_t key = op_key(instr);
  MapValue *owner = map_slot(&numbering->owners, key);
  if (owner->pointer && owner->pointer != instr)
    map_slot(&numbering->shared, key);
  owner->pointer = (void *)instr;
  return hash_combine(key, map_slot(&numbering->visits, key)->number++);
}

// For each step of the target, the source's step that does the same, or 0. The caller frees it.
static uint32_t *match_steps(const Tracer *source, const Tracer *target) {
  Numbering numbering = {0};
  Map source_steps = {0};
  for (uint32_t i = 1; i <= source->steps.count; i++)
    map_slot(&source_steps, visit_key(&numbering, trace_at(source, i)->instr))->number = i;
  map_clear(&numbering.owners);
  map_clear(&numbering.visits);
  uint32_t *matches = xcalloc(target->steps.count + 1, sizeof *matches);
  for (uint32_t i = 1; i <= target->steps.count; i++) {
    const MapValue *match =
        map_find(&source_steps, visit_key(&numbering, trace_at(target, i)->instr));
    matches[i] = match ? (uint32_t)match->number : 0;
  }
  for (uint32_t i = 1; i <= target->steps.count; i++)
    if (map_find(&numbering.shared, op_key(trace_at(target, i)->instr)))
      matches[i] = 0;
  Map *maps[] = {&numbering.owners, &numbering.visits, &numbering.shared, &source_steps};
  for (size_t i = 0; i < COUNT_OF(maps); i++)
    map_free(maps[i]);
  return matches;
}

static bool operands_differ(const Step *before, const Step *after, Difference *found) {
  if (before->instr->traits & TRAIT_INERT)
    return false;
  const Instr *a = before->instr, *b = after->instr;
  // A pass may respell an access's indices, or add arguments to a branch.
  bool only_first = (a->traits & TRAIT_MEMORY) || a->successor_count;
  uint32_t count = only_first ? a->operand_count && b->operand_count && a->successor_count != 1
                   : a->operand_count == b->operand_count ? a->operand_count
                                                          : 0;
  for (uint32_t i = 0; i < count; i++)
    if (a->operands[i].type == b->operands[i].type &&
        (a->operands[i].type->kind != TYPE_MEMREF || !only_first ||
         (trace_operand(after, i) && trace_operand(after, i)->taint == TAINT_POISON)) &&
        find_difference(a->operands[i].type, trace_operand(before, i), trace_operand(after, i),
                        found))
      return true;
  return false;
}

static bool steps_differ(const Step *before, const Step *after, Difference *found) {
  const Instr *a = before->instr, *b = after->instr;
  bool makes_value = a->result_count && !a->region_count &&
                     (a->traits & TRAIT_MEMORY) != TRAIT_STACK && !(a->traits & TRAIT_CALL) &&
                     after->results;
  if (!makes_value)
    return operands_differ(before, after, found);
  if (!b->result_count || a->results->type != b->results->type ||
      !find_difference(a->results->type, before->results, after->results, found))
    return false;
  // Operands alone prove nothing, since a pass may swap them, but they say where the value is from.
  if (!(a->traits & TRAIT_READS))
    operands_differ(before, after, found);
  return true;
}

static void name_step(const Explainer *explainer, const Tracer *tracer, uint32_t step) {
  trace_name(trace_at(tracer, step)->instr, explainer->story);
  text_puts(explainer->symptom, trace_at(tracer, step)->instr->name);
}

static void say(const Explainer *explainer, const char *story, const char *symptom) {
  text_puts(explainer->story, story);
  text_puts(explainer->symptom, symptom);
}

static bool is_read(const Tracer *tracer, uint32_t step) {
  return step && step <= tracer->steps.count &&
         (trace_at(tracer, step)->instr->traits & TRAIT_READS);
}

static void tell_what_was_seen(const Explainer *explainer, const Tracer *tracer, uint32_t read) {
  uint32_t write = trace_at(tracer, read)->saw;
  if (write)
    name_step(explainer, tracer, write);
  else
    say(explainer, "memory that the run had not written", "no write");
}

// The latest write before a read, to the same object, that stored the given cell.
static uint32_t find_store_of(const Tracer *source, uint32_t read, const Cell *cell) {
  uint32_t object = 0;
  for (size_t i = source->accesses.count; !cell->taint && i-- > 0;) {
    const TracedAccess *access = &source->accesses.items[i];
    object = access->step == read ? access->object : object;
    const Step *step = trace_at(source, access->step);
    if (access->object != object || access->step >= read || step->instr->traits != TRAIT_STORES ||
        !step->operands)
      continue;
    for (uint32_t j = 0; j < step->instr->operands->type->cells; j++)
      if (!step->operands[j].taint && step->operands[j].bits == cell->bits)
        return access->step;
  }
  return 0;
}

static void tell_origin(const Explainer *explainer, const Tracer *tracer, uint32_t origin) {
  if (!origin || origin > tracer->steps.count) {
    say(explainer, "an argument", "a value");
    return;
  }
  say(explainer, "the result of ", "a value");
  trace_name(trace_at(tracer, origin)->instr, explainer->story);
}

static bool same_op(const Explainer *explainer, uint32_t before, uint32_t after) {
  if (!before || !after)
    return before == after;
  return op_key(trace_at(explainer->source, before)->instr) ==
         op_key(trace_at(explainer->target, after)->instr);
}

// Requires two runs of one read.
static Harm tell_same_read(const Explainer *explainer, uint32_t before, uint32_t after) {
  if (same_op(explainer, trace_at(explainer->source, before)->saw,
              trace_at(explainer->target, after)->saw)) {
    say(explainer, "; after the pass it still does, but gets another value", ", now other bytes");
    return HARM_UNKNOWN;
  }
  say(explainer, "; after the pass it sees ", ", now sees ");
  tell_what_was_seen(explainer, explainer->target, after);
  return HARM_LOST_STORE;
}

static Harm tell_difference(const Explainer *explainer, const Instr *user,
                            const Difference *difference) {
  const Cell *before = &difference->before[difference->cell],
             *after = &difference->after[difference->cell];
  bool was_loaded = is_read(explainer->source, before->origin);
  if (was_loaded) {
    name_step(explainer, explainer->source, before->origin);
    say(explainer, " saw ", " saw ");
    tell_what_was_seen(explainer, explainer->source, before->origin);
  } else {
    trace_name(user, explainer->story);
    say(explainer, " had ", "no load, but ");
    tell_origin(explainer, explainer->source, before->origin);
  }
  if (was_loaded && is_read(explainer->target, after->origin) &&
      same_op(explainer, before->origin, after->origin))
    return tell_same_read(explainer, before->origin, after->origin);
  say(explainer, "; after the pass it is ", ", now ");
  uint32_t store = was_loaded ? find_store_of(explainer->source, before->origin, after) : 0;
  if (is_read(explainer->target, after->origin)) {
    name_step(explainer, explainer->target, after->origin);
    say(explainer, ", which sees ", " of ");
    tell_what_was_seen(explainer, explainer->target, after->origin);
  } else if (store && store != trace_at(explainer->source, before->origin)->saw) {
    say(explainer, "the value stored by ", "the value of an older ");
    name_step(explainer, explainer->source, store);
  } else if (after->taint == TAINT_POISON || after->taint == TAINT_UNDEF) {
    say(explainer, after->taint == TAINT_POISON ? "poison, " : "undef, ",
        after->taint == TAINT_POISON ? "poison as " : "undef as ");
    tell_origin(explainer, explainer->target, after->origin);
    return HARM_UNKNOWN;
  } else {
    tell_origin(explainer, explainer->target, after->origin);
  }
  return was_loaded ? HARM_STALE_VALUE : HARM_UNKNOWN;
}

static bool tell_first_difference(const Explainer *explainer, Harm *harm) {
  uint32_t *matches = match_steps(explainer->source, explainer->target);
  bool found = false;
  for (uint32_t i = 1; !found && i <= explainer->target->steps.count; i++) {
    Difference difference;
    const Step *before = matches[i] ? trace_at(explainer->source, matches[i]) : NULL;
    found = before && steps_differ(before, trace_at(explainer->target, i), &difference);
    if (found)
      *harm = tell_difference(explainer, before->instr, &difference);
  }
  free(matches);
  return found;
}

static void tell_last_writer(const Explainer *explainer, const Tracer *tracer, uint32_t object,
                             uint64_t offset, uint64_t before_step) {
  for (size_t i = tracer->accesses.count; i-- > 0;) {
    const TracedAccess *access = &tracer->accesses.items[i];
    if (access->step < before_step && access->object == object && (access->access & ACCESS_WRITE) &&
        offset - access->offset < access->size) {
      name_step(explainer, tracer, access->step);
      return;
    }
  }
  say(explainer, "nothing in the run", "nothing");
}

Harm explain_parting(const Tracer *source, const Tracer *target, const Observer *observer,
                     Text *story, Text *symptom) {
  Explainer explainer = {source, target, story, symptom};
  Harm harm = HARM_UNKNOWN;
  if (tell_first_difference(&explainer, &harm) ||
      observer->refinement.target->stop != STOP_MISMATCH ||
      source->steps.count >= MAX_TRACED_STEPS || target->steps.count >= MAX_TRACED_STEPS)
    return harm;
  // The versions share no op that differs, as when they are two files: start from what was
  // observed.
  const Mismatch *mismatch = &observer->mismatch;
  const Event *event = &observer->events.items[observer->position];
  Difference difference;
  if (mismatch->source_object) {
    say(&explainer, "that memory was last written by ", "last written by ");
    tell_last_writer(&explainer, source, mismatch->source_object, mismatch->offset, event->step);
    say(&explainer, "; after the pass by ", ", now by ");
    tell_last_writer(&explainer, target, mismatch->target_object, mismatch->offset, UINT64_MAX);
    harm = HARM_LOST_STORE;
  } else if (mismatch->value && event->site->traits & TRAIT_READS) {
    say(&explainer, "the load still runs, but memory holds another value",
        "a volatile load now sees another value");
    harm = HARM_LOST_STORE;
  } else if (mismatch->value && find_difference(mismatch->value->type, mismatch->value->cells,
                                                mismatch->actual_cells, &difference)) {
    harm = tell_difference(&explainer, event->site, &difference);
  }
  return harm;
}
