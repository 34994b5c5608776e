#include "harness/process/heap_shuffle.h"

#include "support/fatal.h"
#include "support/hash.h"

#include <malloc.h>

enum { BLOCK_BYTES = 512 };

static unsigned in_use;

unsigned heap_in_use(void) {
  return in_use;
}

Heap heap_shuffle(unsigned number) {
  in_use = number;
  Heap heap = {0};
  Rng rng = {number};
  for (size_t i = 0; number && i < HEAP_BLOCKS; i++)
    heap.blocks[i] = xmalloc(1 + rng_below(&rng, BLOCK_BYTES));
  mallopt(M_PERTURB, number % 2 ? (int)number : 0);
  return heap;
}

void heap_restore(Heap *heap) {
  in_use = 0;
  mallopt(M_PERTURB, 0);
  for (size_t i = 0; i < HEAP_BLOCKS; i++)
    free(heap->blocks[i]);
}
