#include <apr_buckets.h>

int relay(apr_pool_t *pool, apr_bucket_alloc_t *buckets, int broken)
{
	apr_bucket_brigade *queue = kit_queue_create(buckets);

	if (broken)
		return -1; // want c-leak
	kit_queue_destroy(queue);
	return 0;
}
