#include <apr_buckets.h>

int relay(apr_pool_t *pool, apr_bucket_alloc_t *buckets, int broken)
{
	apr_bucket_brigade *queue = apr_brigade_create(pool, buckets);

	if (broken)
		return -1;
	apr_brigade_destroy(queue);
	return 0;
}
