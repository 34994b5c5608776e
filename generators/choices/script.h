// A choice stream with its structure made explicit, so that it can be edited and followed loosely.
//   body = (choice | list)*      list = (OPEN body CLOSE)* END
// Where a generator asks for something that the script lacks, that is drawn afresh, and what it
// does not ask for is skipped. A change thus ends with its statement; OPEN CLOSE is a fresh one.
#ifndef GENERATORS_CHOICES_SCRIPT_H
#define GENERATORS_CHOICES_SCRIPT_H

#include "generators/choices/recipe.h"
#include "support/hash.h"
#include "support/list.h"

// The first three are choices: a number, a yes or no, and the kind of a statement.
typedef enum { STEP_BELOW, STEP_CHANCE, STEP_PICK, STEP_OPEN, STEP_CLOSE, STEP_END } StepKind;

// A pick's detail is a feature's number, or this plus that of a statement that is always on.
enum { FIRST_BASIC_STATEMENT = FEATURE_BITS, PICK_BOUND = 256 };

typedef struct {
  uint8_t kind, byte;
  uint16_t detail; // the bound, the percentage or the statement
} Step;

typedef LIST(Step) Script;

static inline bool step_is_choice(Step step) {
  return step.kind <= STEP_PICK;
}

// The index after the CLOSE of the statement that `inside` is in; the count when it is in none.
size_t script_statement_end(const Script *script, size_t inside);

// Follows one script, if any, and records another. Zero what the comments do not mention.
typedef struct Prompter {
  const Script *guide;             // borrowed; null to record only
  Script *record;                  // borrowed; appended to
  Rng rng;                         // for what the guide lacks
  uint16_t statements[PICK_BOUND]; // what each byte picks; the generator fills it in
  size_t op_count;                 // of the program; likewise
  size_t at;
  unsigned unscripted; // open statements that the guide does not have
  bool list_ended;     // so the next span to close is no statement
} Prompter;

// These two require a guide.
uint8_t prompter_byte(Prompter *prompter, Step asked);
bool prompter_more(Prompter *prompter, bool room);

void prompter_note_choice(Prompter *prompter, Step made);
void prompter_note_more(Prompter *prompter, bool more);
void prompter_note_close(Prompter *prompter);

#endif
