#include <stdio.h>

#include "filter.h"

int main(int argc, char **argv) {
  (void)argv;
  int32_t input[] = {0, 1, 2, 3, 4, 5}, output[4];
  // With any argument the input is too short, and the failed check stops the process.
  size_t length = argc > 1 ? 5 : 6;
  moving_sum(input, length, 3, output, 4);
  printf("%d %d %d %d\npeak %d\n", output[0], output[1], output[2], output[3], peak(output, 4));
}
