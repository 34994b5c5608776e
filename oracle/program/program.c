#include "oracle/program/program.h"

#include <stdlib.h>
#include <string.h>

size_t program_function_count(const Program *program) {
  return program->defined_count;
}

const char *program_function_name(const Program *program, size_t index) {
  return program->defined[index]->name;
}

bool program_function_is_public(const Program *program, size_t index) {
  return program->defined[index]->is_public;
}

const char *program_broken_rule(const Program *program) {
  return program->broken_rule;
}

const char *program_notice(const Program *program) {
  return program->notice;
}

const Function *program_find_function(const Program *program, const char *name) {
  for (uint32_t low = 0, high = program->defined_count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    int order = strcmp(name, program->by_name[middle]->name);
    if (!order)
      return program->by_name[middle];
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

long program_function_index(const Program *program, const char *name) {
  const Function *function = program_find_function(program, name);
  return function ? (long)function->defined_index : -1;
}

const Function *instr_callee(const Instr *instr) {
  if (instr->row && (instr->traits & TRAIT_INVOKE))
    return instr_callee(instr->data);
  const Function *callee = instr->row && (instr->traits & TRAIT_DIRECT) ? instr->data : NULL;
  return callee && callee->body.block_count ? callee : NULL;
}

static int by_name(const void *left, const void *right) {
  return strcmp((*(const Global *const *)left)->name, (*(const Global *const *)right)->name);
}

void program_sort_globals(Arena *arena, Program *program) {
  program->globals_by_name =
      arena_copy(arena, program->globals, program->global_count * sizeof(Global *));
  if (program->global_count > 1)
    qsort(program->globals_by_name, program->global_count, sizeof(Global *), by_name);
}

const Global *program_find_global(const Program *program, const char *name) {
  const Global *key = &(Global){.name = name};
  Global **found =
      bsearch(&key, program->globals_by_name, program->global_count, sizeof(Global *), by_name);
  return found ? *found : NULL;
}

bool program_loops_were_lowered(const Function *before, const Function *after) {
  return after->loop_count < before->loop_count && after->block_count > before->block_count;
}

static bool function_changed(const Function *before, const Function *after) {
  if (!after)
    return before->access_hash != 0;
  if (before->access_hash != after->access_hash)
    return true;
  return !program_loops_were_lowered(before, after) && before->nesting_hash != after->nesting_hash;
}

bool program_changed(const Program *before, const Program *after, const char *function) {
  const Function *named = function ? program_find_function(before, function) : NULL;
  if (function)
    return named && function_changed(named, program_find_function(after, function));
  for (uint32_t i = 0; i < before->defined_count; i++)
    if (function_changed(before->defined[i],
                         program_find_function(after, before->defined[i]->name)))
      return true;
  return false;
}

const Instr *function_find_return(const Function *function) {
  for (uint32_t i = 0; i < function->body.block_count; i++) {
    const Block *block = &function->body.blocks[i];
    const Instr *last = block->instrs + block->instr_count - 1;
    if (!last->successor_count && last->operand_count)
      return last;
  }
  return NULL;
}
