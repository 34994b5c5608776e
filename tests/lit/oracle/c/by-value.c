// Structs passed and returned in registers, by byval and by sret.
// RUN: %judge %s %t | FileCheck %s
// CHECK-DAG: "function":"flip","verdict":"ok","changed":true
// CHECK-DAG: "function":"answer","verdict":"ok","changed":true
struct point {
  float x, y;
  char mark;
};

struct row {
  long cells[5];
};

struct point flip(struct point point) {
  struct point flipped = {point.y, point.x, point.mark};
  return flipped;
}

struct row scale(struct row row, int factor) {
  for (int i = 0; i < 5; i++)
    row.cells[i] *= factor;
  return row;
}

int answer(void) {
  struct row row = {{1, 2, 3, 4, 5}}, scaled = scale(row, 7);
  struct point point = flip((struct point){1.5F, 40.0F, 2});
  int total = (int)point.x + point.mark;
  return total + (int)(row.cells[4] * 1000 + scaled.cells[4]);
}
