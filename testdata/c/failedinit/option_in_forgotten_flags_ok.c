#include <stdio.h>

enum { CLOSES_AT_END = 4 };
struct input { FILE *file; int options; };

void input_configure(struct input *input);

static int input_next(struct input *input)
{
	if (fgetc(input->file) != EOF)
		return 0;
	if (input->options & CLOSES_AT_END)
		fclose(input->file);
	return -1;
}

void skip_all(struct input *input)
{
	input_configure(input);
	while (input_next(input) == 0)
		continue;
	fclose(input->file);
}
