#include "oracle/interp/bytes.h"

#include "oracle/program/descriptor.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the fast paths copy cells as bytes");

static Bytes allocate(uint64_t size, bool big_endian) {
  uint8_t *block = xmalloc(3 * size);
  return (Bytes){block, block + size, block + 2 * size, NULL, NULL, size, big_endian};
}

Bytes bytes_create(uint64_t size, Taint fill, bool big_endian) {
  Bytes bytes = allocate(size, big_endian);
  Cell byte = fill == TAINT_NONE ? cell_of(0) : cell_unknown(fill, 8);
  bytes_fill(&bytes, 0, size, &byte);
  return bytes;
}

Bytes bytes_clone(const Bytes *bytes) {
  Bytes clone = allocate(bytes->size, bytes->big_endian);
  bytes_move(&clone, 0, bytes, 0, bytes->size);
  return clone;
}

Bytes bytes_from(const Bytes *bytes, uint64_t offset) {
  return (Bytes){bytes->data + offset,
                 bytes->unknown + offset,
                 bytes->taint + offset,
                 bytes->pointees ? bytes->pointees + offset : NULL,
                 bytes->loans ? bytes->loans + offset : NULL,
                 bytes->size - offset,
                 bytes->big_endian};
}

void bytes_free(Bytes *bytes) {
  free(bytes->data);
  if (bytes->pointees) {
    free(bytes->pointees);
    free(bytes->loans);
  }
  *bytes = (Bytes){0};
}

static uint32_t *lazy(uint32_t **numbers, const Bytes *bytes) {
  if (!*numbers)
    *numbers = xcalloc(bytes->size, sizeof **numbers);
  return *numbers;
}

static void set_pointee(Bytes *bytes, uint64_t offset, uint64_t size, const Cell *cell) {
  if (cell->taint != TAINT_ADDRESS)
    return;
  uint32_t *first = lazy(&bytes->pointees, bytes) + offset;
  for (uint64_t i = 0; i < size; i++)
    first[i] = cell->object;
  for (uint64_t i = 0; (cell->loan || bytes->loans) && i < size; i++)
    lazy(&bytes->loans, bytes)[offset + i] = cell->loan;
}

void bytes_fill(Bytes *bytes, uint64_t offset, uint64_t size, const Cell *byte) {
  memset(bytes->data + offset, (uint8_t)byte->bits, size);
  memset(bytes->unknown + offset, (uint8_t)byte->unknown, size);
  memset(bytes->taint + offset, (int)byte->taint, size);
  set_pointee(bytes, offset, size, byte);
}

void bytes_move(Bytes *to, uint64_t to_offset, const Bytes *from, uint64_t from_offset,
                uint64_t size) {
  if (!size)
    return;
  memmove(to->data + to_offset, from->data + from_offset, size);
  memmove(to->unknown + to_offset, from->unknown + from_offset, size);
  memmove(to->taint + to_offset, from->taint + from_offset, size);
  if (!from->pointees)
    return;
  size *= sizeof(uint32_t);
  memmove(lazy(&to->pointees, to) + to_offset, from->pointees + from_offset, size);
  if (from->loans)
    memmove(lazy(&to->loans, to) + to_offset, from->loans + from_offset, size);
  else if (to->loans)
    memset(to->loans + to_offset, 0, size);
}

Cell bytes_at(const Bytes *bytes, uint64_t offset) {
  Cell byte = cell_tainted(bytes->data[offset], bytes->unknown[offset], bytes->taint[offset]);
  if (byte.taint == TAINT_ADDRESS && bytes->pointees) {
    byte.object = bytes->pointees[offset];
    byte.loan = bytes->loans ? bytes->loans[offset] : 0;
  }
  return byte;
}

// An integer of `size` bytes in memory. Lanes and odd widths are bit ranges of one.
typedef struct {
  uint64_t offset, size;
} Word;

static uint64_t byte_of_bit(const Bytes *bytes, Word word, uint64_t bit) {
  return word.offset + (bytes->big_endian ? word.size - 1 - bit / 8 : bit / 8);
}

// The bits of a range that share a byte with the one at `bit`.
static unsigned piece_width(uint64_t bit, unsigned remaining) {
  unsigned room = 8 - bit % 8;
  return room < remaining ? room : remaining;
}

static Cell read_bits(const Bytes *bytes, Word word, uint64_t first_bit, unsigned width) {
  Cell cell = {0};
  for (unsigned done = 0, piece; done < width; done += piece) {
    uint64_t bit = first_bit + done;
    piece = piece_width(bit, width - done);
    Cell byte = bytes_at(bytes, byte_of_bit(bytes, word, bit));
    Bits unknown = byte.unknown >> bit % 8 & bits_mask(piece);
    cell.bits |= (byte.bits >> bit % 8 & bits_mask(piece)) << done;
    if (!unknown)
      continue;
    if (!cell.unknown) {
      cell.taint = byte.taint;
      cell.object = byte.object;
      cell.loan = byte.loan;
    } else if (cell.taint != byte.taint || cell.object != byte.object) {
      cell.taint = taint_join(cell.taint, byte.taint);
    }
    cell.unknown |= unknown << done;
  }
  if (cell.taint >= TAINT_DOUBTFUL)
    cell.unknown = bits_mask(width);
  if (cell.taint == TAINT_ADDRESS && cell.unknown != bits_mask(width))
    cell.taint = TAINT_UNSPECIFIED;
  if (cell.taint != TAINT_ADDRESS)
    cell.object = 0;
  return cell;
}

// One byte has one taint. Calling undefined bits poison would be unsound, hence DOUBTFUL.
static Taint share_byte(Taint a, Taint b) {
  Taint joined = a == b ? a : taint_join(a, b);
  return joined == TAINT_POISON && a != b ? TAINT_DOUBTFUL : joined;
}

static void write_bits(Bytes *bytes, Word word, uint64_t first_bit, unsigned width,
                       const Cell *cell) {
  for (unsigned done = 0, piece; done < width && done < MAX_WIDTH; done += piece) {
    uint64_t bit = first_bit + done, at = byte_of_bit(bytes, word, bit);
    piece = piece_width(bit, width - done);
    uint8_t mask = (uint8_t)(bits_mask(piece) << bit % 8);
    uint8_t kept = bytes->unknown[at] & ~mask;
    uint8_t unknown = (uint8_t)(cell->unknown >> done << bit % 8) & mask;
    bytes->data[at] = (bytes->data[at] & ~mask) | ((uint8_t)(cell->bits >> done << bit % 8) & mask);
    bytes->unknown[at] = kept | unknown;
    if (unknown) {
      bytes->taint[at] = kept ? share_byte(bytes->taint[at], cell->taint) : cell->taint;
      set_pointee(bytes, at, 1, cell);
    } else if (!kept) {
      bytes->taint[at] = TAINT_NONE;
    }
  }
}

static uint64_t first_bit_of_lane(const Bytes *bytes, uint64_t lane, uint64_t lanes,
                                  unsigned width) {
  return (bytes->big_endian ? lanes - 1 - lane : lane) * width;
}

// The fast paths, for a defined number of a usual width. They return whether they apply.
static inline bool read_plain(const Bytes *bytes, uint64_t offset, unsigned width, Cell *cell) {
  switch (bytes->big_endian ? 0 : width) {
  case 64: return bytes_read_defined(bytes, offset, 8, cell);
  case 32: return bytes_read_defined(bytes, offset, 4, cell);
  case 16: return bytes_read_defined(bytes, offset, 2, cell);
  case 8: return bytes_read_defined(bytes, offset, 1, cell);
  default: return false;
  }
}

static inline bool write_plain(Bytes *bytes, uint64_t offset, unsigned width, const Cell *cell) {
  switch (bytes->big_endian || cell->taint ? 0 : width) {
  case 64: bytes_write_defined(bytes, offset, 8, (uint64_t)cell->bits); return true;
  case 32: bytes_write_defined(bytes, offset, 4, (uint64_t)cell->bits); return true;
  case 16: bytes_write_defined(bytes, offset, 2, (uint64_t)cell->bits); return true;
  case 8: bytes_write_defined(bytes, offset, 1, (uint64_t)cell->bits); return true;
  default: return false;
  }
}

static void read_lanes(const Bytes *bytes, uint64_t offset, uint64_t lanes, unsigned width,
                       Cell *cells) {
  Word word = {offset, (lanes * width + 7) / 8};
  for (uint64_t i = 0; i < lanes; i++)
    if (!read_plain(bytes, offset + i * (width / 8), width, &cells[i]))
      cells[i] = read_bits(bytes, word, first_bit_of_lane(bytes, i, lanes, width), width);
}

static void write_lanes(Bytes *bytes, uint64_t offset, uint64_t lanes, unsigned width,
                        const Cell *cells) {
  uint64_t used = lanes * width;
  Word word = {offset, (used + 7) / 8};
  unsigned spare = (unsigned)(word.size * 8 - used);
  Taint spare_taint = lanes == 1 && cells->taint == TAINT_POISON ? TAINT_POISON : TAINT_UNSPECIFIED;
  Cell padding = cell_tainted(0, bits_mask(spare), spare_taint);
  if (spare)
    bytes_fill(bytes, byte_of_bit(bytes, word, used), 1, &(Cell){0});
  for (uint64_t i = 0; i < lanes; i++)
    if (!write_plain(bytes, offset + i * (width / 8), width, &cells[i]))
      write_bits(bytes, word, first_bit_of_lane(bytes, i, lanes, width), width, &cells[i]);
  write_bits(bytes, word, used, spare, &padding);
}

static void read_scalar(const Bytes *bytes, uint64_t offset, unsigned width, Cell *cell) {
  if (!read_plain(bytes, offset, width, cell))
    read_lanes(bytes, offset, 1, width, cell);
}

static void write_scalar(Bytes *bytes, uint64_t offset, unsigned width, const Cell *cell) {
  if (!write_plain(bytes, offset, width, cell))
    write_lanes(bytes, offset, 1, width, cell);
}

void bytes_read(const Bytes *bytes, uint64_t offset, const Type *type, Cell *cells) {
  switch (type->kind) {
  case TYPE_VECTOR:
    for (uint64_t lane = 0; lane < type->count; lane += type_row_lanes(type)) {
      read_lanes(bytes, offset, type_row_lanes(type), type->width, cells + lane);
      offset += type_row_stride(type);
    }
    break;
  case TYPE_ARRAY:
    for (uint64_t i = 0; type->cells && i < type->count; i++)
      bytes_read(bytes, offset + i * type->element->stride, type->element,
                 cells + i * type->element->cells);
    break;
  case TYPE_STRUCT:
    for (const Field *field = type->fields; field < type->fields + type->count; field++)
      bytes_read(bytes, offset + field->offset, field->type, cells + field->cell);
    break;
  case TYPE_MEMREF:
    for (uint64_t i = 0; i < type->cells; i++)
      read_scalar(bytes, offset + i * VIEW_CELL_BYTES, 64, &cells[i]);
    break;
  default: read_scalar(bytes, offset, type->width, cells); break;
  }
}

static void write_padding(Bytes *bytes, uint64_t offset, uint64_t size) {
  Cell undef = cell_unknown(TAINT_UNDEF, 8);
  bytes_fill(bytes, offset, size, &undef);
}

void bytes_write(Bytes *bytes, uint64_t offset, const Type *type, const Cell *cells) {
  switch (type->kind) {
  case TYPE_VECTOR:
    if (type->rank > 1)
      write_padding(bytes, offset, type->size);
    for (uint64_t lane = 0; lane < type->count; lane += type_row_lanes(type)) {
      write_lanes(bytes, offset, type_row_lanes(type), type->width, cells + lane);
      offset += type_row_stride(type);
    }
    break;
  case TYPE_ARRAY:
    write_padding(bytes, offset, type->size);
    for (uint64_t i = 0; type->cells && i < type->count; i++)
      bytes_write(bytes, offset + i * type->element->stride, type->element,
                  cells + i * type->element->cells);
    break;
  case TYPE_STRUCT:
    write_padding(bytes, offset, type->size);
    for (const Field *field = type->fields; field < type->fields + type->count; field++)
      bytes_write(bytes, offset + field->offset, field->type, cells + field->cell);
    break;
  case TYPE_MEMREF:
    for (uint64_t i = 0; i < type->cells; i++)
      write_scalar(bytes, offset + i * VIEW_CELL_BYTES, 64, &cells[i]);
    break;
  default: write_scalar(bytes, offset, type->width, cells); break;
  }
}

uint64_t bytes_bit_count(const Type *type) {
  return (uint64_t)type->cells * type->width;
}

void bytes_bitcast(const Type *from_type, const Cell *from, const Type *to_type, Cell *to,
                   bool big_endian) {
  if (from_type->width == to_type->width) {
    memmove(to, from, from_type->cells * sizeof *to);
    return;
  }
  Bytes bytes = bytes_create((bytes_bit_count(from_type) + 7) / 8, TAINT_NONE, big_endian);
  Word word = {0, bytes.size};
  for (uint64_t i = 0; i < from_type->cells; i++)
    write_bits(&bytes, word, first_bit_of_lane(&bytes, i, from_type->cells, from_type->width),
               from_type->width, &from[i]);
  read_lanes(&bytes, 0, to_type->cells, to_type->width, to);
  bytes_free(&bytes);
}
