#include <stdlib.h>

struct message { char *body; };

static void scoped_free(void *variable) { free(*(void **)variable); }

struct message *message_new(void)
{
	__attribute__((cleanup(scoped_free))) struct message *message = calloc(1, sizeof(*message));
	struct message *moved;

	if (!message)
		return NULL;
	message->body = malloc(8);
	if (!message->body)
		return NULL;
	moved = NULL;
	return moved; // want c-leak
}
