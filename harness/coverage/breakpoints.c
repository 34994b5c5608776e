#include "harness/coverage/breakpoints.h"

#include "harness/coverage/traps.h"
#include "support/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CODE_ACCESS = PROT_READ | PROT_EXEC };

struct Breakpoints {
  PassCode code;
  pid_t server; // whose forks run that code; 0 for those of this process
  int file;
  TrapTable *table;
  size_t file_size;
  // In this process:
  const struct sigaction *other_handler;
  uint64_t input_key; // 0 before the first input
};

static Breakpoints *entered;

static uint64_t key_of(uint64_t input) {
  return input ? input : GOLDEN_RATIO_64;
}

static int by_address(const void *left, const void *right) {
  uintptr_t first = (uintptr_t)((const Trap *)left)->code,
            second = (uintptr_t)((const Trap *)right)->code;
  return (first > second) - (first < second);
}

static void lay_out(TrapTable *table, const PassCode *code) {
  table->trap_count = code->blocks.count;
  for (size_t i = 0; i < table->trap_count; i++)
    table->traps[i] = (Trap){.code = code->blocks.items[i].code, .block = (uint32_t)i};
  qsort(table->traps, table->trap_count, sizeof(Trap), by_address);
  uint8_t *last = NULL;
  for (Trap *trap = table->traps; trap < table->traps + table->trap_count; trap++) {
    size_t within = (uintptr_t)trap->code % TRAP_PAGE;
    uint8_t *page = (uint8_t *)trap->code - within;
    if (page != last) {
      if (!last || page != last + TRAP_PAGE)
        table->runs[table->run_count++] = (PageRun){.start = page, .offset = table->page_bytes};
      table->runs[table->run_count - 1].size += TRAP_PAGE;
      table->page_bytes += TRAP_PAGE;
    }
    trap->offset = (uint32_t)(table->page_bytes - TRAP_PAGE + within);
    last = page;
  }
  while (table->credit_mask + 1 < 2 * table->trap_count)
    table->credit_mask = 2 * table->credit_mask + 1;
}

static bool copy_pages(TrapTable *table, pid_t owner) {
  Text path = {0};
  text_printf(&path, "/proc/%d/mem", owner);
  int memory = open(text_string(&path), O_RDONLY | O_CLOEXEC);
  text_free(&path);
  if (memory < 0)
    return false;
  bool is_copied = true;
  for (const PageRun *run = table->runs; is_copied && run < table->runs + table->run_count; run++)
    is_copied = pread(memory, table->pages + run->offset, run->size, (off_t)run->start) ==
                (ssize_t)run->size;
  close(memory);
  for (Trap *trap = table->traps; trap < table->traps + table->trap_count; trap++) {
    trap->original = table->pages[trap->offset];
    table->pages[trap->offset] = INT3;
  }
  return is_copied;
}

static size_t most_pages(const PassCode *code) {
  const CodeBlock *blocks = code->blocks.items;
  size_t pages = 1;
  for (size_t i = 1; i < code->blocks.count; i++)
    pages += (uintptr_t)blocks[i].code / TRAP_PAGE != (uintptr_t)blocks[i - 1].code / TRAP_PAGE;
  return pages;
}

// Only what is touched of the file takes memory.
static bool create_file(Breakpoints *blocks) {
  blocks->file_size = sizeof(TrapTable) + most_pages(&blocks->code) * TRAP_PAGE;
  blocks->file = memfd_create("slotsmith-blocks", MFD_CLOEXEC);
  if (blocks->file < 0 || ftruncate(blocks->file, (off_t)blocks->file_size))
    return false;
  // A policy may forbid running such a file: better to learn that here than in each worker.
  void *page = mmap(NULL, TRAP_PAGE, CODE_ACCESS, MAP_SHARED, blocks->file, 0);
  if (page == MAP_FAILED || munmap(page, TRAP_PAGE) || !(blocks->table = traps_map(blocks->file)))
    return false;
  lay_out(blocks->table, &blocks->code);
  return copy_pages(blocks->table, blocks->server ? blocks->server : getpid());
}

static Breakpoints *finish(Breakpoints *blocks, bool has_code, Text *why_not) {
  size_t count = blocks->code.blocks.count;
  blocks->file = -1;
  if (count > MOST_BLOCKS)
    text_printf(why_not, "the passes have %zu blocks, and block coverage has room for %d", count,
                MOST_BLOCKS);
  else if (has_code && create_file(blocks))
    return blocks;
  else if (has_code)
    text_printf(why_not, "block coverage cannot map a copy of the passes: %s", strerror(errno));
  breakpoints_destroy(blocks);
  return NULL;
}

Breakpoints *breakpoints_create(const char *passes, Text *why_not) {
  Breakpoints *blocks = xcalloc(1, sizeof *blocks);
  return finish(blocks, pass_code_find(&blocks->code, passes, LLVM_LIBDIR, why_not), why_not);
}

Breakpoints *breakpoints_create_in(const char *passes, pid_t server, const CodeImage *images,
                                   size_t count, Text *why_not) {
  Breakpoints *blocks = xcalloc(1, sizeof *blocks);
  blocks->server = server;
  return finish(blocks, pass_code_find_in_images(&blocks->code, passes, images, count, why_not),
                why_not);
}

// Gives this process code of its own again, and leaves the others their breakpoints.
static void leave(const Breakpoints *blocks) {
  const TrapTable *table = blocks->table;
  uint8_t *copy =
      mmap(NULL, table->page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (copy == MAP_FAILED)
    die_internal("cannot copy the passes' code: %s", strerror(errno));
  memcpy(copy, table->pages, table->page_bytes);
  for (size_t i = 0; i < table->trap_count; i++)
    copy[table->traps[i].offset] = table->traps[i].original;
  for (const PageRun *run = table->runs; run < table->runs + table->run_count; run++)
    if (mprotect(copy + run->offset, run->size, CODE_ACCESS) ||
        mremap(copy + run->offset, run->size, run->size, MREMAP_MAYMOVE | MREMAP_FIXED,
               run->start) == MAP_FAILED)
      die_internal("cannot restore the passes' code: %s", strerror(errno));
  sigaction(SIGTRAP, blocks->other_handler, NULL);
}

void breakpoints_destroy(Breakpoints *blocks) {
  if (!blocks)
    return;
  if (entered == blocks && !blocks->server)
    leave(blocks);
  if (entered == blocks)
    entered = NULL;
  if (blocks->table)
    munmap(blocks->table, blocks->file_size);
  if (blocks->file >= 0)
    close(blocks->file);
  pass_code_free(&blocks->code);
  free(blocks);
}

void breakpoints_enter(Breakpoints *blocks) {
  entered = blocks;
  if (!blocks->server)
    blocks->other_handler = traps_enter(blocks->table, blocks->file);
}

int breakpoints_entered_in(pid_t server, uint64_t *key) {
  bool is_entered = entered && entered->server == server;
  *key = is_entered ? entered->input_key : 0;
  return is_entered ? entered->file : -1;
}

void breakpoints_begin_input(Breakpoints *blocks, uint64_t input) {
  traps_credit_to(blocks->input_key = key_of(input));
}

void breakpoints_raise(const Breakpoints *blocks, uint64_t input, Signals *signals) {
  const Credit *credit = traps_find_credit(blocks->table, key_of(input));
  if (credit->key != key_of(input))
    return;
  if (blocks->table->trap_count > BLOCK_COUNTERS)
    signals_raise(signals, FIRST_BLOCK_COUNTER + credit->number % BLOCK_COUNTERS);
  else
    for (uint32_t link = credit->first; link; link = blocks->table->next[link - 1])
      signals_raise(signals, FIRST_BLOCK_COUNTER + link - 1);
}

void breakpoints_rearm(Breakpoints *blocks) {
  TrapTable *table = blocks->table;
  for (const Trap *trap = table->traps; trap < table->traps + table->trap_count; trap++) {
    if (!table->reached[trap->block])
      continue;
    table->reached[trap->block] = false;
    table->pages[trap->offset] = INT3;
  }
  table->reached_count = 0;
  memset(table->credits, 0, (table->credit_mask + 1) * sizeof(Credit));
}

const PassCode *breakpoints_code(const Breakpoints *blocks) {
  return &blocks->code;
}

bool breakpoints_reached(const Breakpoints *blocks, size_t index) {
  return blocks->table->reached[index];
}

size_t breakpoints_reached_count(const Breakpoints *blocks) {
  return blocks->table->reached_count;
}
