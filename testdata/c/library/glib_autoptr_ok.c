#include <glib.h>

typedef struct { int id; } Job;
static void job_free(Job *job) { g_free(job); }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

int own_type(void)
{
	g_autoptr(Job) job = g_new0(Job, 1);

	g_clear_pointer(&job, job_free);
	return 0;
}

int library_type(void)
{
	g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);

	g_hash_table_ref(table);
	g_hash_table_unref(table);
	return 0;
}

int strings(const char *text)
{
	g_auto(GStrv) words = g_strsplit(text, " ", 0);

	g_strfreev(g_steal_pointer(&words));
	return 0;
}

int descriptor(const char *path)
{
	g_autofd int fd = open(path, 0);

	if (fd < 0)
		return -1;
	close(g_steal_fd(&fd));
	return 0;
}
