#include <made.h>
#include <stdio.h>

int main(void) {
  printf("%s %lx\n", made_kernels[0]->name, (unsigned long)made_kernels[0]->words[0]);
  return 0;
}
