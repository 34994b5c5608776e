// Nested loops over arrays, one of variable length.
// RUN: %judge %s %t | FileCheck %s
// CHECK-DAG: "function":"trace_of_square","verdict":"ok","changed":true
// CHECK-DAG: "function":"smooth","verdict":"ok","changed":true
// CHECK-DAG: "function":"answer","verdict":"ok","changed":true
double trace_of_square(double seed) {
  double matrix[4][4], trace = 0;
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      matrix[i][j] = seed * i + j;
  for (int i = 0; i < 4; i++)
    for (int k = 0; k < 4; k++)
      trace += matrix[i][k] * matrix[k][i];
  return trace;
}

int smooth(int count) {
  int total = 0;
  for (int length = 1; length <= (count & 15); length++) {
    int sums[length];
    for (int i = 0; i < length; i++)
      sums[i] = i ? sums[i - 1] + i : length;
    total += sums[length - 1];
  }
  return total;
}

int answer(void) {
  double trace = trace_of_square(2.5);
  return (int)trace + smooth(9);
}
