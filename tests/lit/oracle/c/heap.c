// A sorted list on the heap, and the C library's memory and string functions.
// RUN: %judge %s %t | FileCheck %s
// CHECK-DAG: "function":"sorted_digest","verdict":"ok","changed":true
// CHECK-DAG: "function":"grow","verdict":"ok","changed":true
// CHECK-DAG: "function":"answer","verdict":"ok","changed":true
#include <stdlib.h>
#include <string.h>

struct node {
  unsigned key;
  struct node *next;
};

unsigned sorted_digest(unsigned seed) {
  struct node *head = NULL;
  for (int i = 0; i < 8; i++) {
    struct node *node = malloc(sizeof *node), **link = &head;
    node->key = (seed = seed * 1103515245 + 12345) >> 20;
    while (*link && (*link)->key < node->key)
      link = &(*link)->next;
    node->next = *link;
    *link = node;
  }
  unsigned digest = 0;
  for (struct node *next; head; head = next) {
    digest = digest * 31 + head->key;
    next = head->next;
    free(head);
  }
  return digest;
}

int grow(int letter) {
  char *text = calloc(4, 1);
  memset(text, 'a' + (letter & 7), 3);
  char *longer = realloc(text, 16);
  text = longer;
  memmove(text + 2, text, 4);
  int result = (int)strlen(text) * 2 + (memcmp(text, "ccccc", 5) == 0);
  free(text);
  return result;
}

int answer(void) {
  unsigned digest = sorted_digest(1);
  return (int)(digest >> 4) + grow(2);
}
