#include <stdio.h>
#include <stdlib.h>

static int *table;

void table_init(void) { table = calloc(8, sizeof *table); }

void table_term(void)
{
	free(table);
	table = NULL;
}

int lookup(int key) { return table[key]; }

void note(int mode)
{
	if (mode & 1)
		printf("%d\n", lookup(1));
}

int main(void)
{
	table_init();
	table_term();
	note(3); // want c-destructor-order
	return 0;
}
