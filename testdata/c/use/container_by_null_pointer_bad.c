#include <stdlib.h>

#define outer_of(ptr, type, member) ((type *)((char *)(ptr) - (unsigned long)&((type *)0)->member))
struct link { struct link *prev, *next; };
struct key { char *name; struct link link; };

static void unlink_item(struct link *item)
{
	item->prev->next = item->next;
	item->next->prev = item->prev;
}

static void drain(struct link *list)
{
	while (list->next != list) {
		struct key *key = outer_of(list->next, struct key, link);
		free(key);
		unlink_item(&key->link); // want c-use-after-release
	}
}

int main(void)
{
	struct key *key = calloc(1, sizeof(*key));
	struct link list = {&key->link, &key->link};
	key->link.prev = key->link.next = &list;
	drain(&list);
	return 0;
}
