#include "oracle/interp/race.h"

// Iterations run in order, so a byte needs only the first one that touched it in each way.
typedef struct {
  uint32_t read, write, atomic;
} FirstTouch;

struct RaceDetector {
  RaceDetector *outer;
  uint64_t shared_below; // objects at higher addresses were made by one iteration, for itself
  uint64_t outermost;    // the fuel that was left when that loop began
  uint32_t iteration;    // from 1
  Map shadows;           // page number to its FirstTouch array
  LIST(FirstTouch *) owned_shadows;
};

void race_open(Machine *machine) {
  RaceDetector *detector = xcalloc(1, sizeof *detector);
  detector->outer = machine->races;
  detector->shared_below = machine->next_address;
  detector->outermost = detector->outer ? detector->outer->outermost : (uint64_t)machine->fuel + 1;
  machine->races = detector;
}

uint64_t race_outermost_loop(const Machine *machine) {
  return machine->races ? machine->races->outermost : 0;
}

void race_next_iteration(Machine *machine) {
  machine->races->iteration++;
}

void race_close(Machine *machine) {
  RaceDetector *detector = machine->races;
  machine->races = detector->outer;
  for (size_t i = 0; i < detector->owned_shadows.count; i++)
    free(detector->owned_shadows.items[i]);
  LIST_FREE(detector->owned_shadows);
  map_free(&detector->shadows);
  free(detector);
}

enum { PAGE_BYTES = 256 };

// Shadows come a page at a time, so that a small inner loop over a large buffer stays cheap.
static FirstTouch *shadow_of(RaceDetector *detector, uint64_t address) {
  MapValue *slot = map_slot(&detector->shadows, address / PAGE_BYTES);
  if (!slot->pointer) {
    slot->pointer = xcalloc(PAGE_BYTES, sizeof(FirstTouch));
    LIST_PUSH(detector->owned_shadows, slot->pointer);
  }
  return (FirstTouch *)slot->pointer + address % PAGE_BYTES;
}

static bool touch_races(FirstTouch *touch, uint32_t iteration, Access access) {
  bool was_read = touch->read && touch->read != iteration;
  bool was_written = touch->write && touch->write != iteration;
  bool was_atomic = touch->atomic && touch->atomic != iteration;
  uint32_t *first = (access & ACCESS_ATOMIC)  ? &touch->atomic
                    : (access & ACCESS_WRITE) ? &touch->write
                                              : &touch->read;
  *first = *first ? *first : iteration;
  return was_written || (was_read && (access & ACCESS_WRITE)) ||
         (was_atomic && !(access & ACCESS_ATOMIC));
}

void race_check(Machine *machine, const Object *object, uint64_t offset, uint64_t size,
                Access access) {
  for (RaceDetector *detector = machine->races;
       detector && object->address < detector->shared_below; detector = detector->outer)
    for (uint64_t i = 0; i < size; i++)
      if (touch_races(shadow_of(detector, object->address + offset + i), detector->iteration,
                      access))
        machine_stop(machine, STOP_UB, "a race between iterations of a parallel loop");
}
