// Type punning through unions.
// RUN: %judge %s %t | FileCheck %s
// CHECK-DAG: "function":"exponent","verdict":"ok","changed":true
// CHECK-DAG: "function":"swap_halves","verdict":"ok","changed":true
// CHECK-DAG: "function":"answer","verdict":"ok","changed":true
union word {
  float real;
  unsigned whole;
  unsigned short halves[2];
  unsigned char bytes[4];
};

int exponent(float value) {
  union word word = {.real = value};
  return (int)(word.whole >> 23 & 255) - 127;
}

unsigned swap_halves(unsigned value) {
  union word in = {.whole = value}, out;
  out.halves[0] = in.halves[1];
  out.halves[1] = in.halves[0];
  out.bytes[0] ^= in.bytes[3];
  return out.whole;
}

int answer(void) {
  unsigned swapped = swap_halves(0x12345678);
  return exponent(1000.0F) + (int)swapped;
}
