#include "oracle/smt/word.h"

Word word_of(Term bits) {
  Word word = {{bits}, bv_constant(bits->terms, OBJECT_BITS, 0)};
  for (Plane plane = PLANE_BITS + 1; plane < PLANE_COUNT; plane++)
    word.planes[plane] = bv_like(bits, 0);
  return word;
}

Word word_tainted(Terms *terms, unsigned width, Plane plane) {
  Word word = word_of(bv_constant(terms, width, 0));
  word.planes[plane] = bv_not(word.planes[plane]);
  return word;
}

Word word_from_scalar(const Scalar *scalar) {
  Word word = word_of(scalar->bits);
  word.planes[PLANE_UNDEF] = scalar->undef;
  word.planes[PLANE_OPEN] = scalar->open;
  word.planes[PLANE_POISON] = bv_resize(scalar->poison, scalar->bits->width, true);
  word.planes[PLANE_DOUBT] = bv_resize(scalar->doubt, scalar->bits->width, true);
  word.object = scalar->object;
  return word;
}

Scalar word_to_scalar(const Word *word) {
  const Term *planes = word->planes;
  return (Scalar){planes[PLANE_BITS],
                  planes[PLANE_UNDEF],
                  planes[PLANE_OPEN],
                  bv_any(planes[PLANE_POISON]),
                  bv_or(bv_any(planes[PLANE_DOUBT]), bv_any(planes[PLANE_ADDRESS])),
                  word->object};
}

Word word_ite(Term condition, const Word *a, const Word *b) {
  Word word = {.object = bv_ite(condition, a->object, b->object)};
  for (Plane plane = 0; plane < PLANE_COUNT; plane++)
    word.planes[plane] = bv_ite(condition, a->planes[plane], b->planes[plane]);
  return word;
}

Word word_spell_out(const Word *whole) {
  Word word = *whole;
  Term object = word.object, *planes = word.planes;
  if (bv_never(object))
    return word;
  unsigned width = word_width(whole);
  Term is_private = bv_ule(bv_like(object, FIRST_PRIVATE), object);
  if (width == 64)
    planes[PLANE_BITS] =
        bv_add(planes[PLANE_BITS], bv_concat(bv_extract(object, 0, VISIBLE_BITS),
                                             bv_constant(object->terms, OFFSET_BITS, 0)));
  planes[PLANE_ADDRESS] = bv_or(planes[PLANE_ADDRESS], bv_resize(bv_any(object), width, true));
  planes[PLANE_DOUBT] = bv_or(planes[PLANE_DOUBT], bv_resize(is_private, width, true));
  word.object = bv_like(object, 0);
  return word;
}

Word word_extract(const Word *word, unsigned lowest, unsigned width) {
  if (width == word_width(word))
    return *word;
  Word piece = word_spell_out(word);
  for (Plane plane = 0; plane < PLANE_COUNT; plane++)
    piece.planes[plane] = bv_extract(piece.planes[plane], lowest, width);
  return piece;
}

Word word_concat(const Word *high, const Word *low) {
  Word word = word_spell_out(high), rest = word_spell_out(low);
  for (Plane plane = 0; plane < PLANE_COUNT; plane++)
    word.planes[plane] = bv_concat(word.planes[plane], rest.planes[plane]);
  return word;
}

Word word_bytes(const Word *word, unsigned first, unsigned count, bool big_endian) {
  return word_extract(word, big_endian ? word_width(word) - 8 * (first + count) : 8 * first,
                      8 * count);
}

Word word_append(const Word *first, const Word *second, bool big_endian) {
  return !first ? *second : big_endian ? word_concat(first, second) : word_concat(second, first);
}
