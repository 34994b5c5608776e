#include "triage/reduce/respell.h"

#include "support/hash.h"
#include "support/list.h"

#include <ctype.h>
#include <string.h>

typedef enum {
  PLACE_SCALAR,
  PLACE_SHAPED,
  PLACE_EXTENT,
  PLACE_NUMBER,
  PLACE_MEMBER,
  PLACE_ENDIANNESS
} PlaceKind;

typedef struct {
  PlaceKind kind;
  const char *begin, *end;           // the piece that changes
  const char *type_begin, *type_end; // the type around it, replaced everywhere; null for just here
  enum { NUMBER_ANY, NUMBER_POSITIVE, NUMBER_ALIGNMENT } number;
} Place;

typedef LIST(Place) Places;

static bool is_name_character(char character) {
  return isalnum((unsigned char)character) || (character && strchr("_.%^#@$", character));
}

// The length of the scalar type that starts here, or 0. In a shape it follows an 'x'.
static size_t scalar_length(const char *text, const char *at) {
  if (*at != 'i' && *at != 'f' && *at != 'b')
    return 0;
  bool starts_word =
      at == text || !is_name_character(at[-1]) ||
      (at[-1] == 'x' && at - text > 1 && (isdigit((unsigned char)at[-2]) || strchr("?]*", at[-2])));
  if (!starts_word)
    return 0;
  size_t letters = string_starts_with(at, "bf") ? 2 : *at == 'i' || *at == 'f';
  size_t length = letters + strspn(at + letters, "0123456789");
  if (string_starts_with(at, "index") && !is_name_character(at[5]))
    return 5;
  return letters && length > letters && !is_name_character(at[length]) ? length : 0;
}

static bool is_piece(const char *begin, size_t length, const char *word) {
  return length == strlen(word) && memcmp(begin, word, length) == 0;
}

// Past the bracket that closes the one at `at`.
static const char *skip_brackets(const char *at) {
  for (int depth = 0; *at; at++) {
    depth += (*at == '<' || *at == '(' || *at == '[') -
             ((*at == '>' && at[-1] != '-' && at[1] != '=') || *at == ')' || *at == ']');
    if (depth == 0)
      return at + 1;
  }
  return at;
}

// The next comma outside brackets, or the list's end.
static const char *list_item_end(const char *at, const char *list_end) {
  while (at < list_end && *at != ',')
    at = *at == '<' ? skip_brackets(at) : at + 1;
  return at;
}

// The layout's types and the segment arrays' are not the program's.
static const char *skip_fixed(const char *at) {
  if (at[0] != '#' && at[0] != 'o' && at[0] != 'c' && at[0] != 'a')
    return at;
  if (string_starts_with(at, "#dlti.dl_spec<"))
    return skip_brackets(strchr(at, '<'));
  // MLIR takes a switch with the same case twice, but LLVM does not.
  if (string_starts_with(at, "operandSegmentSizes = array<") ||
      string_starts_with(at, "case_values = dense<"))
    return skip_brackets(strchr(at, '<'));
  return string_starts_with(at, "array<i") && at[strspn(at + 7, "0123456789") + 7] != ' ' ? at + 8
                                                                                          : at;
}

size_t respell_type_weight(const char *text) {
  size_t weight = 0;
  for (const char *at = text; *at; at++) {
    at = *at == '#' || *at == 'o' || *at == 'a' ? skip_fixed(at) : at;
    size_t length = scalar_length(text, at);
    if (length && !is_piece(at, length, "i32") && !is_piece(at, length, "index") &&
        !is_piece(at, length, "i1"))
      weight +=
          is_piece(at, length, "i64") || is_piece(at, length, "i8") || is_piece(at, length, "i16")
              ? 1
              : 2;
    if (!*at)
      break;
  }
  return weight;
}

static void add_place(Places *places, Place place) {
  for (size_t i = 0; place.type_begin && i < places->count; i++) {
    const Place *known = &places->items[i];
    if (known->kind == place.kind &&
        known->type_end - known->type_begin == place.type_end - place.type_begin &&
        known->begin - known->type_begin == place.begin - place.type_begin &&
        memcmp(known->type_begin, place.type_begin, (size_t)(place.type_end - place.type_begin)) ==
            0)
      return;
  }
  LIST_PUSH(*places, place);
}

// A shape such as "2x6xi64>" is replaced without its keyword, so that a global's tensor follows.
static void add_shape_places(const char *open, Places *places) {
  const char *end = skip_brackets(open), *at = open + 1;
  for (size_t digits;
       (digits = strspn(at, "0123456789?")) && (at[digits] == 'x' || at[digits] == ' ');) {
    add_place(places, (Place){PLACE_EXTENT, at, at + digits, open, end, NUMBER_POSITIVE});
    at += digits + (at[digits] == 'x' ? 1 : strlen(" x "));
  }
}

// Each of an LLVM struct's members.
static void add_member_places(const char *keyword, Places *places) {
  const char *open = strchr(keyword, '<'), *end = skip_brackets(open), *at = strchr(open, '(');
  while (at && at < end && *at != ')') {
    const char *begin = at + (*at == '(' ? 1 : strlen(", "));
    for (at = begin; at < end && *at != ',' && *at != ')';)
      at = *at == '<' ? skip_brackets(at) : at + 1;
    add_place(places, (Place){PLACE_MEMBER, begin, at, keyword, end, NUMBER_ANY});
  }
}

// Such as the kind in !fir.logical<4>, which no verifier compares with a callee's.
static bool is_type_parameter(const char *text, const char *number) {
  const char *at = number - 1;
  if (*at != '<')
    return false;
  while (at > text && is_name_character(at[-1]))
    at--;
  return at > text && at[-1] == '!';
}

// A strided layout's numbers change wherever that layout stands. Returns its last character.
static const char *add_stride_places(const char *keyword, Places *places) {
  const char *end = skip_brackets(strchr(keyword, '<'));
  for (const char *at = keyword; (at += strcspn(at, "-0123456789")) < end;) {
    const char *number = at;
    at += strspn(at, "-0123456789");
    add_place(places, (Place){PLACE_NUMBER, number, at, keyword, end,
                              *at == '>' ? NUMBER_ANY : NUMBER_POSITIVE});
  }
  return end - 1;
}

// Whether the number follows one of the keys, which end with a null.
static bool is_value_of(const char *text, const char *number, const char *const *keys) {
  for (; *keys; keys++)
    if ((size_t)(number - text) >= strlen(*keys) &&
        string_starts_with(number - strlen(*keys), *keys))
      return true;
  return false;
}

static Places find_places(const char *text) {
  // MLIR verifies few of these, and LLVM all.
  static const char *const alignments[] = {"align = ", "alignment = ", "alignstack = ", NULL};
  static const char *const positives[] = {
      "step = ", "dereferenceable = ", "dereferenceable_or_null = ", "bytes = ", NULL};
  Places places = {0};
  const char *order = strstr(text, "\"big\"");
  if (order)
    add_place(&places, (Place){PLACE_ENDIANNESS, order + 1, order + 4, NULL, NULL, NUMBER_ANY});
  for (const char *at = text; *(at = skip_fixed(at));) {
    size_t scalar = scalar_length(text, at), digits = strspn(at, "0123456789");
    bool starts_word = at == text || !is_name_character(at[-1]);
    if (*at == '"' && strchr(at + 1, '"')) {
      at = strchr(at + 1, '"');
    } else if (scalar) {
      add_place(&places, (Place){PLACE_SCALAR, at, at + scalar, at, at + scalar, NUMBER_ANY});
    } else if (string_starts_with(at, "vector<") || string_starts_with(at, "memref<") ||
               string_starts_with(at, "array<")) {
      add_shape_places(strchr(at, '<'), &places);
      add_place(&places, (Place){PLACE_SHAPED, at, skip_brackets(strchr(at, '<')), at,
                                 skip_brackets(strchr(at, '<')), NUMBER_ANY});
    } else if (string_starts_with(at, "strided<")) {
      at = add_stride_places(at, &places);
    } else if (string_starts_with(at, "struct<")) {
      add_member_places(at, &places);
    } else if (digits && starts_word && !is_name_character(at[digits]) &&
               !string_starts_with(at + digits, " x ") && at[-1] != ':' &&
               !is_type_parameter(text, at)) {
      add_place(&places, (Place){PLACE_NUMBER, at - (at[-1] == '-'), at + digits, NULL, NULL,
                                 is_value_of(text, at, alignments)  ? NUMBER_ALIGNMENT
                                 : is_value_of(text, at, positives) ? NUMBER_POSITIVE
                                                                    : NUMBER_ANY});
    }
    at++;
  }
  return places;
}

struct Respeller {
  const char *text;
  Places places;
};

Respeller *respeller_create(const char *text) {
  Respeller *respeller = xmalloc(sizeof *respeller);
  *respeller = (Respeller){text, find_places(text)};
  return respeller;
}

void respeller_destroy(Respeller *respeller) {
  if (respeller)
    LIST_FREE(respeller->places);
  free(respeller);
}

size_t respell_place_count(const Respeller *respeller) {
  return respeller->places.count;
}

static bool smaller_number(const Place *place, unsigned variant, Text *piece) {
  long long old = *place->begin == '?' ? 8 : strtoll(place->begin, NULL, 10);
  // The lowest values are MLIR's marks for a dynamic size or index.
  if (old == INT64_MIN || old == INT32_MIN)
    return false;
  old = llabs(old);
  // An extent or a step of 0 may verify, but no maintainer would look further.
  long long least = place->number != NUMBER_ANY;
  const long long choices[] = {least, least + 1, 4, old / 2, old - 1};
  if (variant >= COUNT_OF(choices) || (choices[variant] >= old && *place->begin != '-') ||
      choices[variant] < least || (variant == 4 && old > 16) ||
      (place->number == NUMBER_ALIGNMENT && choices[variant] & (choices[variant] - 1)))
    return false;
  text_printf(piece, "%lld", choices[variant]);
  return true;
}

// False unless the place is a struct of one member.
static bool put_only_member(const Place *place, Text *piece) {
  const char *member = place->begin + strlen("struct<("), *end = place->end - strlen(")>");
  if (!string_starts_with(place->begin, "struct<(") || member >= end ||
      list_item_end(member, end) != end)
    return false;
  text_append(piece, member, (size_t)(end - member));
  return true;
}

// Sets the new piece, and may widen the place to take in what goes with it.
static bool choose_piece(Place *place, unsigned variant, Text *piece) {
  static const char *const scalars[] = {"i32", "i8", "i64", "i16"};
  switch (place->kind) {
  case PLACE_EXTENT:
    if (variant < RESPELL_VARIANTS - 1)
      return smaller_number(place, variant, piece);
    // Drops the dimension, unless it is an LLVM array's, a vector's or FIR array's only one, or a
    // memref's, whose subscripts must go with it.
    place->end += *place->end == 'x';
    return *place->end != ' ' && place->type_begin[-1] != 'f' &&
           (!strchr("ry", place->type_begin[-1]) || isdigit((unsigned char)*place->end) ||
            place->begin[-1] == 'x');
  case PLACE_NUMBER: return smaller_number(place, variant, piece);
  case PLACE_ENDIANNESS: text_puts(piece, "little"); return variant == 0;
  case PLACE_SHAPED:
    text_puts(piece, scalars[variant % 2]);
    return variant < 2 && *place->begin != 'm' && place->begin[-1] != '.';
  case PLACE_MEMBER:
    if (variant < 2) {
      text_puts(piece, scalars[variant]);
      return true;
    }
    if (variant == 3)
      return put_only_member(place, piece);
    place->end += *place->end == ',' ? strlen(", ") : 0;
    place->begin -= *place->end == ')' && place->begin[-1] == ' ' ? strlen(", ") : 0;
    return variant == 2;
  default:
    text_puts(piece, scalars[variant % COUNT_OF(scalars)]);
    return variant < COUNT_OF(scalars) && !string_starts_with(place->begin, "ind") &&
           !is_piece(place->begin, (size_t)(place->end - place->begin), "i1");
  }
}

static void put_small_integer(double value, Text *out) {
  text_printf(out, "%d : ", value > -100 && value < 100 ? (int)value : 1);
}

// A float literal, such as 1.500000e+01, of a type that has just become an integer type.
static void truncate_literal(Text *out) {
  size_t end = out->length;
  for (const char *between = " : "; end >= 3 && memcmp(out->data + end - 3, between, 3) == 0;) {
    size_t begin = end -= 3;
    while (begin && strchr("0123456789.e+-", out->data[begin - 1]))
      begin--;
    if (!memchr(out->data + begin, '.', end - begin))
      return;
    double value = strtod(out->data + begin, NULL);
    text_truncate(out, begin);
    put_small_integer(value, out);
    return;
  }
}

// A splat, such as dense<7>, of a type that has just become a scalar type.
static void unwrap_splat(Text *out) {
  static const char opening[] = "dense<", closing[] = "> : ";
  if (out->length < strlen(closing) ||
      !string_equal(out->data + out->length - strlen(closing), closing))
    return;
  size_t end = out->length - strlen(closing), begin = end;
  while (begin && out->data[begin - 1] != '<')
    begin--;
  if (begin < strlen(opening) || !string_starts_with(out->data + begin - strlen(opening), opening))
    return;
  double value = strtod(out->data + begin, NULL);
  text_truncate(out, begin - strlen(opening));
  put_small_integer(value, out);
}

static void replace_everywhere(const char *text, const Place *place, const Text *piece, Text *out) {
  size_t length = (size_t)(place->type_end - place->type_begin);
  for (const char *at = text; *at;) {
    const char *fixed_end = skip_fixed(at);
    text_append(out, at, (size_t)(fixed_end - at));
    at = fixed_end;
    if (*at != *place->type_begin || strncmp(at, place->type_begin, length) != 0 ||
        (place->kind == PLACE_SCALAR && scalar_length(text, at) != length)) {
      text_append(out, at, *at != '\0');
      at += *at != '\0';
      continue;
    }
    if (place->kind == PLACE_SCALAR)
      truncate_literal(out);
    if (place->kind == PLACE_SHAPED)
      unwrap_splat(out);
    text_append(out, place->type_begin, (size_t)(place->begin - place->type_begin));
    text_puts(out, text_string(piece));
    text_append(out, place->end, (size_t)(place->type_end - place->end));
    at += length;
  }
}

// The length of the keyword of a named type that starts here, or 0.
static size_t named_type_keyword(const char *at) {
  return string_starts_with(at, "!fir.type<")  ? strlen("!fir.type<")
         : string_starts_with(at, "struct<\"") ? strlen("struct<\"")
                                               : 0;
}

// A context holds one body for each name, for good. So a type whose body changed gets a name of
// its own, made from that body.
static void rename_changed_types(const char *old, const char *changed, Text *out) {
  for (const char *at = changed; *at;) {
    size_t keyword = named_type_keyword(at);
    const char *body = keyword ? at + keyword + strcspn(at + keyword, "\"{(>") : at;
    const char *end = keyword ? skip_brackets(strchr(at, '<')) : at;
    if (!keyword || body >= end || memmem(old, strlen(old), at, (size_t)(end - at))) {
      text_putc(out, *at++);
      continue;
    }
    text_printf(out, "%.*st%x", (int)keyword, at, (unsigned)hash_bytes(body, (size_t)(end - body)));
    at = body;
  }
}

bool respell(const Respeller *respeller, size_t index, unsigned variant, Text *out) {
  const char *text = respeller->text;
  Place place = respeller->places.items[index];
  Text piece = {0}, changed = {0};
  bool applies = choose_piece(&place, variant, &piece);
  if (applies && place.type_begin) {
    replace_everywhere(text, &place, &piece, &changed);
  } else if (applies) {
    text_append(&changed, text, (size_t)(place.begin - text));
    text_printf(&changed, "%s%s", text_string(&piece), place.end);
  }
  if (strstr(text, "!fir.type<") || strstr(text, "struct<\""))
    rename_changed_types(text, text_string(&changed), out);
  else
    text_append(out, text_string(&changed), changed.length);
  text_free(&changed);
  text_free(&piece);
  return applies;
}

// Of an integer type's entry or spelling; 0 for anything else.
static unsigned long integer_width(const char *at) {
  return *at == 'i' && isdigit((unsigned char)at[1]) ? strtoul(at + 1, NULL, 10) : 0;
}

// The entries of a data layout, and the text without them.
typedef struct {
  const char *begin, *end;
  Text rest;
} LayoutText;

// The narrowest entry that is wide enough, or else the widest.
static unsigned long serving_width(const LayoutText *layout, unsigned long width) {
  unsigned long best = 0;
  for (const char *at = layout->begin; at < layout->end;
       at = list_item_end(at, layout->end) + strlen(", ")) {
    unsigned long stated = integer_width(at);
    if (best < width ? stated > best : stated >= width && stated < best)
      best = stated;
  }
  return best;
}

// The entry for i64 always stays: LLVM's default is not that of any usual target.
static bool serves_an_integer(const LayoutText *layout, unsigned long entry_width) {
  const char *text = text_string(&layout->rest);
  for (const char *at = text; entry_width != 64 && *at; at++)
    if (scalar_length(text, at) && integer_width(at) &&
        serving_width(layout, integer_width(at)) == entry_width)
      return true;
  return entry_width == 64;
}

static bool is_idle_entry(const LayoutText *layout, const char *entry, bool is_final) {
  // The last two say what holds without them.
  static const char *const idle[] = {"\"dlti.mangling_mode\"", "\"dlti.legal_int_widths\"",
                                     "\"dlti.stack_alignment\"", "\"dlti.endianness\" = \"little\"",
                                     "!llvm.ptr = dense<64> : vector<4xi64>"};
  for (size_t i = 0; i < COUNT_OF(idle); i++)
    if (string_starts_with(entry, idle[i]))
      return true;
  if (integer_width(entry))
    return is_final && !serves_an_integer(layout, integer_width(entry));
  // Inside another LLVM type, a pointer has no prefix.
  size_t prefix = string_starts_with(entry, "!llvm.ptr<") ? strlen("!llvm.") : 0;
  return (prefix || *entry == 'f') && !memmem(layout->rest.data, layout->rest.length,
                                              entry + prefix, strcspn(entry, " ") - prefix);
}

void respell_trim_layout(const char *text, bool is_final, Text *out) {
  const char *keyword = strstr(text, "#dlti.dl_spec<");
  if (!keyword) {
    text_puts(out, text);
    return;
  }
  const char *open = strchr(keyword, '<');
  LayoutText layout = {.begin = open + 1, .end = skip_brackets(open) - 1};
  text_printf(&layout.rest, "%.*s%s", (int)(keyword - text), text, layout.end);
  text_append(out, text, (size_t)(layout.begin - text));
  const char *separator = "";
  for (const char *entry = layout.begin, *end; entry < layout.end; entry = end + strlen(", ")) {
    end = list_item_end(entry, layout.end);
    if (is_idle_entry(&layout, entry, is_final))
      continue;
    text_printf(out, "%s%.*s", separator, (int)(end - entry), entry);
    separator = ", ";
  }
  text_puts(out, layout.end);
  text_free(&layout.rest);
}

bool respell_has_wide_member(const char *text) {
  for (const char *at = text; (at = strstr(at, "struct<"));)
    for (const char *end = skip_brackets(strchr(at, '<')); at < end; at++)
      if (scalar_length(text, at) && strtoul(at + strcspn(at, "0123456789"), NULL, 10) > 32)
        return true;
  return false;
}
