#include <stdlib.h>

struct module {
	void *data;
};
