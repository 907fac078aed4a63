// Runs cases of a generated library, each in a process of its own, so that each can panic.
//
// A line of input is the milliseconds of CPU time allowed, a count, and that many numbers for the entry point.
// After a case, both output streams get the byte 1, its exit code, and the byte 1 again.

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  void *library = argc == 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
  void (*entry)(const uint64_t *, size_t) = library ? dlsym(library, argv[2]) : NULL;
  if (!entry) {
    fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  long milliseconds;
  size_t count;
  uint64_t numbers[32];
  while (scanf("%ld %zu", &milliseconds, &count) == 2 && count <= 32) {
    for (size_t at = 0; at < count; at++)
      if (scanf("%" SCNu64, &numbers[at]) != 1)
        return 1;
    if (fork() == 0) {
      // Otherwise `exit` would move the shared position in the input.
      close(STDIN_FILENO);
      struct itimerval limit = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
      setitimer(ITIMER_PROF, &limit, NULL);
      entry(numbers, count);
      exit(0);
    }
    int status;
    wait(&status);
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    dprintf(STDOUT_FILENO, "\1%d\1", code);
    dprintf(STDERR_FILENO, "\1%d\1", code);
  }
  return 0;
}
