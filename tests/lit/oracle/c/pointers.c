// Pointers to pointers, their differences, and a tag in a pointer's low bit.
// RUN: %judge %s %t | FileCheck %s
// CHECK-DAG: "function":"redirect","verdict":"ok","changed":true
// CHECK-DAG: "function":"span","verdict":"ok","changed":true
// CHECK-DAG: "function":"answer","verdict":"ok","changed":true
int redirect(int choice) {
  int first = 1, second = 2, *chosen = &first, **handle = &chosen;
  if (choice & 1)
    *handle = &second;
  **handle += 10;
  unsigned long tagged = (unsigned long)chosen | 1;
  *(int *)(tagged & ~1UL) += (int)(tagged & 1); // NOLINT(performance-no-int-to-ptr)
  return first * 100 + second;
}

long span(int limit) {
  short values[6] = {1, 3, 5, 7, 9, 11}, *cursor = values, *end = values + 6;
  while (cursor < end && *cursor < limit)
    cursor++;
  return cursor - values;
}

int answer(void) {
  int both = redirect(0) + redirect(1);
  return both * 10 + (int)span(8);
}
