#include <stdio.h>

static void raise_script_error(const char *why)
{
	fprintf(stderr, "%s\n", why);
}

void save(const char *name, const char *text)
{
	FILE *out = fopen(name, "w");

	if (!out) {
		raise_script_error("cannot save");
		goto done;
	}
	fprintf(out, "%s\n", text);
done:
	(void)fclose(out); // want c-close-after-failed-init
}
