// Bit-fields, written one at a time into memory that starts undefined.
// RUN: %judge %s %t | FileCheck %s
// CHECK-DAG: "function":"encode","verdict":"ok","changed":true
// CHECK-DAG: "function":"answer","verdict":"ok","changed":true
struct header {
  unsigned version : 3;
  int delta : 7;
  unsigned : 2;
  unsigned length : 12;
  unsigned long stamp : 40;
  _Bool last : 1;
};

int encode(int delta, unsigned length) {
  struct header header;
  header.version = 5;
  header.delta = delta;
  header.length = length;
  header.stamp = 1UL << 39 | length;
  header.last = delta < 0;
  if (header.last)
    header.length++;
  return header.version + header.delta * header.length + (int)(header.stamp >> 30);
}

int answer(void) {
  int negative = encode(-9, 5000);
  return negative + encode(100, 17);
}
