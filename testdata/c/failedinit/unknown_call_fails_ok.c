#include <stdlib.h>

struct codec {
	char *input, *output;
};

int library_start(char *input);

static void codec_free(struct codec *codec)
{
	free(codec->input);
	free(codec->output);
	free(codec);
}

struct codec *codec_new(void)
{
	struct codec *codec = malloc(sizeof(*codec));

	if (!codec)
		return NULL;
	codec->input = malloc(16);
	codec->output = NULL;
	if (library_start(codec->input) < 0) {
		codec_free(codec);
		return NULL;
	}
	codec->output = malloc(16);
	return codec;
}
