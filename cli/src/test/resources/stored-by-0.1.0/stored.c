/* Holds 100 objects in a malloc'ed array and 10 in a mapping, and waits to be captured. */
#include <gc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void **chunk, **mapping;

static void fill(void **array, int count) {
    while (count-- > 0) array[count] = GC_MALLOC(24);
}

static void wipe_stack(void) {
    volatile char frames[4096] = {0};
}

int main(void) {
    GC_INIT();
    fill(chunk = calloc(100, sizeof *chunk), 100);
    fill(mapping = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 10);
    wipe_stack();
    pause();
}
