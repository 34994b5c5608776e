#include "oracle/compare/never_run.h"

#include "support/ir.h"

typedef struct {
  Map kept; // an access's key -> how many such the target has
  bool ignores_nesting;
  const uint8_t *reached; // null while the target is walked
  Judgement *judgement;
} AccessCounts;

static uint64_t access_key(const AccessCounts *counts, const Instr *instr) {
  uint64_t key = hash_combine(instr->traits & TRAIT_MEMORY, pointer_key(instr->location.ptr));
  for (const Instr *outer = instr->parent; outer && !counts->ignores_nesting; outer = outer->parent)
    key += (outer->traits & TRAIT_LOOP) != 0;
  return key;
}

static void add_line(Judgement *judgement, unsigned line) {
  size_t at = judgement->never_run.count;
  while (at > 0 && judgement->never_run.items[at - 1] > line)
    at--;
  if (at > 0 && judgement->never_run.items[at - 1] == line)
    return;
  LIST_PUSH(judgement->never_run, line);
  unsigned *lines = judgement->never_run.items;
  memmove(lines + at + 1, lines + at, (judgement->never_run.count - 1 - at) * sizeof *lines);
  lines[at] = line;
}

static void count_access(AccessCounts *counts, const Block *block, const Instr *instr) {
  MapValue *kept = map_slot(&counts->kept, access_key(counts, instr));
  if (!counts->reached)
    kept->number++;
  else if (kept->number)
    kept->number--;
  else if (!counts->reached[block->id])
    add_line(counts->judgement, ir_location_line(instr->location));
}

static void count_region(AccessCounts *counts, const Region *region) {
  for (uint32_t i = 0; i < region->block_count; i++) {
    const Block *block = &region->blocks[i];
    for (const Instr *instr = block->instrs; instr < block->instrs + block->instr_count; instr++) {
      if (instr->traits & TRAIT_MEMORY)
        count_access(counts, block, instr);
      for (uint32_t j = 0; j < instr->region_count; j++)
        count_region(counts, &instr->regions[j]);
    }
  }
}

void never_run_list(const Function *source, const Function *target, const uint8_t *reached,
                    Judgement *judgement) {
  AccessCounts counts = {.ignores_nesting = program_loops_were_lowered(source, target),
                         .judgement = judgement};
  count_region(&counts, &target->body);
  counts.reached = reached;
  count_region(&counts, &source->body);
  map_free(&counts.kept);
}
