#include <stdlib.h>

#define FAILED(status) (((status) & 0x1000) != 0)

struct coder {
	int refs;
};

static int parse(const char *text)
{
	if (!text[0])
		return 0x1102;
	if (text[0] == '?')
		return 0x1103;
	return 0;
}

int coder_new(struct coder **out, const char *text)
{
	int status = 0x1101;

	*out = malloc(sizeof **out);
	if (!*out)
		return status;
	status = parse(text);
	if (FAILED(status)) {
		free(*out);
		*out = NULL;
	}
	return status;
}

void coder_unref(struct coder *coder)
{
	if (--coder->refs == 0)
		free(coder);
}

int encode(const char *text)
{
	struct coder *coder = NULL;
	int status = coder_new(&coder, text);

	if (FAILED(status))
		goto done;
	goto done;
done:
	coder_unref(coder); // want c-close-after-failed-init
	return status;
}
