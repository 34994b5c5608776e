// The bytes that decide a mutant: a header, then a record of one size for each mutation, so that
// adding, changing or dropping one leaves the others in step. Any bytes will do.
#ifndef GENERATORS_MUTATE_IR_STREAM_H
#define GENERATORS_MUTATE_IR_STREAM_H

#include <stddef.h>
#include <stdint.h>

enum { STREAM_START_SIZE = 4, STREAM_HEADER_SIZE = 6, STREAM_RECORD_SIZE = 32 };
enum { STREAM_RECORDS = 48 }; // later ones do not count

typedef struct {
  uint8_t bytes[STREAM_HEADER_SIZE + STREAM_RECORDS * STREAM_RECORD_SIZE];
  size_t size; // a header and whole records
} MutantStream;

MutantStream stream_from_seed(uint64_t seed);
MutantStream stream_from_bytes(const uint8_t *bytes, size_t size);
size_t stream_record_count(const MutantStream *stream);
// A number by which the caller picks what to start from.
uint32_t stream_start(const MutantStream *stream);

// For an engine: changes a stream a little, perhaps with records of `other`, which may be null.
// Writes at most `capacity` bytes to `out`, which may be `input`, and returns how many.
size_t stream_mutate(const uint8_t *input, size_t size, const uint8_t *other, size_t other_size,
                     uint8_t *out, size_t capacity, uint64_t seed);

#endif
