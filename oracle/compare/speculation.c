#include "oracle/compare/speculation.h"

#include <limits.h>

static bool is_counted_loop(const Instr *instr) {
  return (instr->traits & (TRAIT_LOOP | TRAIT_UNCOUNTED)) == TRAIT_LOOP;
}

// Those inside at most `depth` other ops of the region.
static size_t loops_in_region(const Region *region, unsigned depth) {
  size_t count = 0;
  for (const Block *block = region->blocks; block < region->blocks + region->block_count; block++)
    for (const Instr *instr = block->instrs; instr < block->instrs + block->instr_count; instr++) {
      count += is_counted_loop(instr);
      for (uint32_t i = 0; depth && i < instr->region_count; i++)
        if (instr->regions[i].block_count)
          count += loops_in_region(&instr->regions[i], depth - 1);
    }
  return count;
}

static size_t loops_down_to(const Program *program, unsigned depth) {
  size_t count = 0;
  for (uint32_t i = 0; i < program->defined_count; i++)
    count += loops_in_region(&program->defined[i]->body, depth);
  return count;
}

static unsigned depth_of(const Instr *instr) {
  return instr->parent ? 1 + depth_of(instr->parent) : 0;
}

bool speculation_may_explain(const Program *before, const Program *after, const Instr *site) {
  if (loops_down_to(after, UINT_MAX) > loops_down_to(before, UINT_MAX))
    return false;
  for (; site; site = site->parent)
    if (is_counted_loop(site) &&
        loops_down_to(after, depth_of(site)) > loops_down_to(before, depth_of(site)))
      return true;
  return false;
}

static bool may_loop_for_ever(const Machine *machine, const Region *region) {
  for (const Block *block = region->blocks; block < region->blocks + region->block_count; block++) {
    for (uint32_t i = 0; machine->is_reached.items[block->id] && i < block->instr_count; i++) {
      const Instr *instr = &block->instrs[i];
      if (instr->traits & TRAIT_UNCOUNTED)
        return true;
      for (uint32_t j = 0; j < instr->successor_count; j++)
        if (instr->successors[j] <= block)
          return true;
      for (uint32_t j = 0; j < instr->region_count; j++)
        if (instr->regions[j].block_count && may_loop_for_ever(machine, &instr->regions[j]))
          return true;
    }
  }
  return false;
}

bool speculation_is_merely_long(const Machine *target) {
  for (uint32_t i = 0; i < target->program->defined_count; i++)
    if (may_loop_for_ever(target, &target->program->defined[i]->body))
      return false;
  return target->longest_span <= UINT32_MAX;
}
