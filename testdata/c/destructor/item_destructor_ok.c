/* A library's table runs the destructor that it was made with. */
#include <shelf.h>

static shelf_t *jobs, *archive;

static void job_free(void *job) { shelf_append(archive, job); }

void jobs_init(void)
{
    archive = shelf_new(0);
    jobs = shelf_new(job_free);
}

static void archive_fini(void) { shelf_destroy(archive); }
static void queue_fini(void) { shelf_destroy(jobs); }

void jobs_fini(void)
{
    queue_fini();
    archive_fini();
}
