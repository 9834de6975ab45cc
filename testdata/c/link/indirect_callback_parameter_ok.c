/* A full queue hands the item to the discard callback, and the caller leaves it alone. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct queue { void *slots[2]; int used; };

static int queue_offer(struct queue *q, void *item, void (*discard)(void *))
{
    if (q->used == 2) {
        discard(item);
        return -1;
    }
    q->slots[q->used++] = item;
    return 0;
}

int post(struct queue *q, const char *text)
{
    char *copy = strdup(text);

    if (!copy)
        return -1;
    if (queue_offer(q, copy, free) < 0) {
        fputs("queue is full\n", stderr);
        return -1;
    }
    return 0;
}

int run(void)
{
    struct queue q = { { NULL }, 0 };

    for (int i = 0; i < 3; i++)
        post(&q, "tick");
    return 0;
}
