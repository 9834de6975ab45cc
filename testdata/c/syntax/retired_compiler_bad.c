#include <stdlib.h>

void table_drop(char *table)
{
	free(table);
#ifdef _MSC_VER
	free(table); // want c-double-release
#endif
}
