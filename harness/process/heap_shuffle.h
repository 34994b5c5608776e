// A use after free strikes or not by what the heap holds, and all forks of a process start from one
// heap. This gives the next forks another.
#ifndef HARNESS_PROCESS_HEAP_SHUFFLE_H
#define HARNESS_PROCESS_HEAP_SHUFFLE_H

enum { HEAP_BLOCKS = 256 };

typedef struct {
  void *blocks[HEAP_BLOCKS];
} Heap;

// Heap 0 is the one at hand. On those with an odd number, freed memory is overwritten too.
Heap heap_shuffle(unsigned number);
void heap_restore(Heap *heap);
// Its number, for an external compiler to do likewise.
unsigned heap_in_use(void);

#endif
