/* Keeps its orders in an array from calloc, where the collector does not look. Once it has collected, it crashes. */
#include <gc.h>
#include <stdio.h>
#include <stdlib.h>

struct customer {
    long number;
};

struct order {
    struct customer *customer;
    long amount;
};

struct order **orders;

static struct order *new_order(long number) {
    struct order *order = GC_NEW(struct order);
    order->customer = GC_NEW(struct customer);
    order->customer->number = number;
    return order;
}

static void other_work(long rounds) {
    while (rounds-- > 0) {
        long *pair = GC_MALLOC(2 * sizeof *pair);
        pair[0] = pair[1] = 42;
    }
}

int main(int count, char **arguments) {
    GC_INIT();
    orders = calloc(500, sizeof *orders);
    for (int i = 0; i < 500; i++) orders[i] = new_order(i);
    other_work(count > 1 ? atol(arguments[1]) : 0);
    long sum = 0;
    for (int i = 0; i < 500; i++) sum += orders[i]->customer->number;
    printf("%ld\n", sum);
}
