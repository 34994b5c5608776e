#include "generators/mutate_ir/piece.h"

#include <inttypes.h>

typedef struct {
  const PieceUse *use;
  int number, positive;
  Text text;
} Spelling;

static MlirType first_type(const Spelling *spelling) {
  return mlirValueGetType(spelling->use->values[0]);
}

static intptr_t rank_of(const Spelling *spelling) {
  bool is_memref = spelling->use->count && mlirTypeIsAMemRef(first_type(spelling));
  return is_memref ? mlirShapedTypeGetRank(first_type(spelling)) : 0;
}

static void put_extent(Spelling *spelling, intptr_t dimension) {
  if (mlirShapedTypeIsDynamicDim(first_type(spelling), dimension))
    text_putc(&spelling->text, '?');
  else
    text_printf(&spelling->text, "%" PRId64,
                mlirShapedTypeGetDimSize(first_type(spelling), dimension));
}

// Returns where the list's text ends.
static const char *put_list(Spelling *spelling, const char *at) {
  bool of_values = *at == '(';
  const char *end = strchr(at, of_values ? ')' : ']');
  intptr_t count = of_values ? (intptr_t)spelling->use->count : rank_of(spelling);
  for (intptr_t i = 0; i < count; i++) {
    text_puts(&spelling->text, i ? ", " : "");
    for (const char *letter = at + 1; letter < end; letter++)
      if (*letter == '#')
        text_printf(&spelling->text, "%d", (int)i);
      else if (*letter == '@' && of_values)
        mlirTypePrint(mlirValueGetType(spelling->use->values[i]), ir_append_to_text,
                      &spelling->text);
      else if (*letter == '@')
        put_extent(spelling, i);
      else
        text_putc(&spelling->text, *letter);
  }
  return end;
}

static void put_gap(Spelling *spelling, char gap) {
  Text *text = &spelling->text;
  uint64_t elements = 1;
  for (intptr_t i = 0; i < rank_of(spelling); i++) {
    elements *= (uint64_t)mlirShapedTypeGetDimSize(first_type(spelling), i);
    if (gap == 'X')
      put_extent(spelling, i);
    text_puts(text, gap == 'X' ? "x" : gap == 'Y' ? "?x" : "");
  }
  if (gap == 'T')
    mlirTypePrint(first_type(spelling), ir_append_to_text, text);
  else if (gap == 'E' && mlirTypeIsAMemRef(first_type(spelling)))
    mlirTypePrint(mlirShapedTypeGetElementType(first_type(spelling)), ir_append_to_text, text);
  else if (gap == 'C')
    text_printf(text, "%" PRIu64, elements);
  else if (gap == 'N' || gap == 'P')
    text_printf(text, "%d", gap == 'N' ? spelling->number : spelling->positive);
}

static void spell(Spelling *spelling, const char *at) {
  for (; *at; at++)
    if (*at == '`')
      at = spelling->use->count ? at : strchr(at + 1, '`');
    else if (*at != '$')
      text_putc(&spelling->text, *at);
    else if (at[1] == '(' || at[1] == '[')
      at = put_list(spelling, at + 1);
    else
      put_gap(spelling, *++at);
}

// Borrowed from the cache; null when the piece does not suit the types.
static MlirOperation parse_piece(Mutation *mutation, const Piece *piece, Spelling *spelling) {
  text_clear(&spelling->text);
  spell(spelling, "func.func @piece(`$(%v#: @), `%cond: i1`, %other: $T`");
  if (piece->out) {
    spell(spelling, ", %out: ");
    spell(spelling, piece->out);
  }
  spell(spelling, ") -> ($(@)) {\n");
  spell(spelling, piece->text);
  spell(spelling, "\nreturn `$(%r#) : $(@)`\n}");
  uint64_t key = hash_bytes(spelling->text.data, spelling->text.length);
  if (!map_find(&mutation->pieces, key))
    map_slot(&mutation->pieces, key)->pointer =
        mlirOperationCreateParse(mutation->context, ir_ref(spelling->text.data), ir_ref("piece"))
            .ptr;
  return (MlirOperation){map_find(&mutation->pieces, key)->pointer};
}

void piece_free_cache(Mutation *mutation) {
  const Map *cache = &mutation->pieces;
  for (const MapEntry *entry = cache->entries; entry != cache->entries + cache->capacity; entry++)
    if (entry->epoch == cache->epoch && entry->value.pointer)
      mlirOperationDestroy((MlirOperation){entry->value.pointer});
  map_free(&mutation->pieces);
}

// The earliest op that sees the value, and that precedes every op which does.
static MlirOperation op_after(MlirValue value) {
  return mlirValueIsABlockArgument(value)
             ? mlirBlockGetFirstOperation(mlirBlockArgumentGetOwner(value))
             : mlirOperationGetNextInBlock(mlirOpResultGetOwner(value));
}

static bool bind_arguments(Mutation *mutation, const Piece *piece, MlirBlock entry,
                           MlirOperation before, const PieceUse *use) {
  intptr_t count = mlirBlockGetNumArguments(entry);
  for (intptr_t i = 0; i < count; i++) {
    MlirValue argument = mlirBlockGetArgument(entry, i);
    MlirType type = mlirValueGetType(argument);
    if (mlirOpOperandIsNull(mlirValueGetFirstUse(argument)))
      continue;
    MlirValue value = i < (intptr_t)use->count ? use->values[i]
                      : piece->out && i == count - 1
                          ? mutation_new_argument(mutation, type)
                          : mutation_any_value(mutation, before, type, use->values[0]);
    if (mlirValueIsNull(value))
      return false;
    mlirValueReplaceAllUsesOfWith(argument, value);
  }
  return true;
}

// Moves the block's ops up to the marker, if it has that, and erases it.
static void move_part(MlirBlock block, const char *marker, MlirOperation before) {
  MlirOperation end = {0};
  FOR_EACH_OP (op, block)
    if (ir_op_is(op, marker))
      end = op;
  if (mlirOperationIsNull(end))
    return;
  for (MlirOperation op; !mlirOperationEqual(op = mlirBlockGetFirstOperation(block), end);)
    mlirOperationMoveBefore(op, before);
  mlirOperationDestroy(end);
}

// The rest of the host's block goes to the piece's last one.
static void move_blocks(MlirRegion body, MlirOperation exit, MlirOperation before) {
  MlirBlock host = mlirOperationGetBlock(before), entry = mlirRegionGetFirstBlock(body);
  for (MlirOperation next; !mlirOperationIsNull(before); before = next) {
    next = mlirOperationGetNextInBlock(before);
    mlirOperationMoveBefore(before, exit);
  }
  mlirOperationDestroy(exit);
  for (MlirOperation op; !mlirOperationIsNull(op = mlirBlockGetFirstOperation(entry));) {
    mlirOperationRemoveFromParent(op);
    mlirBlockAppendOwnedOperation(host, op);
  }
  for (MlirBlock block; !mlirBlockIsNull(block = mlirBlockGetNextInRegion(entry)); host = block) {
    mlirBlockDetach(block);
    mlirRegionInsertOwnedBlockAfter(mlirBlockGetParentRegion(host), host, block);
  }
}

static bool inline_piece(Mutation *mutation, const Piece *piece, MlirOperation function,
                         MlirOperation before, PieceUse *use) {
  MlirBlock entry = mutation_entry_block(function);
  bool has_blocks = !mlirBlockIsNull(mlirBlockGetNextInRegion(entry));
  if ((has_blocks &&
       !mlirOperationEqual(mlirOperationGetParentOperation(before), mutation->function)) ||
      !bind_arguments(mutation, piece, entry, before, use))
    return false;
  OpList ops = {0};
  mutation_list_ops(function, &ops);
  MlirOperation exit = ops.items[ops.count - 1];
  for (size_t i = 0; i < ops.count; i++)
    if (ir_op_is(ops.items[i], "piece.hole"))
      use->hole = ops.items[i];
  LIST_FREE(ops);
  for (size_t i = 0; i < use->count; i++)
    use->results[i] = mlirOperationGetOperand(exit, (intptr_t)i);

  MlirOperation soon = use->count ? op_after(use->values[0]) : before;
  if (mlirOperationIsNull(soon) || !mutation_is_place(soon) ||
      choices_chance(&mutation->choices, 30))
    soon = before;
  MlirOperation start = mlirBlockGetFirstOperation(mutation_entry_block(mutation->function));
  move_part(entry, "piece.early", choices_chance(&mutation->choices, 25) ? soon : start);
  move_part(entry, "piece.soon", soon);
  if (has_blocks)
    move_blocks(mlirOperationGetRegion(function, 0), exit, before);
  for (MlirOperation op;
       !has_blocks && !mlirOperationEqual(op = mlirBlockGetFirstOperation(entry), exit);)
    mlirOperationMoveBefore(op, before);
  return true;
}

bool piece_insert(Mutation *mutation, const Piece *pieces, size_t count, MlirOperation before,
                  PieceUse *use) {
  Spelling spelling = {.use = use};
  spelling.number = choices_between(&mutation->choices, 0, 3);
  spelling.positive = choices_between(&mutation->choices, 1, 3);
  LIST(const Piece *) suited = {0};
  for (size_t i = 0; i < count; i++)
    if (pieces[i].styles & mutation->styles)
      LIST_PUSH(suited, &pieces[i]);
  bool inserted = false;
  for (size_t i = 0, first = suited.count ? mutation_below(mutation, suited.count) : 0;
       i < suited.count && !inserted; i++) {
    const Piece *piece = suited.items[(first + i) % suited.count];
    MlirOperation parsed = parse_piece(mutation, piece, &spelling);
    if (mlirOperationIsNull(parsed))
      continue;
    MlirOperation function = mlirOperationClone(parsed);
    inserted = inline_piece(mutation, piece, function, before, use);
    mlirOperationDestroy(function);
  }
  LIST_FREE(suited);
  text_free(&spelling.text);
  return inserted;
}
