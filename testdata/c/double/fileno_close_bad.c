// The descriptor behind a stream is closed by hand, and fclose then closes it again.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int save(FILE *out, const char *text)
{
	int fd = fileno(out);

	fputs(text, out);
	fflush(out);
	fsync(fd);
	close(fd);
	return fclose(out); // want c-double-release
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
