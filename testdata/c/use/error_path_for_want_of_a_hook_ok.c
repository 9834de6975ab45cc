#include <stdlib.h>

struct engine { int state; };

int bind_engine(struct engine *engine, int (*bind)(struct engine *))
{
	int status;

	if (bind == NULL) {
		free(engine);
		return -1;
	}
	status = bind(engine);
	if (status != 0)
		engine->state = status;
	return engine->state;
}
