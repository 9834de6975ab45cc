#include <stdio.h>
#include <stdlib.h>

enum { FORWARD_ONLY = 2, CLOSES_AT_END = 4 };
struct input { FILE *file; int options; };
struct cursor { struct input *input; };

static void input_close(struct input *input)
{
	fclose(input->file);
}

static int input_next(struct input *input)
{
	if (fgetc(input->file) != EOF)
		return 0;
	if (input->options & CLOSES_AT_END)
		input_close(input);
	return -1;
}

int cursor_next(struct cursor *cursor)
{
	if (input_next(cursor->input) == 0)
		return 0;
	if (getchar() == 'r')
		return cursor_next(cursor);
	return -1;
}

void skip_all(struct cursor *cursor)
{
	cursor->input->options = FORWARD_ONLY;
	while (cursor_next(cursor) == 0)
		continue;
	input_close(cursor->input);
}
