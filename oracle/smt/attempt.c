#include "oracle/smt/attempt.h"

#include "oracle/smt/arguments.h"
#include "oracle/smt/call.h"
#include "oracle/smt/debug.h"
#include "oracle/smt/effect.h"

enum { MOST_ROUNDS = 8 };

void attempt_begin(Attempt *attempt, bool distinct_arguments, double deadline, uint64_t megabytes) {
  World *world = &attempt->world;
  world->terms.most = (megabytes << 20) / BV_REQUEST_BYTES;
  world->terms.deadline = deadline;
  world->terms.on_limit = &world->on_stop;
  world->distinct_arguments = distinct_arguments;
  for (size_t i = 0; i < 2; i++) {
    world->machines[i] = attempt->versions[i].machine;
    world->entries[i] = attempt->versions[i].entry;
  }
}

static void forget_terms(Attempt *attempt) {
  World *world = &attempt->world;
  encoder_free(&attempt->source);
  encoder_free(&attempt->target);
  attempt->source = attempt->target = (Encoder){0};
  bv_free(&world->terms);
  arena_reset(&world->arena);
  map_clear(&world->graphs);
  map_clear(&world->excused);
  world->spent = world->small.count = world->sizes.count = world->linked.count = 0;
}

void attempt_free(Attempt *attempt) {
  World *world = &attempt->world;
  forget_terms(attempt);
  arena_free(&world->arena);
  text_free(&world->refusal);
  Map *maps[] = {&world->encodings, &world->known_attributes, &world->known_types,   &world->graphs,
                 &world->excused,   &world->escaped_ids[0],   &world->escaped_ids[1]};
  for (size_t i = 0; i < COUNT_OF(maps); i++)
    map_free(maps[i]);
  LIST_FREE(world->symbols);
  LIST_FREE(world->small);
  LIST_FREE(world->sizes);
  LIST_FREE(world->linked);
}

static void encode_version(World *world, Encoder *encoder, bool is_target, Bounds bounds) {
  *encoder = encoder_begin(world, is_target, is_target ? bounds.target : bounds.source);
  encoder->needs_all = bounds.needs_all;
  if (encoder->machine->program->layout->index_width != 64)
    encoder_refuse(encoder, "with an index that does not have 64 bits");
  arguments_begin(encoder);
  call_entry(encoder);
  Map *learnt = &world->escaped_ids[is_target];
  world->has_learnt |= learnt->count != encoder->escaped_ids.count;
  map_free(learnt);
  *learnt = encoder->escaped_ids;
  encoder->escaped_ids = (Map){0};
}

static void reset_machines(const Version *versions) {
  for (int is_target = 0; is_target < 2; is_target++) {
    Machine *machine = versions[is_target].machine;
    machine->is_target = is_target;

    machine->debug = NULL;
    machine->loosened_math = 0;
    machine_reset(machine, versions[is_target].program, ORACLE_FUEL);
  }
}

void attempt_encode(Attempt *attempt, Bounds bounds) {
  World *world = &attempt->world;
  Encoder *source = &attempt->source, *target = &attempt->target;
  reset_machines(attempt->versions);
  for (int round = 0; round == 0 || world->has_learnt; round++) {
    if (round == MOST_ROUNDS)
      encoder_refuse(source, "with allocations that escape in no settled order");
    forget_terms(attempt);
    world->has_learnt = false;
    world->assumed = world->tame = bv_constant(&world->terms, 1, 1);
    encode_version(world, source, false, bounds);
    encode_version(world, target, true, bounds);
  }
  if (source->machine->program->layout != target->machine->program->layout)
    encoder_refuse(target, "under another data layout");
  attempt->wrong = bv_or(target->undefined, effect_compare(source, target));
  debug_compare(source, target);
  target->current = NULL;
  target->state.guard = encoder_truth(target, true);
  if (target->most_piled > 1 && target->most_piled > source->most_piled)
    encoder_lose(target, target->state.guard, "with stack slots that pile up in a loop");
  attempt->defined = bv_but(world->assumed, source->undefined);
  attempt->within = bv_but(attempt->defined, source->cut);
  attempt->inexact = bv_or(bv_or(source->lost, target->lost), target->cut);
}
