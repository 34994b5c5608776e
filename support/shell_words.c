#include "support/shell_words.h"

#include "support/text.h"

#include <string.h>

#define BLANKS " \t"

const char *shell_next_word(Arena *arena, const char **at) {
  *at += strspn(*at, BLANKS);
  if (strchr(SHELL_OPERATORS, **at))
    return NULL;
  Text word = {0};
  for (char quote = 0; **at; ++*at) {
    char letter = **at;
    bool is_redirection = letter == '&' && word.length && word.data[word.length - 1] == '>';
    if (!quote && !is_redirection && strchr(BLANKS SHELL_OPERATORS, letter))
      break;
    if (letter == quote)
      quote = 0;
    else if (!quote && (letter == '"' || letter == '\''))
      quote = letter;
    else if (letter == '\\' && quote != '\'' && (*at)[1])
      text_putc(&word, *++*at);
    else
      text_putc(&word, letter);
  }
  const char *kept = arena_strdup(arena, text_string(&word));
  text_free(&word);
  return kept;
}
