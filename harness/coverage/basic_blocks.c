#include "harness/coverage/basic_blocks.h"

#include "support/hash.h"
#include "support/list.h"
#include "support/shim.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <string.h>

LLVMDisasmContextRef basic_blocks_disassembler(void) {
#if defined(__x86_64__) && defined(__linux__)
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86Disassembler();
  return LLVMCreateDisasm("x86_64-unknown-linux-gnu", NULL, 0, NULL, NULL);
#else
  return NULL;
#endif
}

const char *basic_blocks_name(const char *symbol, Arena *arena) {
  char *demangled = shim_demangle(symbol);
  const char *name = arena_strdup(arena, demangled ? demangled : symbol);
  free(demangled);
  return name;
}

static bool starts_with_any(const char *name, const char *const *prefixes) {
  for (; *prefixes; prefixes++)
    if (string_starts_with(name, *prefixes))
      return true;
  return false;
}

// A std::function's handler and an algorithm's predicate hold the body of one of the pass's
// lambdas.
static bool is_container(const char *name) {
  static const char *const containers[] = {"llvm::DenseMap",
                                           "llvm::densemap::",
                                           "llvm::SmallDenseMap",
                                           "llvm::detail::DenseSet",
                                           "llvm::SmallVector",
                                           "llvm::SmallPtrSet",
                                           "llvm::SmallSet",
                                           "llvm::SetVector",
                                           "llvm::MapVector",
                                           "std::",
                                           NULL};
  return starts_with_any(name, containers) && !strstr(name, ">::_M_invoke");
}

static bool never_returns(const char *name) {
  static const char *const names[] = {"llvm::report_fatal_error",
                                      "llvm::reportFatal",
                                      "llvm::llvm_unreachable",
                                      "__assert_fail",
                                      "abort",
                                      NULL};
  return starts_with_any(name, names);
}

// What a call says of the block that makes it. BLOCK_CONTAINER says nothing either way.
static BlockKind kind_of_call(const char *name) {
  static const char *const failures[] = {"llvm::report_bad_alloc_error", "std::__throw_",
                                         "__stack_chk_fail", NULL};
  static const char *const growths[] = {"::grow",           "::Grow",   "::mallocForGrow",
                                        "::insert_imp_big", "::doFind", "::shrink_and_clear",
                                        "::_M_realloc"};
  if (starts_with_any(name, failures))
    return BLOCK_FAILURE;
  if (string_starts_with(name, "__cxa_guard_"))
    return BLOCK_STATIC_INIT;
  // LLVM's small containers call it only once they have outgrown their inline storage.
  if (string_equal(name, "free"))
    return BLOCK_GROWTH;
  for (size_t i = 0; i < COUNT_OF(growths) && is_container(name); i++)
    if (strstr(name, growths[i]))
      return BLOCK_GROWTH;
  return string_equal(name, "memcpy") || string_equal(name, "memmove") ? BLOCK_CONTAINER
                                                                       : BLOCK_LOGIC;
}

enum { NOWHERE = -1 };

typedef struct {
  uint32_t offset;
  int64_t target;   // of a jump within the function
  const char *call; // also of a jump to another function
  bool goes_on, switches;
} Instruction;

typedef struct {
  size_t from, to;
} Edge;

typedef struct {
  const ObjectFunction *function;
  Arena *arena;
  LIST(Instruction) instructions;
  size_t *block_at; // by offset: the number of the block that starts there, counted from 1
  LIST(Edge) edges;
  CodeBlocks blocks;
} Flow;

static int64_t jump_target(const uint8_t *code, size_t offset, size_t size) {
  int32_t distance = (int8_t)code[offset + size - 1]; // NOLINT(bugprone-signed-char-misuse)
  if (size > sizeof distance)
    memcpy(&distance, code + offset + size - sizeof distance, sizeof distance);
  return (int64_t)(offset + size) + distance;
}

// The symbol is that of the instruction's relocation, or null.
static Instruction describe(const Flow *flow, const char *text, const char *symbol, size_t offset,
                            size_t size) {
  Instruction instruction = {.offset = (uint32_t)offset, .target = NOWHERE, .goes_on = true};
  bool jumps = strstr(text, "\tj"), indirect = strchr(text, '*');
  if (strstr(text, "\tjmp") || strstr(text, "\tret") || strstr(text, "\tud2"))
    instruction.goes_on = false;
  if (jumps && indirect && !symbol && flow->function->switch_target_count) {
    instruction.switches = true;
  } else if (jumps && !indirect && !symbol) {
    instruction.target = jump_target(flow->function->loaded, offset, size);
  } else if (jumps || strstr(text, "\tcall")) {
    instruction.call = symbol ? basic_blocks_name(symbol, flow->arena) : "(indirect)";
    if (!jumps &&
        (never_returns(instruction.call) || kind_of_call(instruction.call) == BLOCK_FAILURE))
      instruction.goes_on = false;
  }
  return instruction;
}

// `run` is the hash of the instructions since the last call or jump. Those before a call that does
// not return only set up its message.
static void add_to_shape(Flow *flow, uint64_t *run, const Instruction *instruction,
                         const char *text, bool is_linked) {
  const char *words = instruction->call                     ? instruction->call
                      : is_linked || strstr(text, "(%rip)") ? ""
                                                            : text;
  *run = hash_combine(*run, hash_bytes(words, strlen(words)));
  if (!instruction->call && instruction->goes_on && instruction->target == NOWHERE)
    return;
  if (!instruction->call || !never_returns(instruction->call))
    flow->blocks.shape = hash_combine(flow->blocks.shape, *run);
  *run = 0;
}

static bool decode(Flow *flow, LLVMDisasmContextRef disassembler) {
  const ObjectFunction *function = flow->function;
  size_t next_reference = 0;
  uint64_t run = 0;
  for (size_t at = 0; at < function->size;) {
    char text[128];
    size_t size = LLVMDisasmInstruction(disassembler, (uint8_t *)function->loaded + at,
                                        function->size - at, at, text, sizeof text);
    if (!size)
      return false;
    const char *symbol = NULL;
    while (next_reference < function->reference_count &&
           function->references[next_reference].offset < at + size)
      symbol = function->references[next_reference++].symbol;
    Instruction instruction = describe(flow, text, symbol, at, size);
    add_to_shape(flow, &run, &instruction, text, symbol);
    LIST_PUSH(flow->instructions, instruction);
    at += size;
  }
  return true;
}

static bool is_inside(const Flow *flow, int64_t offset) {
  return offset >= 0 && (size_t)offset < flow->function->size;
}

// Only an instruction's first byte can start a block, whatever a jump says. Padding starts none.
static void number_blocks(Flow *flow) {
  const ObjectFunction *function = flow->function;
  bool *starts = xcalloc(function->size, sizeof *starts);
  starts[0] = true;
  for (size_t i = 0; i < function->switch_target_count; i++)
    starts[function->switch_targets[i]] = true;
  for (size_t i = 0; i < flow->instructions.count; i++) {
    const Instruction *instruction = &flow->instructions.items[i];
    if (!is_inside(flow, instruction->target))
      continue;
    starts[instruction->target] = true;
    if (instruction->goes_on && i + 1 < flow->instructions.count)
      starts[instruction[1].offset] = true;
  }
  for (size_t i = 0; i < flow->instructions.count; i++)
    if (starts[flow->instructions.items[i].offset])
      flow->block_at[flow->instructions.items[i].offset] = ++flow->blocks.count;
  free(starts);
}

static void add_edge(Flow *flow, size_t from, int64_t offset) {
  if (is_inside(flow, offset) && flow->block_at[offset])
    LIST_PUSH(flow->edges, (Edge){from, flow->block_at[offset] - 1});
}

static void fill_block(Flow *flow, size_t first) {
  const Instruction *instructions = flow->instructions.items;
  size_t index = flow->block_at[instructions[first].offset] - 1;
  CodeBlock *block = &flow->blocks.items[index];
  block->code = flow->function->loaded + instructions[first].offset;
  LIST(const char *) calls = {0};
  for (size_t i = first; i < flow->instructions.count; i++) {
    if (i > first && flow->block_at[instructions[i].offset]) {
      add_edge(flow, index, instructions[i].offset);
      break;
    }
    if (instructions[i].call)
      LIST_PUSH(calls, instructions[i].call);
    add_edge(flow, index, instructions[i].target);
    for (size_t j = 0; instructions[i].switches && j < flow->function->switch_target_count; j++)
      add_edge(flow, index, flow->function->switch_targets[j]);
    if (!instructions[i].goes_on)
      break;
  }
  if (calls.count)
    block->calls = arena_copy(flow->arena, calls.items, calls.count * sizeof *calls.items);
  block->call_count = calls.count;
  LIST_FREE(calls);
}

// BLOCK_CONTAINER when the block's calls say nothing.
static BlockKind kind_by_calls(const CodeBlock *block) {
  BlockKind kind = BLOCK_CONTAINER;
  for (size_t i = 0; i < block->call_count; i++) {
    BlockKind call = kind_of_call(block->calls[i]);
    if (call == BLOCK_STATIC_INIT)
      return call;
    if (call != BLOCK_CONTAINER && kind != BLOCK_LOGIC)
      kind = call;
  }
  return kind;
}

// The kind of the blocks before, or after, this one, when all of them are set aside.
static BlockKind kind_around(const Flow *flow, size_t index, bool before) {
  BlockKind kind = BLOCK_LOGIC;
  for (const Edge *edge = flow->edges.items; edge < flow->edges.items + flow->edges.count; edge++) {
    if ((before ? edge->to : edge->from) != index)
      continue;
    kind = flow->blocks.items[before ? edge->from : edge->to].kind;
    if (kind == BLOCK_LOGIC)
      break;
  }
  return kind;
}

static void classify(Flow *flow) {
  CodeBlock *blocks = flow->blocks.items;
  if (is_container(basic_blocks_name(flow->function->symbol, flow->arena))) {
    for (size_t i = 0; i < flow->blocks.count; i++)
      blocks[i].kind = BLOCK_CONTAINER;
    return;
  }
  bool *undecided = xcalloc(flow->blocks.count, sizeof *undecided);
  for (size_t i = 1; i < flow->blocks.count; i++) {
    BlockKind kind = kind_by_calls(&blocks[i]);
    undecided[i] = kind == BLOCK_CONTAINER;
    blocks[i].kind = undecided[i] ? BLOCK_LOGIC : kind;
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 1; i < flow->blocks.count; i++) {
      if (!undecided[i])
        continue;
      blocks[i].kind = kind_around(flow, i, true);
      if (blocks[i].kind == BLOCK_LOGIC)
        blocks[i].kind = kind_around(flow, i, false);
      undecided[i] = blocks[i].kind == BLOCK_LOGIC;
      changed |= !undecided[i];
    }
  }
  free(undecided);
}

CodeBlocks basic_blocks_find(LLVMDisasmContextRef disassembler, const ObjectFunction *function,
                             Arena *arena) {
  Flow flow = {.function = function,
               .arena = arena,
               .block_at = xcalloc(function->size, sizeof *flow.block_at)};
  if (decode(&flow, disassembler)) {
    number_blocks(&flow);
    flow.blocks.items = ARENA_NEW(arena, CodeBlock, flow.blocks.count);
    for (size_t i = 0; i < flow.instructions.count; i++)
      if (flow.block_at[flow.instructions.items[i].offset])
        fill_block(&flow, i);
    classify(&flow);
  }
  free(flow.block_at);
  LIST_FREE(flow.instructions);
  LIST_FREE(flow.edges);
  return flow.blocks;
}
