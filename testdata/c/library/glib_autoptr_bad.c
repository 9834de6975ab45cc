#include <glib.h>

typedef struct { int id; } Job;
static void job_free(Job *job) { g_free(job); }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

int own_type(void)
{
	g_autoptr(Job) job = g_new0(Job, 1);

	job_free(job);
	return 0; // want c-double-release
}

int library_type(void)
{
	g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);

	g_hash_table_unref(table);
	return 0; // want c-double-release
}

int strings(const char *text)
{
	g_auto(GStrv) words = g_strsplit(text, " ", 0);

	g_strfreev(words);
	return 0; // want c-double-release
}

int descriptor(const char *path)
{
	g_autofd int fd = open(path, 0);

	if (fd < 0)
		return -1;
	close(fd);
	return 0; // want c-double-release
}
