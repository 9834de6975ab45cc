package binding

/*
#include <stdlib.h>

static void drop(char *p)
{
	free(p);
	free(p); // want c-double-release
}
*/
import "C"
