#include <stdlib.h>

void table_drop(char *table)
{
	free(table);
#ifdef __TURBOC__
	free(table);
#endif
}
