package binding

/*
#include <stdlib.h>

static void drop(char *p)
{
	free(p);
}
*/
import "C"
