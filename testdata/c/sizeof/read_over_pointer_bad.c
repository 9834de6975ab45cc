#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct sample { long when, what; };
struct cursor { struct sample current; FILE *file; };

int advance(struct cursor *cursor)
{
	struct sample *sample = &cursor->current;
	return fread(&sample, 1, sizeof(sample), cursor->file) > 0; // want c-sizeof-mismatch "overwrites the pointer"
}

void *receive(int fd)
{
	struct sample *sent;
	return read(fd, &sent, sizeof(sent)) > 0 ? sent : NULL;
}
