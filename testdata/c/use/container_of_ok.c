#include <stddef.h>
#include <stdlib.h>

#define container_of(ptr, type, member) ((type *)((char *)(ptr) - offsetof(type, member)))
struct link { struct link *next; };
struct timer { long due; struct link link; };

static void timer_free(struct link *link) { free(container_of(link, struct timer, link)); }

int main(void)
{
	struct timer *timer = calloc(1, sizeof(*timer));
	long due = timer->due;
	timer_free(&timer->link);
	return (int)due;
}
