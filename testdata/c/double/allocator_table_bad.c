#include <stddef.h>

struct session {
	void *(*alloc)(size_t size, void **state);
	void *(*realloc)(void *block, size_t size, void **state);
	void (*free)(void *block, void **state);
	void *state;
};

int derive(const char *key);

int unlock(struct session *session)
{
	char *key = session->alloc(32, &session->state);
	int result = derive(key);

	if (result < 0)
		session->free(key, &session->state);
	session->free(key, &session->state); // want c-double-release
	return result;
}
