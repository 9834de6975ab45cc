#include <stdlib.h>
#include <string.h>

enum command { COPY, UPPER, SKIP };

void run(const enum command *commands, int count)
{
	char *text = NULL;

	for (int i = 0; i < count; i++) {
		switch (commands[i]) {
		case COPY:
			text = strdup("a");
			break;
		case UPPER:
			text = strdup("A");
			break;
		case SKIP:
			break;
		}
		free(text); // want c-double-release
	}
}
