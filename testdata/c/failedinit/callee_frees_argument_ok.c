#include <stdlib.h>
#include <string.h>

enum status { DONE, NO_ROOM };
#define TRY(call) do { if ((call) != DONE) goto failed; } while (0)

static enum status adopt(char *name)
{
	if (!getenv("HAS_ROOM")) {
		return NO_ROOM;
	}
	return DONE;
}

int main(void)
{
	char *name = strdup("x");
	TRY(adopt(name));
	return 0;
failed:
	free(name);
	return 0;
}
