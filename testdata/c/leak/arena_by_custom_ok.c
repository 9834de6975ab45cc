// What many functions drop, and none releases, comes from an arena.
#include <stdlib.h>
#include <string.h>

void *arena_alloc(size_t size);

char *scratch_strdup(const char *text)
{
	char *copy = arena_alloc(strlen(text) + 1);

	if (copy)
		strcpy(copy, text);
	return copy;
}

int initial(const char *name)
{
	char *copy = scratch_strdup(name);

	if (!copy)
		return -1;
	if (!copy[0])
		return -2;
	return 0;
}

int first_of_user(const char *name)
{
	char *copy = scratch_strdup(name);

	if (!copy)
		return -1;
	return copy[0] ? 0 : -2;
}

int first_of_group(const char *name)
{
	char *copy = scratch_strdup(name);

	if (!copy)
		return -1;
	return copy[0] ? 0 : -2;
}

int first_of_host(const char *name)
{
	char *copy = scratch_strdup(name);

	if (!copy)
		return -1;
	return copy[0] ? 0 : -2;
}

int first_of_path(const char *name)
{
	char *copy = scratch_strdup(name);

	if (!copy)
		return -1;
	return copy[0] ? 0 : -2;
}

static char *user_label(void) { return scratch_strdup("user"); }

int first_of_label(void)
{
	char *label = user_label();

	if (!label)
		return -1;
	return label[0] ? 0 : -2;
}
