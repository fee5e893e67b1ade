#include <assert.h>
#include <gc.h>
#include <stdlib.h>

struct node {
    long value;
};

int main(void) {
    GC_INIT();
    /* With malloc here, the test still passes, and gclens fails it. */
    struct node **table = GC_MALLOC(1000 * sizeof *table);
    for (long i = 0; i < 1000; i++) {
        table[i] = GC_NEW(struct node);
        table[i]->value = i;
    }
    assert(table[999]->value == 999);
    return 0;
}
