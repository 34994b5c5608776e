#include "generators/mutate_ir/stream.h"

#include "support/hash.h"

#include <string.h>

enum { ONE_MORE_PERCENT = 75, LEAST_RECORDS = 2 };

size_t stream_record_count(const MutantStream *stream) {
  return (stream->size - STREAM_HEADER_SIZE) / STREAM_RECORD_SIZE;
}

uint32_t stream_start(const MutantStream *stream) {
  uint32_t start = 0;
  for (unsigned i = 0; i < STREAM_START_SIZE; i++)
    start |= (uint32_t)stream->bytes[i] << (8 * i);
  return start;
}

static uint8_t *record_at(MutantStream *stream, size_t index) {
  return stream->bytes + STREAM_HEADER_SIZE + index * STREAM_RECORD_SIZE;
}

static void randomize(Rng *rng, uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++)
    bytes[i] = (uint8_t)rng_next(rng);
}

// In a full stream it takes the place of the last.
static uint8_t *append_record(MutantStream *stream) {
  if (stream->size < sizeof stream->bytes)
    stream->size += STREAM_RECORD_SIZE;
  return record_at(stream, stream_record_count(stream) - 1);
}

MutantStream stream_from_seed(uint64_t seed) {
  MutantStream stream = {.size = STREAM_HEADER_SIZE};
  Rng rng = {hash_scramble(seed)};
  randomize(&rng, stream.bytes, STREAM_HEADER_SIZE);
  while (stream_record_count(&stream) < LEAST_RECORDS || rng_below(&rng, 100) < ONE_MORE_PERCENT)
    randomize(&rng, append_record(&stream), STREAM_RECORD_SIZE);
  return stream;
}

MutantStream stream_from_bytes(const uint8_t *bytes, size_t size) {
  MutantStream stream = {.size = STREAM_HEADER_SIZE};
  size = size < sizeof stream.bytes ? size : sizeof stream.bytes;
  if (size)
    memcpy(stream.bytes, bytes, size);
  while (stream.size < size)
    stream.size += STREAM_RECORD_SIZE;
  return stream;
}

static void drop_record(MutantStream *stream, size_t index) {
  size_t later = stream_record_count(stream) - index - 1;
  memmove(record_at(stream, index), record_at(stream, index + 1), later * STREAM_RECORD_SIZE);
  stream->size -= STREAM_RECORD_SIZE;
}

// Most changes add to the end, which keeps the mutant that the engine liked and goes on from it.
static void change(MutantStream *stream, MutantStream *other, Rng *rng) {
  size_t count = stream_record_count(stream), index = rng_below(rng, count);
  size_t offered = stream_record_count(other);
  uint64_t ticket = rng_below(rng, 100);
  if (ticket < 15)
    *stream = stream_from_seed(rng_next(rng));
  else if (ticket < 25 && count)
    drop_record(stream, index);
  else if (ticket < 40 && count)
    randomize(rng, record_at(stream, index) + rng_below(rng, STREAM_RECORD_SIZE / 2), 2);
  else if (ticket < 55 && offered)
    memcpy(append_record(stream), record_at(other, rng_below(rng, offered)), STREAM_RECORD_SIZE);
  else
    randomize(rng, append_record(stream), STREAM_RECORD_SIZE);
}

size_t stream_mutate(const uint8_t *input, size_t size, const uint8_t *other, size_t other_size,
                     uint8_t *out, size_t capacity, uint64_t seed) {
  MutantStream stream = stream_from_bytes(input, size);
  MutantStream offered = stream_from_bytes(other, other_size);
  Rng rng = {seed};
  do
    change(&stream, &offered, &rng);
  while (rng_below(&rng, 2));
  size = stream.size < capacity ? stream.size : capacity;
  memcpy(out, stream.bytes, size);
  return size;
}
