// Clocks the system until its firmware has ended, or has taken so long that it must hang.
#include "Vsystem.h"
#include "verilated.h"

int main() {
  Vsystem system;
  for (long edge = 0; edge < 100000000 && !Verilated::gotFinish(); edge++) {
    system.clk = edge % 2;
    system.eval();
  }
  return !Verilated::gotFinish();
}
