#include <stdlib.h>
#include <string.h>

#define FINE 0x2001

struct entry {
	char *label;
};

int transfer(void);

static int fetch(struct entry *entry)
{
	int status = transfer();

	if (status != FINE)
		return status;
	memset(entry, 0, sizeof *entry);
	return FINE;
}

int show(void)
{
	struct entry entry;
	int status = fetch(&entry);

	if (status == FINE)
		goto out;
	return -1;
out:
	free(entry.label);
	return 0;
}
