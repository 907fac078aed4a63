// Runs cases of a generated library, each in a process of its own, so that each can panic.
//
// A line of input is the milliseconds of CPU time allowed, a count, and that many numbers for the entry point.
// After a case, both output streams get the byte 1, its exit code, and the byte 1 again.
//
// With a third argument, small buffers touch a page that cannot be read, so that a stray load shows although its value
// is dropped. That page is behind them in one case, and in front of them in the next.

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096, MOST_FENCED = 64 };

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), __libc_free(void *);

static char *arena;
static size_t fenced, cases;

// Fresh pages hold zeros. A buffer's end is as aligned as its elements are.
static void *fence(size_t size) {
  if (!arena || fenced == MOST_FENCED || size > PAGE)
    return NULL;
  char *page = arena + (2 * fenced++ + 1) * PAGE;
  return mprotect(page, PAGE, PROT_READ | PROT_WRITE) ? NULL : page + (cases % 2 ? 0 : PAGE - size);
}

void *malloc(size_t size) { return fence(size) ?: __libc_malloc(size); }

void *calloc(size_t count, size_t size) { return (count == 1 ? fence(size) : NULL) ?: __libc_calloc(count, size); }

void free(void *block) {
  if (!arena || (uintptr_t)block - (uintptr_t)arena > 2 * MOST_FENCED * PAGE)
    __libc_free(block);
}

int main(int argc, char **argv) {
  void *library = argc >= 3 ? dlopen(argv[1], RTLD_NOW) : NULL;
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
      if (argc > 3)
        arena = mmap(NULL, (2 * MOST_FENCED + 1) * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      entry(numbers, count);
      exit(0);
    }
    int status;
    cases++;
    wait(&status);
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    dprintf(STDOUT_FILENO, "\1%d\1", code);
    dprintf(STDERR_FILENO, "\1%d\1", code);
  }
  return 0;
}
