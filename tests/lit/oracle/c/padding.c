// Structs with padding, nested and packed, and copies of them.
// RUN: %judge %s %t | FileCheck %s
// CHECK-DAG: "function":"repack","verdict":"ok","changed":true
// CHECK-DAG: "function":"answer","verdict":"ok","changed":true
struct loose {
  char tag;
  long amount;
  struct {
    short low;
    int high;
  } range;
};

struct __attribute__((packed)) tight {
  char tag;
  long amount;
  short low;
};

long repack(char tag, int amount) {
  struct loose first = {tag, amount, {3, 4}}, second;
  second = first;
  second.range.low += 2;
  struct tight tight = {second.tag, second.amount, second.range.low};
  return tight.tag + tight.amount * tight.low + second.range.high;
}

int answer(void) {
  int sizes = sizeof(struct loose) * 100 + sizeof(struct tight);
  return (int)repack('a', 1000) + sizes;
}
