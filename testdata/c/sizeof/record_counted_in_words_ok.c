#include <stdlib.h>

struct frame {
	int kind, length, check;
};

struct frame *frame_new(int words)
{
	struct frame *frame = malloc(words * sizeof(int)); // held back by c-size-in-units

	return frame;
}
