#include <pthread.h>
#include <stdlib.h>

struct source {
	void (*finish)(void *source);
};

struct script {
	struct source source;
	pthread_mutex_t lock;
};

int configure(void);

static void script_finish(void *source)
{
	struct script *script = source;

	pthread_mutex_destroy(&script->lock);
}

static void source_free(struct source *source)
{
	source->finish(source);
	free(source);
}

struct script *script_new(void)
{
	struct script *script = malloc(sizeof *script);

	if (!script)
		return NULL;
	((struct source *)script)->finish = script_finish;
	pthread_mutex_init(&script->lock, NULL);
	if (configure() < 0) {
		source_free((struct source *)script);
		return NULL;
	}
	return script;
}
