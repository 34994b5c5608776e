// Vectors, wide integers, complex numbers, volatile and atomic locals, and builtins.
// RUN: %judge %s %t | FileCheck %s
// CHECK-DAG: "function":"lanes","verdict":"ok","changed":true
// CHECK-DAG: "function":"mix","verdict":"ok","changed":true
// CHECK-DAG: "function":"count","verdict":"ok","changed":true
// CHECK-DAG: "function":"answer","verdict":"ok","changed":true
typedef unsigned Quad __attribute__((vector_size(16)));

unsigned lanes(unsigned seed) {
  Quad quad = {seed, 2, 3, 4}, turned = __builtin_shufflevector(quad, quad, 1, 2, 3, 0);
  quad = quad * turned + (Quad)(quad > turned);
  quad[seed & 3] = 9;
  return quad[0] + quad[1] + quad[2] + quad[3];
}

unsigned mix(unsigned long value) {
  unsigned __int128 wide = (unsigned __int128)value * 0x9e3779b97f4a7c15;
  unsigned sum, carry = __builtin_add_overflow((unsigned)(wide >> 64), 0xf0000000U, &sum);
  _Complex double root = __builtin_complex(1.0, 2.0);
  root += root;
  return __builtin_bswap32(sum) + carry + __builtin_popcountl(value) + (unsigned)__imag__ root;
}

int count(short step) {
  volatile int seen = 0;
  _Atomic int total = 1;
  for (int i = 0; i < 3; i++) {
    total += step;
    seen = seen + total;
  }
  return seen;
}

int answer(void) {
  unsigned sum = lanes(5) + mix(0x123456789abcdef);
  return (int)(sum >> 1) ^ count(4);
}
