// The pages that hold the passes are copied into a file in memory, with an int3 on each block.
// A process that enters maps that file over its code, so one write removes a breakpoint for all.
#include "harness/coverage/breakpoints.h"

#include "support/map.h"
#include "support/process.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { INT3 = 0xcc, PAGE = 4096, CODE_ACCESS = PROT_READ | PROT_EXEC };

// Neighbouring pages of code, and where the file has them.
typedef struct {
  uint8_t *start;
  size_t size, offset;
} PageRun;

typedef struct {
  size_t offset; // in the file
  uint8_t original;
} Breakpoint;

// The blocks of one input, as a list. Links count from 1.
typedef struct {
  _Atomic uint64_t key;
  _Atomic uint32_t first;
} Credit;

// No locks: a worker may die at any point.
typedef struct {
  _Atomic uint32_t reached_count;
  _Atomic bool reached[BLOCK_COUNTERS];
  uint16_t next[BLOCK_COUNTERS];
  Credit credits[2 * BLOCK_COUNTERS];
} Shared;

struct Breakpoints {
  PassCode code;
  LIST(PageRun) runs;
  Breakpoint *breakpoints; // owned; by block
  Map block_at;
  int file;
  uint8_t *writable; // the whole file
  size_t file_size;
  Shared *shared;
  size_t credit_mask; // as few credits are used as will do, so that they stay in the cache
  uint64_t input_key; // 0 before the first input
  struct sigaction other_handler;
};

static Breakpoints *entered; // a signal handler has no other way to it

static uint64_t key_of(uint64_t input) {
  return input ? input : GOLDEN_RATIO_64;
}

static int by_address(const void *left, const void *right) {
  uintptr_t first = (uintptr_t)((const PageRun *)left)->start;
  uintptr_t second = (uintptr_t)((const PageRun *)right)->start;
  return (first > second) - (first < second);
}

static void find_runs(Breakpoints *blocks) {
  size_t count = blocks->code.blocks.count;
  PageRun *pages = xcalloc(count, sizeof *pages);
  for (size_t i = 0; i < count; i++) {
    uint8_t *code = (uint8_t *)blocks->code.blocks.items[i].code;
    pages[i].start = code - (uintptr_t)code % PAGE;
  }
  qsort(pages, count, sizeof *pages, by_address);
  for (size_t i = 0; i < count; i++) {
    if (i && pages[i].start == pages[i - 1].start)
      continue;
    if (!i || pages[i].start != pages[i - 1].start + PAGE)
      LIST_PUSH(blocks->runs, (PageRun){.start = pages[i].start, .offset = blocks->file_size});
    blocks->runs.items[blocks->runs.count - 1].size += PAGE;
    blocks->file_size += PAGE;
  }
  free(pages);
}

static bool create_file(Breakpoints *blocks) {
  blocks->file = memfd_create("slotsmith-blocks", MFD_CLOEXEC);
  if (blocks->file < 0 || ftruncate(blocks->file, (off_t)blocks->file_size))
    return false;
  // A policy may forbid running such a file: better to learn that here than in each worker.
  void *pages = mmap(NULL, blocks->file_size, CODE_ACCESS, MAP_SHARED, blocks->file, 0);
  if (pages == MAP_FAILED)
    return false;
  munmap(pages, blocks->file_size);
  pages = mmap(NULL, blocks->file_size, PROT_READ | PROT_WRITE, MAP_SHARED, blocks->file, 0);
  blocks->writable = pages == MAP_FAILED ? NULL : pages;
  return blocks->writable != NULL;
}

static void set_breakpoints(Breakpoints *blocks) {
  blocks->breakpoints = xcalloc(blocks->code.blocks.count, sizeof(Breakpoint));
  for (const PageRun *run = blocks->runs.items; run < blocks->runs.items + blocks->runs.count;
       run++) {
    memcpy(blocks->writable + run->offset, run->start, run->size);
    for (size_t i = 0; i < blocks->code.blocks.count; i++) {
      const uint8_t *code = blocks->code.blocks.items[i].code;
      size_t within = (uintptr_t)code - (uintptr_t)run->start;
      if (within >= run->size || *code == INT3)
        continue;
      blocks->breakpoints[i] = (Breakpoint){run->offset + within, *code};
      blocks->writable[run->offset + within] = INT3;
      map_slot(&blocks->block_at, pointer_key(code))->number = i;
    }
  }
}

static bool prepare(Breakpoints *blocks, Text *why_not) {
  if (!pass_code_find(&blocks->code, LLVM_LIBDIR, why_not))
    return false;
  size_t count = blocks->code.blocks.count;
  if (count > BLOCK_COUNTERS) {
    text_printf(why_not, "the passes have %zu blocks, and block coverage has room for %d", count,
                BLOCK_COUNTERS);
    return false;
  }
  find_runs(blocks);
  if (!create_file(blocks)) {
    text_printf(why_not, "block coverage cannot map a copy of the passes: %s", strerror(errno));
    return false;
  }
  set_breakpoints(blocks);
  blocks->shared = shared_alloc(sizeof(Shared));
  while (blocks->credit_mask + 1 < 2 * count)
    blocks->credit_mask = 2 * blocks->credit_mask + 1;
  return true;
}

Breakpoints *breakpoints_create(Text *why_not) {
  Breakpoints *blocks = xcalloc(1, sizeof *blocks);
  blocks->file = -1;
  if (prepare(blocks, why_not))
    return blocks;
  breakpoints_destroy(blocks);
  return NULL;
}

// Gives this process code of its own again, and leaves the others their breakpoints.
static void leave(Breakpoints *blocks) {
  uint8_t *copy =
      mmap(NULL, blocks->file_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (copy == MAP_FAILED)
    die_internal("cannot copy the passes' code: %s", strerror(errno));
  memcpy(copy, blocks->writable, blocks->file_size);
  for (size_t i = 0; i < blocks->code.blocks.count; i++)
    if (map_find(&blocks->block_at, pointer_key(blocks->code.blocks.items[i].code)))
      copy[blocks->breakpoints[i].offset] = blocks->breakpoints[i].original;
  for (const PageRun *run = blocks->runs.items; run < blocks->runs.items + blocks->runs.count;
       run++)
    if (mprotect(copy + run->offset, run->size, CODE_ACCESS) ||
        mremap(copy + run->offset, run->size, run->size, MREMAP_MAYMOVE | MREMAP_FIXED,
               run->start) == MAP_FAILED)
      die_internal("cannot restore the passes' code: %s", strerror(errno));
  sigaction(SIGTRAP, &blocks->other_handler, NULL);
  entered = NULL;
}

void breakpoints_destroy(Breakpoints *blocks) {
  if (!blocks)
    return;
  if (entered == blocks)
    leave(blocks);
  if (blocks->shared)
    shared_free(blocks->shared, sizeof(Shared));
  if (blocks->writable)
    munmap(blocks->writable, blocks->file_size);
  if (blocks->file >= 0)
    close(blocks->file);
  map_free(&blocks->block_at);
  free(blocks->breakpoints);
  LIST_FREE(blocks->runs);
  pass_code_free(&blocks->code);
  free(blocks);
}

// The key's own credit, or the free one where it would go. Half of them are always free.
static Credit *probe_credit(const Breakpoints *blocks, uint64_t key) {
  for (size_t at = hash_scramble(key);; at++) {
    Credit *credit = &blocks->shared->credits[at & blocks->credit_mask];
    uint64_t held = credit->key;
    if (!held || held == key)
      return credit;
  }
}

static void add_credit(const Breakpoints *blocks, size_t block) {
  Credit *credit;
  uint64_t held;
  do {
    credit = probe_credit(blocks, blocks->input_key);
    held = 0;
  } while (!atomic_compare_exchange_strong(&credit->key, &held, blocks->input_key) &&
           held != blocks->input_key);
  uint32_t first = credit->first;
  do
    blocks->shared->next[block] = (uint16_t)first;
  while (!atomic_compare_exchange_strong(&credit->first, &first, (uint32_t)block + 1));
}

// Two workers may be here for the same block: one gets the credit, and both go on.
static void reach(const Breakpoints *blocks, size_t block) {
  if (!atomic_exchange(&blocks->shared->reached[block], true)) {
    blocks->shared->reached_count++;
    if (blocks->input_key)
      add_credit(blocks, block);
  }
  blocks->writable[blocks->breakpoints[block].offset] = blocks->breakpoints[block].original;
}

static void pass_on(const struct sigaction *other, int number, siginfo_t *info, void *context) {
  if (other->sa_flags & SA_SIGINFO) {
    other->sa_sigaction(number, info, context);
  } else if (other->sa_handler == SIG_DFL) {
    sigaction(number, other, NULL);
    raise(number);
  } else if (other->sa_handler != SIG_IGN) {
    other->sa_handler(number);
  }
}

static void on_trap(int number, siginfo_t *info, void *context) {
#ifdef __x86_64__
  greg_t *next_instruction = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
  bool sent = info->si_code <= 0;
  const MapValue *block = map_find(&entered->block_at, (uint64_t)*next_instruction - 1);
  if (block && !sent) {
    reach(entered, block->number);
    --*next_instruction;
    return;
  }
#endif
  pass_on(&entered->other_handler, number, info, context);
}

void breakpoints_enter(Breakpoints *blocks) {
  struct sigaction ours = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_ONSTACK}, other;
  sigfillset(&ours.sa_mask);
  sigdelset(&ours.sa_mask, SIGALRM); // it ends a fatal handler that hangs
  entered = blocks;
  sigaction(SIGTRAP, &ours, &other);
  if (other.sa_sigaction != on_trap)
    blocks->other_handler = other;
  for (const PageRun *run = blocks->runs.items; run < blocks->runs.items + blocks->runs.count;
       run++)
    if (mmap(run->start, run->size, CODE_ACCESS, MAP_SHARED | MAP_FIXED, blocks->file,
             (off_t)run->offset) == MAP_FAILED)
      die_internal("cannot map the passes' breakpoints: %s", strerror(errno));
}

void breakpoints_begin_input(Breakpoints *blocks, uint64_t input) {
  blocks->input_key = key_of(input);
}

void breakpoints_raise(const Breakpoints *blocks, uint64_t input, Signals *signals) {
  const Credit *credit = probe_credit(blocks, key_of(input));
  if (credit->key != key_of(input))
    return;
  for (uint32_t link = credit->first; link; link = blocks->shared->next[link - 1])
    signals_raise(signals, FIRST_BLOCK_COUNTER + link - 1);
}

void breakpoints_rearm(Breakpoints *blocks) {
  Shared *shared = blocks->shared;
  for (size_t i = 0; i < blocks->code.blocks.count; i++) {
    if (!shared->reached[i])
      continue;
    shared->reached[i] = false;
    blocks->writable[blocks->breakpoints[i].offset] = INT3;
  }
  shared->reached_count = 0;
  memset(shared->credits, 0, (blocks->credit_mask + 1) * sizeof(Credit));
}

const PassCode *breakpoints_code(const Breakpoints *blocks) {
  return &blocks->code;
}

bool breakpoints_reached(const Breakpoints *blocks, size_t index) {
  return blocks->shared->reached[index];
}

size_t breakpoints_reached_count(const Breakpoints *blocks) {
  return blocks->shared->reached_count;
}
