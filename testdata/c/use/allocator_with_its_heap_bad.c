#include <stddef.h>

struct heap_api {
	void *heap;
	void *(*xmalloc)(void *heap, size_t size, const char *file, int line);
	void (*xfree)(void *heap, void *block, const char *file, int line);
};

extern struct heap_api shared;
#define shared_free(p) shared.xfree(shared.heap, (p), __FILE__, __LINE__)

struct route {
	struct route *following;
};

struct route *route_pop(struct route *route)
{
	shared_free(route);
	return route->following; // want c-use-after-release
}
