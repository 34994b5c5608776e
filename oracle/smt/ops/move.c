// Ops that only move cells around or make constants, in any dialect.
#include "oracle/smt/ops/arithmetic.h"

enum { MOST_POSITIONS = 4096 };

void encode_nothing(Encoder *encoder, const Instr *instr) {
  (void)encoder;
  (void)instr;
}

void encode_identity(Encoder *encoder, const Instr *instr) {
  encoder_set_all(encoder, instr->results,
                  encoder_get_all(encoder, instr->operands, instr->result_count),
                  instr->result_count);
}

// One run of the op in the interpreter, on cells that are marked with their place in the frame.
typedef struct {
  Encoder *encoder;
  const Instr *instr;
  uint32_t first; // of the operands that are positions
  int64_t position[MAX_RANK];
  Scalar **results;
} Probe;

static Scalar trace_back(const Probe *probe, const Cell *cell, unsigned width) {
  const Instr *instr = probe->instr;
  for (const Register *it = instr->operands;
       cell->origin && it < instr->operands + instr->operand_count; it++)
    if (cell->origin - 1 - it->cell < it->type->cells)
      return encoder_get(probe->encoder, it)[cell->origin - 1 - it->cell];
  return scalar_from_cell(probe->encoder->terms, cell, width);
}

static void run_probe(Machine *machine, void *context) {
  const Probe *probe = context;
  const Instr *instr = probe->instr;
  machine->fuel = ORACLE_FUEL;
  machine->stack_top += probe->encoder->call->function->frame_cells;
  for (uint32_t i = 0; i < instr->operand_count; i++) {
    const Register *it = &instr->operands[i];
    for (uint32_t cell = 0; cell < it->type->cells; cell++)
      machine_cells(machine, it)[cell] =
          (Cell){.bits = i < probe->first ? 0 : (uint64_t)probe->position[i - probe->first],
                 .origin = it->cell + cell + 1};
  }
  instr->run(machine, instr);
}

static void probe_once(Probe *probe) {
  Encoder *encoder = probe->encoder;
  const Instr *instr = probe->instr;
  if (encoder->call->function->frame_cells > MAX_STACK_CELLS / 2 ||
      machine_protect(encoder->machine, run_probe, probe) != STOP_NONE)
    encoder_refuse(encoder, "in this form");
  probe->results = ARENA_NEW(&encoder->world->arena, Scalar *, instr->result_count + 1);
  for (uint32_t i = 0; i < instr->result_count; i++) {
    const Type *type = instr->results[i].type;
    probe->results[i] = encoder_new_cells(encoder, type);
    for (uint32_t cell = 0; cell < type->cells; cell++)
      probe->results[i][cell] = trace_back(probe, &result(encoder->machine, instr, i)[cell],
                                           type_of_cell(type, cell)->width);
  }
}

void encode_move(Encoder *encoder, const Instr *instr) {
  Probe probe = {encoder, instr, .first = instr->operand_count};
  probe_once(&probe);
  encoder_set_all(encoder, instr->results, (const Scalars *)probe.results, instr->result_count);
}

// Tries each position that the operands from `index` on may have. Any other gives poison.
static Scalars try_positions(Probe *probe, const Term *positions, uint32_t index, int64_t limit) {
  const Type *type = probe->instr->results->type;
  if (probe->first + index == probe->instr->operand_count) {
    probe_once(probe);
    return probe->results[0];
  }
  Scalars chosen = encoder_poison(probe->encoder, type);
  for (int64_t at = 0; at < limit && (Bits)at <= bits_mask(positions[index]->width); at++) {
    Term is_here = bv_equals(positions[index], (Bits)at);
    if (bv_never(is_here))
      continue;
    probe->position[index] = at;
    Scalars here = try_positions(probe, positions, index + 1, limit);
    Scalar *cells = encoder_new_cells(probe->encoder, type);
    for (uint32_t i = 0; i < type->cells; i++)
      cells[i] = scalar_ite(is_here, &here[i], &chosen[i]);
    chosen = cells;
  }
  return chosen;
}

void encode_move_at(Encoder *encoder, const Instr *instr, uint32_t first, const Type *vector) {
  Probe probe = {encoder, instr, .first = first};
  Term *positions = ARENA_NEW(&encoder->world->arena, Term, MAX_RANK),
       poison = encoder_truth(encoder, false);
  int64_t limit = 1;
  for (unsigned i = 0; i < vector->rank; i++)
    limit = vector->shape[i] > limit ? vector->shape[i] : limit;
  if (vector->cells > MOST_POSITIONS)
    encoder_refuse(encoder, "on more than %d lanes", MOST_POSITIONS);
  for (uint32_t i = first; i < instr->operand_count; i++) {
    Scalars position = encoder_operand(encoder, instr, i);
    encoder_number(encoder, position, &poison);
    positions[i - first] = position->bits;
  }
  Scalars cells = try_positions(&probe, positions, 0, limit);
  Scalar *out = encoder_result(encoder, instr, 0);
  for (uint32_t i = 0; i < instr->results->type->cells; i++) {
    out[i] = cells[i];
    out[i].poison = bv_or(out[i].poison, poison);
  }
}

const Encoding move_encodings[] = {
    {NULL, run_identity, encode_identity, "prob"},
    {NULL, run_constant, encode_move, "value xlist size"},
    {NULL, run_unknown, encode_move, "value"},
    {NULL, run_zero, encode_move, NULL},
    {NULL, run_shuffle, encode_move, "mask"},
    {"index.sizeof complex.create complex.re complex.im", NULL, encode_move, NULL},
    {0},
};
