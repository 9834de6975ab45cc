#include <stdlib.h>

struct cipher { const struct algorithm *algorithm; void *schedule; };
struct algorithm { int (*setup)(struct cipher *); };

int expand_key(void *schedule);

void block_dispose(struct cipher *cipher)
{
	if (cipher->schedule != NULL)
		free(cipher->schedule);
}

static int block_setup(struct cipher *cipher)
{
	cipher->schedule = malloc(64);
	if (!cipher->schedule)
		return -1;
	if (expand_key(cipher->schedule) != 0) {
		free(cipher->schedule);
		return -1;
	}
	return 0;
}

static int stream_setup(struct cipher *cipher)
{
	cipher->schedule = NULL;
	return expand_key(NULL);
}

struct algorithm block = { block_setup }, stream = { stream_setup };

struct cipher *cipher_new(struct algorithm *algorithm)
{
	struct cipher *cipher = malloc(sizeof *cipher);

	if (!cipher)
		return NULL;
	if (algorithm->setup(cipher) != 0) {
		free(cipher);
		return NULL;
	}
	return cipher;
}
