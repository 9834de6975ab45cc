int fetch_table(char **table)
{
	return 0;
}

#include "../lib/memory.c"
