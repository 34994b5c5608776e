#include "harness/native/emit.h"

#include "oracle/interp/format.h"
#include "oracle/interp/view.h"
#include "support/ir.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum { UNIT_COUNT = 4 }; // printers 0 to 3 are for integers of 1 to 8 bytes, 4 to 7 for floats

void emit_refuse(Emitter *emitter, const char *format, ...) {
  va_list args;
  va_start(args, format);
  if (!emitter->obstacle->length)
    text_vprintf(emitter->obstacle, format, args);
  va_end(args);
}

void emit_line(Emitter *emitter, const char *format, ...) {
  va_list args;
  va_start(args, format);
  text_puts(emitter->code, "    ");
  text_vprintf(emitter->code, format, args);
  text_putc(emitter->code, '\n');
  va_end(args);
}

Name emit_value(Emitter *emitter, const char *format, ...) {
  Name name = arena_printf(&emitter->arena, "%%%u", emitter->values++);
  va_list args;
  va_start(args, format);
  text_printf(emitter->code, "    %s = ", name);
  text_vprintf(emitter->code, format, args);
  text_putc(emitter->code, '\n');
  va_end(args);
  return name;
}

// Frees the text.
static const char *keep(Emitter *emitter, Text *text) {
  const char *kept = arena_strdup(&emitter->arena, text_string(text));
  text_free(text);
  return kept;
}

const char *emit_type(Emitter *emitter, MlirType type) {
  Text text = {0};
  mlirTypePrint(type, ir_append_to_text, &text);
  return keep(emitter, &text);
}

static void put_quoted(const char *data, size_t size, Text *out) {
  text_putc(out, '"');
  for (const char *at = data; at < data + size; at++)
    text_printf(out, isprint((uint8_t)*at) && !strchr("\"\\", *at) ? "%c" : "\\%02X", (uint8_t)*at);
  text_putc(out, '"');
}

char *emit_rename(const char *prefix, const char *name) {
  Text text = {0};
  text_printf(&text, "%s%s%s", prefix, name, string_equal(name, "main") ? ".tested" : "");
  return text_take(&text);
}

const char *emit_symbol(Emitter *emitter, const char *name) {
  char *renamed = emit_rename(emitter->prefix, name);
  MlirAttribute reference =
      mlirFlatSymbolRefAttrGet(mlirOperationGetContext(emitter->module), ir_ref(renamed));
  free(renamed);
  Text text = {0};
  mlirAttributePrint(reference, ir_append_to_text, &text);
  return keep(emitter, &text);
}

static const char *own_symbol(Emitter *emitter, const char *kind, unsigned number) {
  return arena_printf(&emitter->arena, "@%s%s.%u", emitter->prefix, kind, number);
}

static Name address_of(Emitter *emitter, const char *symbol) {
  return emit_value(emitter, "llvm.mlir.addressof %s : !llvm.ptr", symbol);
}

static Name word(Emitter *emitter, uint64_t number) {
  return emit_value(emitter, "llvm.mlir.constant(%" PRId64 " : i64) : i64", (int64_t)number);
}

static Name offset(Emitter *emitter, Name address, int64_t bytes) {
  if (!bytes)
    return address;
  return emit_value(emitter, "llvm.getelementptr %s[%s] : (!llvm.ptr, i64) -> !llvm.ptr, i8",
                    address, word(emitter, (uint64_t)bytes));
}

// Constants.

static void put_number(Bits bits, const Type *type, Text *out) {
  bits &= bits_mask(type->width);
  if (type->kind == TYPE_INTEGER) {
    bool negative = type->width > 1 && bits_signed(bits, type->width) < 0;
    text_puts(out, negative ? "-" : "");
    format_decimal(negative ? -bits & bits_mask(type->width) : bits, out);
    return;
  }
  // Sixteenths and the like are short and exact; all else is safest as bits.
  double value = type->format == REAL_OTHER ? NAN : real_decode(bits, type->format);
  if (fabs(value) < 1e6 && value * 256 == floor(value * 256)) {
    text_printf(out, "%.8f", value);
    while (out->data[out->length - 1] == '0' && out->data[out->length - 2] != '.')
      text_truncate(out, out->length - 1);
  } else if (bits >> 64) {
    text_printf(out, "0x%" PRIX64 "%016" PRIX64, (uint64_t)(bits >> 64), (uint64_t)bits);
  } else {
    text_printf(out, "0x%" PRIX64, (uint64_t)bits);
  }
}

static void put_dense(const Image *image, const Type *type, Text *out) {
  text_puts(out, "dense<[");
  for (uint64_t i = 0; i < image->size / image->unit; i++) {
    text_puts(out, i ? ", " : "");
    put_number(image_word(image, image->data, i), type, out);
  }
  text_puts(out, "]>");
}

static const char *define_image(Emitter *emitter, const char *symbol, const Image *image,
                                uint64_t align) {
  Text *out = emitter->globals;
  uint64_t count = image->size / image->unit;
  Type unit = type_scalar(TYPE_INTEGER, 8 * image->unit, 1);
  text_printf(out, "  llvm.mlir.global internal %s(", symbol);
  if (count) {
    put_dense(image, &unit, out);
    text_printf(out, " : tensor<%" PRIu64 "xi%u>", count, unit.width);
  } else {
    text_puts(out, "#llvm.zero");
  }
  text_printf(out, ") {alignment = %" PRIu64 " : i64} : !llvm.array<%" PRIu64 " x i%u>\n", align,
              count, unit.width);
  return symbol;
}

static Name address_of_image(Emitter *emitter, const Image *image, uint64_t align) {
  const char *symbol = own_symbol(emitter, "data", emitter->values);
  return address_of(emitter, define_image(emitter, symbol, image, align));
}

// Types.

static const char *native_type(Emitter *emitter, const Type *type) {
  Arena *arena = &emitter->arena;
  const char *own = type->source.ptr ? emit_type(emitter, type->source) : "";
  if (string_starts_with(own, "!llvm.") || type->kind == TYPE_REAL)
    return own;
  if (type->kind == TYPE_INTEGER)
    return arena_printf(arena, "i%u", type->width);
  if (type->kind == TYPE_MEMREF && !type->rank)
    return "!llvm.struct<(ptr, ptr, i64)>";
  if (type->kind == TYPE_MEMREF)
    return arena_printf(arena, "!llvm.struct<(ptr, ptr, i64, array<%u x i64>, array<%u x i64>)>",
                        type->rank, type->rank);
  if (type->kind == TYPE_VECTOR) {
    const char *native =
        arena_printf(arena, "vector<%" PRId64 "x%s>", type->rank ? type->shape[type->rank - 1] : 1,
                     native_type(emitter, type->element));
    for (unsigned i = type->rank; i-- > 1;)
      native = arena_printf(arena, "!llvm.array<%" PRId64 " x %s>", type->shape[i - 1], native);
    return native;
  }
  if (string_starts_with(own, "complex<")) {
    const char *part = emit_type(emitter, mlirComplexTypeGetElementType(type->source));
    return arena_printf(arena, "!llvm.struct<(%s, %s)>", part, part);
  }
  if (type->kind != TYPE_POINTER)
    emit_refuse(emitter, "the driver cannot make or print a value of type %s", own);
  return "!llvm.ptr";
}

static Name convert(Emitter *emitter, Name value, const char *from, const char *to) {
  if (string_equal(from, to))
    return value;
  if (emitter->is_fir)
    return emit_value(emitter, "fir.convert %s : (%s) -> %s", value, from, to);
  if (string_equal(from, "index") || string_equal(to, "index"))
    return emit_value(emitter, "arith.index_cast %s : %s to %s", value, from, to);
  return emit_value(emitter, "builtin.unrealized_conversion_cast %s : %s to %s", value, from, to);
}

// The reference through which FIR's own load and store move such a value; null for any other.
static const char *fir_reference(Emitter *emitter, const Type *type) {
  const char *own = emit_type(emitter, type->source);
  if (string_starts_with(own, "!fir.box") || string_starts_with(own, "!fir.class"))
    emit_refuse(emitter, "the driver cannot make or print a descriptor of type %s", own);
  bool is_fir = string_starts_with(own, "!fir.") || string_starts_with(own, "complex<");
  if (!emitter->is_fir || !is_fir || type->kind == TYPE_POINTER)
    return NULL;
  return arena_printf(&emitter->arena, "!fir.ref<%s>", own);
}

// Addresses.

// Such an input is a memref.global, which is easier to read than bytes under a descriptor.
static bool is_plain_buffer(Emitter *emitter, const RecordedObject *object) {
  const RecordedRun *replica = emitter->replica;
  if (object->kind != OBJECT_INPUT || object->freed || !object->initial->size ||
      object->argument >= replica->argument_count)
    return false;
  const RecordedValue *argument = &replica->arguments[object->argument];
  const Type *element = object->element;
  return argument->type->kind == TYPE_MEMREF && argument->cells->object == object->id &&
         (element->kind == TYPE_INTEGER || element->kind == TYPE_REAL) && element->width > 1 &&
         element->stride == object->initial->unit;
}

static const char *buffer_type(Emitter *emitter, const RecordedObject *object) {
  return arena_printf(&emitter->arena, "memref<%" PRIu64 "x%s>",
                      object->initial->size / object->initial->unit,
                      emit_type(emitter, object->element->source));
}

static Name address_of_buffer(Emitter *emitter, const char *symbol, const char *type) {
  Name buffer = emit_value(emitter, "memref.get_global %s : %s", symbol, type);
  Name index =
      emit_value(emitter, "memref.extract_aligned_pointer_as_index %s : %s -> index", buffer, type);
  return emit_value(emitter, "llvm.inttoptr %s : i64 to !llvm.ptr",
                    convert(emitter, index, "index", "i64"));
}

static Name address_of_symbol(Emitter *emitter, const char *name) {
  MlirSymbolTable table = mlirSymbolTableCreate(emitter->module);
  MlirOperation op = mlirSymbolTableLookup(table, ir_ref(name));
  mlirSymbolTableDestroy(table);
  const char *symbol = emit_symbol(emitter, name);
  if (!mlirOperationIsNull(op) && string_starts_with(ir_op_name(op), "llvm."))
    return address_of(emitter, symbol);
  if (mlirOperationIsNull(op) || ir_op_is(op, "func.func"))
    return NULL;
  const char *type = emit_type(emitter, mlirTypeAttrGetValue(ir_attr(op, "type")));
  if (ir_op_is(op, "memref.global"))
    return address_of_buffer(emitter, symbol, type);
  type = arena_printf(&emitter->arena, "!fir.ref<%s>", type);
  return convert(emitter, emit_value(emitter, "fir.address_of(%s) : %s", symbol, type), type,
                 "!llvm.ptr");
}

Name emit_address(Emitter *emitter, uint32_t id) {
  const RecordedObject *object = recorded_run_object(emitter->replica, id);
  if (object->symbol)
    return address_of_symbol(emitter, object->symbol);
  if (map_find(&emitter->placed, id))
    return emit_value(emitter, "llvm.load %s : !llvm.ptr -> !llvm.ptr",
                      address_of(emitter, own_symbol(emitter, "place", id)));
  if (object->kind != OBJECT_INPUT)
    return NULL;
  const char *symbol = own_symbol(emitter, "input", id);
  return is_plain_buffer(emitter, object)
             ? address_of_buffer(emitter, symbol, buffer_type(emitter, object))
             : address_of(emitter, symbol);
}

static void place(Emitter *emitter, uint32_t id, Name address) {
  const char *symbol = own_symbol(emitter, "place", id);
  text_printf(emitter->globals, "  llvm.mlir.global internal %s(#llvm.zero) : !llvm.ptr\n", symbol);
  emit_line(emitter, "llvm.store %s, %s : !llvm.ptr, !llvm.ptr", address,
            address_of(emitter, symbol));
  map_slot(&emitter->placed, id);
}

static Name link_target(Emitter *emitter, const Link *link) {
  Name start = emit_address(emitter, link->object);
  if (!start)
    emit_refuse(emitter, "an input holds an address that the driver cannot take");
  return offset(emitter, start ? start : "", link->offset);
}

static void store_links(Emitter *emitter, Name address, const Image *image) {
  for (size_t i = 0; i < image->link_count; i++) {
    Name target = link_target(emitter, &image->links[i]);
    emit_line(emitter, "llvm.store %s, %s {alignment = 1 : i64} : !llvm.ptr, !llvm.ptr", target,
              offset(emitter, address, (int64_t)image->links[i].at));
  }
}

void emit_write(Emitter *emitter, Name address, const Image *image) {
  Name data = address_of_image(emitter, image, image->unit);
  for (uint64_t start = 0, end; start < image->size; start = end + 1) {
    for (end = start; end < image->size && image->known[end];)
      end++;
    if (end == start)
      continue;
    Name to = offset(emitter, address, (int64_t)start),
         from = offset(emitter, data, (int64_t)start);
    emit_line(emitter,
              "\"llvm.intr.memcpy\"(%s, %s, %s) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, "
              "i64) -> ()",
              to, from, word(emitter, end - start));
  }
}

static void make_input(Emitter *emitter, const RecordedObject *object) {
  const char *symbol = own_symbol(emitter, "input", object->id);
  if (object->freed) {
    Name align = word(emitter, object->align);
    Name size = word(emitter, round_up(object->initial->size + 1, object->align));
    place(
        emitter, object->id,
        emit_value(emitter, "llvm.call @memalign(%s, %s) : (i64, i64) -> !llvm.ptr", align, size));
  } else if (is_plain_buffer(emitter, object)) {
    text_printf(emitter->globals, "  memref.global \"private\" %s : %s = ", symbol,
                buffer_type(emitter, object));
    put_dense(object->initial, object->element, emitter->globals);
    text_printf(emitter->globals, " {alignment = %" PRIu64 " : i64}\n", object->align);
  } else {
    define_image(emitter, symbol, object->initial, object->align);
  }
}

void emit_inputs(Emitter *emitter) {
  const RecordedObject *objects = emitter->replica->objects.items;
  size_t count = emitter->replica->objects.count;
  for (size_t i = 0; i < count; i++)
    if (objects[i].kind == OBJECT_INPUT)
      make_input(emitter, &objects[i]);
  for (size_t i = 0; i < count; i++) {
    const RecordedObject *object = &objects[i];
    bool is_blank = object->freed || object->kind == OBJECT_GLOBAL;
    if (!object->initial || !(is_blank || object->initial->link_count))
      continue;
    Name address = emit_address(emitter, object->id);
    if (is_blank)
      emit_write(emitter, address, object->initial);
    store_links(emitter, address, object->initial);
  }
}

// Values.

static void put_list(const char *name, const int64_t *items, unsigned count, Text *out) {
  text_printf(out, "%s: [", name);
  for (unsigned i = 0; i < count; i++)
    text_printf(out, "%s%" PRId64, i ? ", " : "", items[i]);
  text_putc(out, ']');
}

// Null unless the memref starts where a plain buffer does.
static Name view_of_buffer(Emitter *emitter, const RecordedValue *value) {
  const Type *type = value->type;
  if (type->kind != TYPE_MEMREF || type->mapped || !value->image.link_count ||
      !mlirAttributeIsNull(mlirMemRefTypeGetMemorySpace(type->source)))
    return NULL;
  const RecordedObject *object = recorded_run_object(emitter->replica, value->image.links->object);
  if (value->image.links->offset || !is_plain_buffer(emitter, object) ||
      object->element != type->element)
    return NULL;
  const char *flat = buffer_type(emitter, object), *own = emit_type(emitter, type->source);
  Name buffer = emit_value(emitter, "memref.get_global %s : %s",
                           own_symbol(emitter, "input", object->id), flat);
  if (string_equal(flat, own))
    return buffer;
  View view;
  view_decode(type, value->cells, &view);
  Text shape = {0};
  put_list("offset", &view.offset, 1, &shape);
  put_list(", sizes", view.sizes, view.rank, &shape);
  put_list(", strides", view.strides, view.rank, &shape);
  return emit_value(emitter, "memref.reinterpret_cast %s to %s : %s to %s", buffer,
                    keep(emitter, &shape), flat, own);
}

static Name native_constant(Emitter *emitter, const RecordedValue *value, const char *native) {
  if (value->type->kind == TYPE_POINTER && !value->image.link_count)
    return emit_value(emitter, "llvm.mlir.zero : %s", native);
  if (value->type->kind == TYPE_POINTER) {
    Name target = link_target(emitter, value->image.links);
    return string_equal(native, "!llvm.ptr")
               ? target
               : emit_value(emitter, "llvm.addrspacecast %s : !llvm.ptr to %s", target, native);
  }
  Text number = {0};
  put_number(value->cells->bits, value->type, &number);
  return emit_value(emitter, "llvm.mlir.constant(%s : %s) : %s", keep(emitter, &number), native,
                    native);
}

Name emit_constant(Emitter *emitter, const RecordedValue *value) {
  const Type *type = value->type;
  const char *own = emit_type(emitter, type->source), *reference = fir_reference(emitter, type);
  Name view = view_of_buffer(emitter, value);
  if (view)
    return view;
  const char *native = reference ? NULL : native_type(emitter, type);
  if (native && type_is_scalar(type))
    return convert(emitter, native_constant(emitter, value, native), native, own);
  Name address = address_of_image(emitter, &value->image, power_of_two_ceiling(type->align));
  store_links(emitter, address, &value->image);
  if (reference)
    return emit_value(emitter, "fir.load %s : %s",
                      convert(emitter, address, "!llvm.ptr", reference), reference);
  Name loaded =
      emit_value(emitter, "llvm.load %s {alignment = 1 : i64} : !llvm.ptr -> %s", address, native);
  return convert(emitter, loaded, native, own);
}

Name emit_spill(Emitter *emitter, Name value, const Type *type) {
  Name size = word(emitter, type->stride + NATIVE_POINTER_BYTES);
  Name slot =
      emit_value(emitter, "llvm.alloca %s x i8 {alignment = 16 : i64} : (i64) -> !llvm.ptr", size);
  const char *reference = fir_reference(emitter, type);
  if (reference) {
    emit_line(emitter, "fir.store %s to %s : %s", value,
              convert(emitter, slot, "!llvm.ptr", reference), reference);
    return slot;
  }
  const char *native = native_type(emitter, type);
  emit_line(emitter, "llvm.store %s, %s {alignment = 1 : i64} : %s, !llvm.ptr",
            convert(emitter, value, emit_type(emitter, type->source), native), slot, native);
  return slot;
}

// Printing.

static Name address_of_string(Emitter *emitter, const char *string) {
  MapValue *number = map_slot(&emitter->strings, hash_bytes(string, strlen(string)));
  bool is_new = !number->number;
  number->number = is_new ? emitter->strings.count : number->number;
  const char *symbol = own_symbol(emitter, "label", (unsigned)number->number);
  if (is_new) {
    text_printf(emitter->globals, "  llvm.mlir.global internal constant %s(", symbol);
    put_quoted(string, strlen(string) + 1, emitter->globals);
    text_puts(emitter->globals, ")\n");
  }
  return address_of(emitter, symbol);
}

static void learn_places(Emitter *emitter, Name address, const Image *image) {
  // From the back: of a descriptor's two pointers, the second is the one that is indexed.
  for (size_t i = image->link_count; i-- > 0;) {
    const Link *link = &image->links[i];
    ObjectKind kind = recorded_run_object(emitter->replica, link->object)->kind;
    if ((kind != OBJECT_STACK && kind != OBJECT_HEAP) || map_find(&emitter->placed, link->object))
      continue;
    Name pointer =
        emit_value(emitter, "llvm.load %s {alignment = 1 : i64} : !llvm.ptr -> !llvm.ptr",
                   offset(emitter, address, (int64_t)link->at));
    place(emitter, link->object, offset(emitter, pointer, -link->offset));
  }
}

// A label as a format of dprintf, with its colon.
static Name address_of_format(Emitter *emitter, const char *label, const char *rest) {
  Text format = {0};
  for (; *label; label++)
    text_printf(&format, *label == '%' ? "%%%c" : "%c", *label);
  text_printf(&format, ":%s", rest);
  return address_of_string(emitter, keep(emitter, &format));
}

#define VARIADIC " vararg(!llvm.func<i32 (i32, ptr, ...)>) : (i32, "

// The word may be null.
static void print_directly(Emitter *emitter, Name format, Name wide) {
  emit_line(emitter, "llvm.call @dprintf(%s, %s%s%s)" VARIADIC "!llvm.ptr%s) -> i32",
            emit_value(emitter, "llvm.mlir.constant(2 : i32) : i32"), format, wide ? ", " : "",
            wide ? wide : "", wide ? ", i64" : "");
}

static const char *widening(unsigned width, bool is_real) {
  return width == 64 ? "bitcast" : is_real ? "zext" : "sext";
}

// Most of what a reduced case shows is one word, and then its driver needs no printer.
void emit_show(Emitter *emitter, const char *label, Name address, const Image *image) {
  unsigned width = 8 * image->unit;
  if (image->size == image->unit) {
    Name loaded = emit_value(emitter, "llvm.load %s {alignment = 1 : i64} : !llvm.ptr -> i%u",
                             address, width);
    Name wide = emit_value(emitter, "llvm.%s %s : i%u to i64", widening(width, image->is_real),
                           loaded, width);
    print_directly(
        emitter, address_of_format(emitter, label, image->is_real ? " 0x%llx\n" : " %lld\n"), wide);
  } else {
    *emitter->shows |= 1U << ((unsigned)__builtin_ctz(image->unit) + UNIT_COUNT * image->is_real);
    Name text = address_of_format(emitter, label, "");
    emit_line(emitter, "llvm.call @show.%c%u(%s, %s, %s) : (!llvm.ptr, !llvm.ptr, i64) -> ()",
              image->is_real ? 'f' : 'i', width, text, address,
              word(emitter, image->size / image->unit));
  }
  learn_places(emitter, address, image);
}

void emit_show_label(Emitter *emitter, const char *label) {
  print_directly(emitter, address_of_format(emitter, label, "\n"), NULL);
}

#define DPRINTF(arguments, types)                                                                  \
  "    llvm.call @dprintf(%%fd, " arguments ")" VARIADIC types ") -> i32\n"

static void put_printer(unsigned width, bool is_real, Text *out) {
  char kind = is_real ? 'f' : 'i';
  text_printf(out,
              "  llvm.mlir.global internal constant @show.%c%u.word(\" %s\\00\")\n"
              "  llvm.func internal @show.%c%u(%%label: !llvm.ptr, %%data: !llvm.ptr, "
              "%%count: i64) attributes {always_inline} {\n"
              "    %%fd = llvm.mlir.constant(2 : i32) : i32\n"
              "    %%zero = llvm.mlir.constant(0 : i64) : i64\n"
              "    %%one = llvm.mlir.constant(1 : i64) : i64\n"
              "    %%format = llvm.mlir.addressof @show.%c%u.word : !llvm.ptr\n"
              "    %%tail = llvm.mlir.addressof @show.tail : !llvm.ptr\n",
              kind, width, is_real ? "0x%llx" : "%lld", kind, width, kind, width);
  text_printf(out, DPRINTF("%%label", "!llvm.ptr"));
  text_printf(out,
              "    llvm.br ^test(%%zero : i64)\n"
              "  ^test(%%i: i64):\n"
              "    %%more = llvm.icmp \"ult\" %%i, %%count : i64\n"
              "    llvm.cond_br %%more, ^word, ^end\n"
              "  ^word:\n"
              "    %%at = llvm.getelementptr %%data[%%i] : (!llvm.ptr, i64) -> !llvm.ptr, i%u\n"
              "    %%word = llvm.load %%at {alignment = 1 : i64} : !llvm.ptr -> i%u\n"
              "    %%wide = llvm.%s %%word : i%u to i64\n",
              width, width, widening(width, is_real), width);
  text_printf(out, DPRINTF("%%format, %%wide", "!llvm.ptr, i64"));
  text_puts(out, "    %next = llvm.add %i, %one : i64\n"
                 "    llvm.br ^test(%next : i64)\n"
                 "  ^end:\n");
  text_printf(out, DPRINTF("%%tail", "!llvm.ptr") "    llvm.return\n  }\n");
}

void emit_runtime(unsigned shows, Text *out) {
  text_puts(out, "  llvm.func @dprintf(i32, !llvm.ptr, ...) -> i32\n");
  if (shows)
    text_puts(out, "  llvm.mlir.global internal constant @show.tail(\"\\0A\\00\")\n");
  for (unsigned i = 0; i < 2 * UNIT_COUNT; i++)
    if (shows >> i & 1)
      put_printer(8U << i % UNIT_COUNT, i >= UNIT_COUNT, out);
}

void emit_free(Emitter *emitter) {
  map_free(&emitter->placed);
  map_free(&emitter->strings);
  arena_free(&emitter->arena);
}
