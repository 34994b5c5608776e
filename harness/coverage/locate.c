#include "harness/coverage/locate.h"

#include "support/list.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

// A shorter function may be unique in the process and still be another's code.
enum { LEAST_TELLING_SIZE = 32, MOST_PADDING = 64 };

// A loaded file, with the sorted table of its functions from .eh_frame_hdr.
typedef struct {
  const uint8_t *base;
  const struct {
    int32_t start, description;
  } *table;
  uint32_t count;
  uintptr_t code_start, code_end;
} Image;
typedef LIST(Image) Images;

typedef struct {
  const Image *image; // null when there is no such place
  size_t index;
} Place;

static int add_image(struct dl_phdr_info *info, size_t size, void *images) {
  (void)size;
  // Version 1, with the encodings that every linker chooses.
  static const uint8_t usual_header[] = {1, 0x1b, 0x03, 0x3b};
  Image image = {0};
  for (size_t i = 0; i < info->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
    uintptr_t start = info->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_GNU_EH_FRAME)
      image.base = (const uint8_t *)start; // NOLINT(performance-no-int-to-ptr)
    if (segment->p_type == PT_LOAD && segment->p_flags & PF_X && segment->p_flags & PF_R &&
        segment->p_memsz > image.code_end - image.code_start) {
      image.code_start = start;
      image.code_end = start + segment->p_memsz;
    }
  }
  if (image.base && !memcmp(image.base, usual_header, sizeof usual_header)) {
    memcpy(&image.count, image.base + 8, sizeof image.count);
    image.table = (const void *)(image.base + 12);
    LIST_PUSH(*(Images *)images, image);
  }
  return 0;
}

static const uint8_t *start_of(const Image *image, size_t index) {
  return image->base + image->table[index].start;
}

static bool is_at(const ObjectFunction *function, const Image *image, const uint8_t *code) {
  if ((uintptr_t)code < image->code_start || (uintptr_t)code + function->size > image->code_end)
    return false;
  size_t at = 0;
  for (size_t i = 0; i < function->reference_count; i++) {
    const Reference *reference = &function->references[i];
    if (reference->offset > at + reference->before &&
        memcmp(code + at, function->bytes + at, reference->offset - reference->before - at) != 0)
      return false;
    if (reference->offset + reference->after > at)
      at = reference->offset + reference->after;
  }
  return at >= function->size || !memcmp(code + at, function->bytes + at, function->size - at);
}

static bool fills(const ObjectFunction *function, const Image *image, size_t index) {
  if (index + 1 < image->count) {
    size_t room = (size_t)(image->table[index + 1].start - image->table[index].start);
    if (room < function->size || room >= function->size + MOST_PADDING)
      return false;
  }
  return is_at(function, image, start_of(image, index));
}

static Place only_place(const Images *images, const ObjectFunction *function) {
  Place found = {0};
  if (function->size < LEAST_TELLING_SIZE)
    return found;
  for (const Image *image = images->items; image < images->items + images->count; image++) {
    for (size_t i = 0; i < image->count; i++) {
      if (!fills(function, image, i))
        continue;
      if (found.image)
        return (Place){0};
      found = (Place){image, i};
    }
  }
  return found;
}

// A linker keeps a member's functions in order, and drops some. So one function's place tells
// those of its neighbours, even of short ones that look alike. The step is 1 or -1.
static void place_neighbours(ObjectFile *file, size_t from, Place place, int step) {
  for (size_t i = from; i < file->count && place.index < place.image->count; i += (size_t)step) {
    ObjectFunction *function = &file->functions[i];
    if (function->apart || !fills(function, place.image, place.index))
      continue;
    function->loaded = start_of(place.image, place.index);
    place.index += (size_t)step;
  }
}

static bool place_strong_functions(const Images *images, ObjectFile *file) {
  bool found = false;
  for (size_t i = 0; i < file->count; i++) {
    const ObjectFunction *function = &file->functions[i];
    if (!function->wanted || function->weak || function->loaded)
      continue;
    Place place = only_place(images, function);
    if (!place.image)
      continue;
    place_neighbours(file, i, place, 1);
    place_neighbours(file, i, place, -1);
    found = true;
  }
  return found;
}

static bool is_anywhere_at(const Images *images, const ObjectFunction *function, const void *code) {
  for (size_t i = 0; i < images->count; i++)
    if (is_at(function, &images->items[i], code))
      return true;
  return false;
}

// The copy of a weak function that matters is the one that its caller was linked to.
static void place_callees(const Images *images, const ObjectFunction *caller) {
  for (size_t i = 0; i < caller->reference_count; i++) {
    const Reference *reference = &caller->references[i];
    ObjectFunction *callee = reference->function;
    if (!callee || callee->loaded)
      continue;
    int32_t distance;
    memcpy(&distance, caller->loaded + reference->offset, sizeof distance);
    const uint8_t *code = caller->loaded + reference->offset + sizeof distance + distance;
    if (!is_anywhere_at(images, callee, code))
      code = dlsym(RTLD_DEFAULT, callee->symbol);
    if (!is_anywhere_at(images, callee, code))
      continue;
    callee->loaded = code;
    place_callees(images, callee);
  }
}

// For a member of short functions only, which a shared library exports.
static bool place_exported(const Images *images, ObjectFile *file) {
  bool found = false;
  for (ObjectFunction *each = file->functions; each < file->functions + file->count; each++) {
    const void *code =
        each->wanted && !each->weak && !each->loaded ? dlsym(RTLD_DEFAULT, each->symbol) : NULL;
    if (code && is_anywhere_at(images, each, code)) {
      each->loaded = code;
      found = true;
    }
  }
  return found;
}

bool locate_functions(ObjectFile *file) {
  Images images = {0};
  dl_iterate_phdr(add_image, &images);
  bool found = place_strong_functions(&images, file);
  found |= place_exported(&images, file);
  for (size_t i = 0; i < file->count; i++)
    if (file->functions[i].weak)
      file->functions[i].loaded = NULL;
  for (size_t i = 0; i < file->count; i++)
    if (file->functions[i].wanted && file->functions[i].loaded)
      place_callees(&images, &file->functions[i]);
  LIST_FREE(images);
  return found;
}
