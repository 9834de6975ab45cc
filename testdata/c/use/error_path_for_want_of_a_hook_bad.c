#include <stdlib.h>

struct engine { int state; };

int bind_engine(struct engine *engine, int (*bind)(struct engine *))
{
	int status;

	if (bind == NULL) {
		free(engine);
	}
	return engine->state; // want c-use-after-release
}
