#include "oracle/compare/recorded_run.h"

#include "oracle/interp/format.h"
#include "oracle/interp/memory.h"
#include "oracle/interp/view.h"
#include "support/ir.h"

typedef struct {
  RunPair *pair;
  RecordedRun *run;
  Machine *machine;
  uint64_t bytes;
  size_t objects_examined;
} Recorder;

uint64_t image_word(const Image *image, const uint8_t *bytes, uint64_t index) {
  uint64_t word = 0;
  for (unsigned i = 0; i < image->unit; i++)
    word = word << 8 | bytes[index * image->unit + (image->big_endian ? i : image->unit - 1 - i)];
  return word;
}

static RecordedObject *mention(Recorder *recorder, uint32_t id) {
  RecordedRun *run = recorder->run;
  MapValue *slot = map_slot(&run->object_indices, id);
  if (!slot->number) {
    const Object *object = memory_object(recorder->machine, id);
    const Program *program = run->program;
    RecordedObject noted = {.kind = object->kind,
                            .element = object->element,
                            .align = object->align,
                            .id = id,
                            .argument = object->index};
    if (object->kind == OBJECT_GLOBAL)
      noted.symbol = program->globals[object->index]->name;
    if (object->kind == OBJECT_FUNCTION)
      noted.symbol = program->functions[object->index]->name;
    LIST_PUSH(run->objects, noted);
    slot->number = run->objects.count;
  }
  return &run->objects.items[slot->number - 1];
}

const RecordedObject *recorded_run_object(const RecordedRun *run, uint32_t id) {
  const MapValue *slot = map_find(&run->object_indices, id);
  if (!slot)
    die_internal("a recorded run lacks object %u", id);
  return &run->objects.items[slot->number - 1];
}

// A native descriptor has the allocation's start ahead of the oracle's cells.
static Bytes widen_descriptors(const Bytes *bytes, const Type *memref) {
  uint64_t count = bytes->size / memref->stride, stride = memref->stride + NATIVE_POINTER_BYTES;
  Bytes wide = bytes_create(count * stride, TAINT_NONE, bytes->big_endian);
  for (uint64_t i = 0; i < count; i++) {
    bytes_move(&wide, i * stride, bytes, i * memref->stride, NATIVE_POINTER_BYTES);
    bytes_move(&wide, i * stride + NATIVE_POINTER_BYTES, bytes, i * memref->stride, memref->stride);
  }
  return wide;
}

static bool holds_address(const Bytes *bytes, uint64_t at) {
  for (uint64_t i = at; i < at + NATIVE_POINTER_BYTES; i++)
    if (i >= bytes->size || bytes->taint[i] != TAINT_ADDRESS ||
        bytes->pointees[i] != bytes->pointees[at])
      return false;
  return true;
}

static void find_links(Recorder *recorder, const Bytes *bytes, Image *image) {
  LIST(Link) links = {0};
  Image words = {.unit = NATIVE_POINTER_BYTES, .big_endian = bytes->big_endian};
  for (uint64_t at = 0; bytes->pointees && at < bytes->size; at++) {
    if (!holds_address(bytes, at))
      continue;
    uint32_t id = mention(recorder, bytes->pointees[at])->id;
    uint64_t start = memory_object(recorder->machine, id)->address;
    LIST_PUSH(links, (Link){at, id, (int64_t)(image_word(&words, bytes->data + at, 0) - start)});
    at += NATIVE_POINTER_BYTES - 1;
  }
  if (links.count)
    image->links = arena_copy(&recorder->run->arena, links.items, links.count * sizeof(Link));
  image->link_count = links.count;
  LIST_FREE(links);
}

static void choose_unit(Image *image, const Type *type) {
  while (type && (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR))
    type = type->element;
  uint64_t unit = type ? (type_is_scalar(type) ? type->stride : type->align) : 1;
  image->unit = unit >= 8 ? 8 : (unsigned)power_of_two_ceiling(unit);
  while (image->size % image->unit)
    image->unit /= 2;
  image->is_real = type && type->kind == TYPE_REAL;
  image->is_bf16 = image->is_real && type->format == REAL_BF16;
}

static Image image_of(Recorder *recorder, const Bytes *bytes, const Type *element) {
  Bytes wide = {0};
  if (element && element->kind == TYPE_MEMREF) {
    if (element->unranked)
      machine_stop(recorder->machine, STOP_LIMIT, "an unranked memref goes in or out");
    wide = widen_descriptors(bytes, element);
    bytes = &wide;
  }
  Arena *arena = &recorder->run->arena;
  Image image = {.data = arena_alloc(arena, bytes->size),
                 .known = arena_alloc(arena, bytes->size),
                 .size = bytes->size,
                 .big_endian = bytes->big_endian};
  for (uint64_t at = 0; at < bytes->size; at++) {
    image.known[at] = (uint8_t)~bytes->unknown[at];
    image.data[at] = bytes->data[at] & image.known[at];
  }
  choose_unit(&image, element);
  find_links(recorder, bytes, &image);
  bytes_free(&wide);
  recorder->bytes += image.size;
  if (recorder->bytes > (uint64_t)MAX_RECORDED_MEGABYTES << 20)
    machine_stop(recorder->machine, STOP_LIMIT, "more than %d MiB go in and out",
                 MAX_RECORDED_MEGABYTES);
  return image;
}

static const Image *image_of_object(Recorder *recorder, uint32_t id) {
  const Object *object = memory_object(recorder->machine, id);
  Image image = image_of(recorder, &object->bytes, object->element);
  return arena_copy(&recorder->run->arena, &image, sizeof image);
}

static RecordedValue value_of(Recorder *recorder, const Type *type, const Cell *cells) {
  if (type->kind == TYPE_UNSUPPORTED || type->cells > MAX_VALUE_CELLS)
    machine_stop(recorder->machine, STOP_LIMIT, "a value of an unknown type goes in or out");
  if (type->kind == TYPE_MEMREF && type->unranked)
    machine_stop(recorder->machine, STOP_LIMIT, "an unranked memref goes in or out");
  Bytes bytes = bytes_create(type->stride, TAINT_UNDEF, recorder->run->program->layout->big_endian);
  bytes_write(&bytes, 0, type, cells);
  RecordedValue value = {.type = type,
                         .cells =
                             arena_copy(&recorder->run->arena, cells, type->cells * sizeof(Cell)),
                         .image = image_of(recorder, &bytes, type)};
  bytes_free(&bytes);
  return value;
}

static RecordedValue *values_of(Recorder *recorder, const Register *registers, size_t count) {
  RecordedValue *values = ARENA_NEW(&recorder->run->arena, RecordedValue, count);
  for (size_t i = 0; i < count; i++)
    values[i] =
        value_of(recorder, registers[i].type, machine_cells(recorder->machine, &registers[i]));
  return values;
}

static bool is_left_out(const Recorder *recorder, uint32_t id) {
  const Object *object = memory_object(recorder->machine, id);
  const Program *after = recorder->pair->after;
  return object->kind == OBJECT_GLOBAL && after &&
         !program_find_global(after, recorder->run->program->globals[object->index]->name);
}

// Notes the contents of what the outside world has made since the last time.
static void note_new_inputs(Recorder *recorder) {
  const Machine *machine = recorder->machine;
  for (; recorder->objects_examined < machine->objects.count; recorder->objects_examined++) {
    uint32_t id = (uint32_t)recorder->objects_examined;
    const Object *object = memory_object(machine, id);
    bool is_foreign =
        object->kind == OBJECT_GLOBAL && !is_left_out(recorder, id) &&
        machine->program->globals[object->index]->initialize == input_initialize_global;
    if (object->state == OBJECT_LIVE && (object->kind == OBJECT_INPUT || is_foreign)) {
      const Image *initial = image_of_object(recorder, id);
      mention(recorder, id)->initial = initial;
    }
  }
}

static const char *memory_label(Recorder *recorder, const char *indent, uint32_t id) {
  Text label = {0};
  text_puts(&label, indent);
  format_object(recorder->machine, id, &label);
  const char *kept = ir_printable_name(&recorder->run->arena, text_string(&label));
  text_free(&label);
  return kept;
}

static RecordedEvent event_of(Recorder *recorder, const Event *event) {
  Arena *arena = &recorder->run->arena;
  RecordedEvent noted = {.callee = event->name,
                         .values = ARENA_NEW(arena, RecordedValue, event->value_count),
                         .value_count = event->value_count,
                         .memories = ARENA_NEW(arena, RecordedMemory, event->snapshot_count)};
  if (event->name)
    noted.label = arena_printf(arena, "call to @%s", ir_printable_name(arena, event->name));
  for (uint32_t i = 0; i < event->value_count; i++) {
    noted.values[i] = value_of(recorder, event->values[i].type, event->values[i].cells);
    noted.values[i].label = arena_printf(arena, event->name ? "  argument %u" : "result %u", i);
  }
  const Snapshot *snapshots = recorder->machine->observer->snapshots.items;
  for (size_t i = 0; i < event->snapshot_count; i++) {
    const Snapshot *snapshot = &snapshots[event->first_snapshot + i];
    if (is_left_out(recorder, snapshot->object))
      continue;
    const Type *element = mention(recorder, snapshot->object)->element;
    noted.memories[noted.memory_count++] =
        (RecordedMemory){.label = memory_label(recorder, event->name ? "  " : "", snapshot->object),
                         .object = snapshot->object,
                         .seen = image_of(recorder, &snapshot->bytes, element)};
  }
  return noted;
}

static void note_call(void *context, const Event *event) {
  Recorder *recorder = context;
  if (recorder->run->events.count == MAX_RECORDED_CALLS)
    machine_stop(recorder->machine, STOP_LIMIT, "the run makes more than %d external calls",
                 MAX_RECORDED_CALLS);
  note_new_inputs(recorder);
  RecordedEvent noted = event_of(recorder, event);
  for (RecordedMemory *memory = noted.memories; memory < noted.memories + noted.memory_count;
       memory++) {
    const Image *now = image_of_object(recorder, memory->object);
    if (memcmp(now->data, memory->seen.data, now->size) != 0 ||
        memcmp(now->known, memory->seen.known, now->size) != 0)
      memory->written = now;
  }
  noted.result_count = event->site->result_count;
  noted.results = values_of(recorder, event->site->results, noted.result_count);
  LIST_PUSH(recorder->run->events, noted);
}

static void note_arguments(Machine *machine, void *context) {
  Recorder *recorder = context;
  const Function *entry = recorder->pair->source_entry;
  SettingKind setting = recorder->pair->input.setting.kind;
  if (setting != SETTING_PLAIN && setting != SETTING_NULL && setting != SETTING_STRIDED &&
      setting != SETTING_SHARED_POINTEES && setting != SETTING_LONG_FLOATS)
    machine_stop(machine, STOP_LIMIT, "the witness needs a setting that native code is not put in");
  run_pair_enter(machine, recorder->pair);
  note_new_inputs(recorder);
  RecordedRun *run = recorder->run;
  run->argument_count = entry->body.blocks->argument_count;
  run->arguments = values_of(recorder, entry->body.blocks->arguments, run->argument_count);
}

static bool event_is_defined(const Event *event) {
  for (const Value *value = event->values; value < event->values + event->value_count; value++)
    for (uint32_t i = 0; i < value->type->cells; i++)
      if (value->cells[i].taint != TAINT_NONE)
        return false;
  return true;
}

static void note_return(Machine *machine, void *context) {
  Recorder *recorder = context;
  RecordedRun *run = recorder->run;
  const Event *events = machine->observer->events.items;
  size_t count = machine->observer->events.count;
  RecordedEvent noted = event_of(recorder, &events[count - 1]);
  LIST_PUSH(run->events, noted);
  run->prints_are_defined = true;
  for (size_t i = 0; i < count; i++)
    if (string_equal(events[i].kind, "a print") && !event_is_defined(&events[i]))
      run->prints_are_defined = false;
}

// With no run to go by: the numbers that are returned, and the buffers that went in.
static void guess_return(Machine *machine, void *context) {
  Recorder *recorder = context;
  RecordedRun *run = recorder->run;
  const Instr *last = function_find_return(recorder->pair->source_entry);
  Event event = {.value_count = last ? last->operand_count : 0};
  Value *values = ARENA_NEW(&run->arena, Value, event.value_count);
  for (uint32_t i = 0; i < event.value_count; i++) {
    const Type *type = last->operands[i].type;
    Cell *cells = ARENA_NEW(&run->arena, Cell, type->cells > MAX_VALUE_CELLS ? 1 : type->cells);
    for (uint32_t j = 0; type->cells <= MAX_VALUE_CELLS && j < type->cells; j++)
      if (type->kind == TYPE_MEMREF || type_of_cell(type, j)->kind == TYPE_POINTER)
        cells[j] = cell_unknown(TAINT_UNSPECIFIED, 64);
    values[i] = (Value){type, cells};
  }
  event.values = values;
  RecordedEvent noted = event_of(recorder, &event);
  noted.memories = ARENA_NEW(&run->arena, RecordedMemory, run->objects.count);
  for (size_t i = 0; i < run->objects.count; i++) {
    const RecordedObject *object = &run->objects.items[i];
    if (object->initial && memory_object(machine, object->id)->state == OBJECT_LIVE)
      noted.memories[noted.memory_count++] = (RecordedMemory){
          memory_label(recorder, "", object->id), object->id, *object->initial, NULL};
  }
  LIST_PUSH(run->events, noted);
}

static bool attempt(Recorder *recorder, void (*step)(Machine *, void *)) {
  if (machine_protect(recorder->machine, step, recorder) == STOP_NONE)
    return true;
  text_clear(&recorder->run->obstacle);
  machine_describe_stop(recorder->machine, &recorder->run->obstacle);
  return false;
}

void recorded_run_record(RunPair *pair, RecordedRun *run) {
  Machine *machine = &pair->oracle->source;
  Observer *observer = &pair->oracle->observer;
  Recorder recorder = {.pair = pair, .run = run, .machine = machine};
  *run = (RecordedRun){
      .program = pair->before, .entry = pair->source_entry->name, .verdict = VERDICT_UNSUPPORTED};
  run_pair_prepare_source(pair);
  if (!attempt(&recorder, note_arguments))
    return;
  observer->after_call = note_call;
  observer->after_call_context = &recorder;
  run->verdict = run_pair_run_source(pair);
  observer->after_call = NULL;
  if (run->verdict != VERDICT_OK)
    run_pair_describe_failure(pair, &run->obstacle);
  for (size_t i = 0; i < run->objects.count; i++) {
    RecordedObject *object = &run->objects.items[i];
    object->freed =
        object->kind == OBJECT_INPUT && memory_object(machine, object->id)->state == OBJECT_DEAD;
  }
  if (run->verdict == VERDICT_OK || run->verdict == VERDICT_UNSUPPORTED)
    run->usable = attempt(&recorder, run->verdict == VERDICT_OK ? note_return : guess_return);
}

void recorded_run_free(RecordedRun *run) {
  text_free(&run->obstacle);
  LIST_FREE(run->objects);
  LIST_FREE(run->events);
  map_free(&run->object_indices);
  arena_free(&run->arena);
}
