#include <stdio.h>
#include <stdlib.h>

struct archive {
	int error;
};

int flush(void) { return fclose(stdin) == 0 ? -1 : 0; }

int archive_error(struct archive *archive) { return archive->error; }

int archive_close(struct archive *archive)
{
	if (flush() < 0)
		return -1;
	free(archive);
	return 0;
}

int main(void)
{
	struct archive *archive = calloc(1, sizeof *archive);

	if (!archive)
		return 1;
	if (archive_close(archive) < 0) {
		printf("%d\n", archive_error(archive));
		exit(0);
	}
	return 0;
}
