#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool lookup(const char *key, char **value)
{
	const char *found = getenv(key);
	if (!found)
		return false;
	*value = strdup(found);
	return true;
}

int main(void)
{
	char *value = NULL;

	if (!lookup("NO_SUCH_KEY", &value))
		goto out;
	puts(value);
out:
	free(value);
	return 0;
}
