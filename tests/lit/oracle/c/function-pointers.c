// Calls through a global table and through a local.
// RUN: %judge %s %t | FileCheck %s
// CHECK-DAG: "function":"twice","verdict":"ok","changed":true
// CHECK-DAG: "function":"negate","verdict":"ok","changed":true
// CHECK-DAG: "function":"apply","verdict":"ok","changed":true
// CHECK-DAG: "function":"answer","verdict":"ok","changed":true
typedef unsigned (*Step)(unsigned);

static unsigned twice(unsigned value) {
  return value * 2;
}

static unsigned negate(unsigned value) {
  return -value;
}

static const struct {
  const char *name;
  Step step;
} steps[] = {{"twice", twice}, {"negate", negate}};

unsigned apply(unsigned program, unsigned value) {
  for (int i = 0; i < 6; i++) {
    Step step = steps[program >> i & 1].step;
    value = step(value) + (step == twice) + steps[program >> i & 1].name[1];
  }
  return value;
}

int answer(void) {
  unsigned result = apply(0x29, 3);
  return (int)result;
}
