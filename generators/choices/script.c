#include "generators/choices/script.h"

enum { LOOKAHEAD = 3 };

size_t script_statement_end(const Script *script, size_t inside) {
  for (size_t depth = 1; depth && inside < script->count; inside++) {
    depth += script->items[inside].kind == STEP_OPEN;
    depth -= script->items[inside].kind == STEP_CLOSE;
  }
  return inside;
}

static Step peek(const Prompter *prompter, size_t ahead) {
  size_t at = prompter->at + ahead;
  return at < prompter->guide->count ? prompter->guide->items[at] : (Step){.kind = STEP_CLOSE};
}

static uint8_t fresh_byte(Prompter *prompter) {
  return (uint8_t)rng_next(&prompter->rng);
}

// Which byte picks a statement depends on the features, and those may have changed.
static uint8_t follow_pick(Prompter *prompter) {
  while (peek(prompter, 0).kind < STEP_PICK)
    prompter->at++;
  if (peek(prompter, 0).kind != STEP_PICK)
    return fresh_byte(prompter);
  // A pick right before another did not apply. It might now, and displace the one that did.
  if (peek(prompter, 1).kind == STEP_PICK && peek(prompter, 2).kind != STEP_PICK && prompter->at &&
      prompter->guide->items[prompter->at - 1].kind == STEP_OPEN)
    prompter->at++;
  Step step = peek(prompter, 0);
  prompter->at++;
  for (unsigned i = 0; i < PICK_BOUND; i++)
    if (prompter->statements[(uint8_t)(step.byte + i)] == step.detail)
      return (uint8_t)(step.byte + i);
  return fresh_byte(prompter);
}

uint8_t prompter_byte(Prompter *prompter, Step asked) {
  if (asked.kind == STEP_PICK)
    return follow_pick(prompter);
  for (size_t ahead = 0; ahead < LOOKAHEAD; ahead++) {
    Step step = peek(prompter, ahead);
    if (step.kind >= STEP_PICK)
      break;
    if (step.kind == asked.kind && step.detail == asked.detail) {
      prompter->at += ahead + 1;
      return step.byte;
    }
    // Most likely the same choice, among more or fewer candidates.
    if (step.kind == STEP_BELOW && asked.kind == STEP_BELOW) {
      prompter->at += ahead + 1;
      return step.byte % step.detail;
    }
  }
  return fresh_byte(prompter);
}

bool prompter_more(Prompter *prompter, bool room) {
  while (step_is_choice(peek(prompter, 0)))
    prompter->at++;
  while (!room && peek(prompter, 0).kind == STEP_OPEN)
    prompter->at = script_statement_end(prompter->guide, prompter->at + 1);
  StepKind next = peek(prompter, 0).kind;
  if (next == STEP_CLOSE) {
    prompter->unscripted += room;
    return room;
  }
  prompter->at++;
  return next == STEP_OPEN;
}

void prompter_note_choice(Prompter *prompter, Step made) {
  if (made.kind == STEP_PICK)
    made.detail = prompter->statements[made.byte];
  LIST_PUSH(*prompter->record, made);
}

void prompter_note_more(Prompter *prompter, bool more) {
  LIST_PUSH(*prompter->record, (Step){.kind = more ? STEP_OPEN : STEP_END});
  prompter->list_ended = !more;
}

void prompter_note_close(Prompter *prompter) {
  if (prompter->list_ended) {
    prompter->list_ended = false;
    return;
  }
  LIST_PUSH(*prompter->record, (Step){.kind = STEP_CLOSE});
  if (prompter->unscripted)
    prompter->unscripted--;
  else if (prompter->guide)
    prompter->at = script_statement_end(prompter->guide, prompter->at);
}
