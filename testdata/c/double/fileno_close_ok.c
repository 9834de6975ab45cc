// The descriptor behind a stream is left for fclose to close.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int save(FILE *out, const char *text)
{
	int fd = fileno(out);

	fputs(text, out);
	fflush(out);
	fsync(fd);
	return fclose(out);
}

int run(void)
{
	FILE *out = tmpfile();

	if (!out)
		return 1;
	if (save(out, "state\n") != 0)
		abort();
	return 0;
}
