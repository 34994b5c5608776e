#include "oracle/compare/speculation.h"

#include "oracle/program/dialect.h"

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

static bool met_uncounted_loop(const Machine *machine) {
  for (uint32_t i = 0; i < machine->program->defined_count; i++)
    if (may_loop_for_ever(machine, &machine->program->defined[i]->body))
      return true;
  return false;
}

bool speculation_is_merely_long(const Machine *source, const Machine *target) {
  return !met_uncounted_loop(target) &&
         (target->longest_span <= UINT32_MAX || target->longest_span <= source->longest_span);
}

static bool reached_loop(const Machine *machine, const Region *region) {
  for (const Block *block = region->blocks; block < region->blocks + region->block_count; block++)
    for (uint32_t i = 0; machine->is_reached.items[block->id] && i < block->instr_count; i++)
      for (uint32_t j = 0; j < block->instrs[i].region_count; j++)
        if ((block->instrs[i].traits & TRAIT_LOOP) ||
            (block->instrs[i].regions[j].block_count &&
             reached_loop(machine, &block->instrs[i].regions[j])))
          return true;
  return false;
}

bool speculation_met_loop(const Machine *machine) {
  for (uint32_t i = 0; i < machine->program->defined_count; i++)
    if (reached_loop(machine, &machine->program->defined[i]->body))
      return true;
  return met_uncounted_loop(machine);
}

bool speculation_carries_values(const Machine *machine) {
  for (const Instr *site = machine->stop_site; site; site = site->parent)
    if (site->traits & TRAIT_LOOP)
      return site->regions->blocks->argument_count;
  for (uint32_t i = 0; i < machine->program->defined_count; i++) {
    const Region *body = &machine->program->defined[i]->body;
    for (const Block *block = body->blocks + 1; block < body->blocks + body->block_count; block++)
      if (machine->is_reached.items[block->id] && block->argument_count)
        return true;
  }
  return false;
}

static size_t count_in_region(const Region *region, const char *name) {
  size_t count = 0;
  for (const Block *block = region->blocks; block < region->blocks + region->block_count; block++)
    for (const Instr *instr = block->instrs; instr < block->instrs + block->instr_count; instr++) {
      count += string_equal(instr->name, name);
      for (uint32_t i = 0; i < instr->region_count; i++)
        if (instr->regions[i].block_count)
          count += count_in_region(&instr->regions[i], name);
    }
  return count;
}

static size_t count_named(const Program *program, const char *name) {
  size_t count = 0;
  for (uint32_t i = 0; i < program->defined_count; i++)
    count += count_in_region(&program->defined[i]->body, name);
  return count;
}

bool speculation_rules_out(const Program *before, const Program *after, const Instr *site) {
  return site && site->run == run_refused && !*(const char *)site->data && !site->result_count &&
         !site->region_count && count_named(after, site->name) <= count_named(before, site->name);
}
