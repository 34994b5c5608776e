// A stack machine: switch with fall-through, goto, and a static local.
// RUN: %judge %s %t | FileCheck %s
// CHECK-DAG: "function":"evaluate","verdict":"ok","changed":true
// CHECK-DAG: "function":"answer","verdict":"ok","changed":true
unsigned evaluate(unsigned start) {
  static unsigned runs;
  unsigned stack[4] = {start}, depth = 1;
  for (const char *code = "3+d*7-2^."; *code; code++) {
    switch (*code) {
    case '-': stack[depth - 1] = -stack[depth - 1]; __attribute__((fallthrough));
    case '+': depth--, stack[depth - 1] += stack[depth]; break;
    case '*': depth--, stack[depth - 1] *= stack[depth]; break;
    case '^': depth--, stack[depth - 1] ^= stack[depth]; break;
    case 'd': stack[depth] = stack[depth - 1], depth++; break;
    case '.': goto done;
    default: stack[depth++] = *code - '0';
    }
  }
done:
  return stack[0] + runs++;
}

int answer(void) {
  unsigned first = evaluate(4);
  return (int)evaluate(first);
}
