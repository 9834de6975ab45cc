#include <stdlib.h>

struct frame {
	int kind, length, check;
};

struct frame *frame_new(int words)
{
	struct frame *frame = malloc(sizeof(int)); // want c-sizeof-mismatch

	return frame;
}
