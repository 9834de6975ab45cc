#include <stdlib.h>
#include <tree.h>

struct request { int size; };

static struct request *spare;

void requests_init(void) { spare = tree_new(sizeof(*spare)); }

static void spare_fini(void) { tree_free_children(spare); }
static void totals_fini(void) { report(spare->size); }

void requests_fini(void)
{
	spare_fini();
	totals_fini();
}
