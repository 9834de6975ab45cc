// The inner step is READING only while its own stream is open, never when the outer read has just ended.
#include <stdio.h>

enum step { IDLE, READING };
struct job { int header_read; enum step step; FILE *stream; int byte; };

static void read_finish(struct job *j)
{
	j->byte = fgetc(j->stream);
	fclose(j->stream);
}

/* Returns 1 when it has to be called again. */
static int load_body(struct job *j, const char *path)
{
	switch (j->step) {
	case IDLE:
		if (!(j->stream = fopen(path, "r")))
			return -1;
		j->step = READING;
		return 1;
	case READING:
		read_finish(j);
		j->step = IDLE;
	}
	return 0;
}

static int job_resume(struct job *j, const char *path)
{
	if (!j->header_read) {
		read_finish(j);
		j->header_read = 1;
	}
	return load_body(j, path); // held back by c-other-state
}

int run(void)
{
	struct job j = { 0, IDLE, fopen("/dev/null", "r"), 0 };

	while (j.stream && job_resume(&j, "/dev/null") == 1)
		continue;
	return 0;
}
