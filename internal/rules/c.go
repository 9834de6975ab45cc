package rules

var cRules = []Rule{
	{
		Name: CSizeofMismatch, Language: C, Severity: Error, CWE: []int{467, 131},
		Summary: "A size or a target is at the wrong level of indirection, or of the wrong type.",
		Why: "`memset`, `memcpy`, allocators and I/O calls take an untyped pointer and a size, so the compiler " +
			"cannot tell when the two disagree. One `*` too few clears or allocates only a pointer's worth of " +
			"an object, or wipes the pointer itself; the size of another type overruns the buffer or leaves part of it unset.",
		Advice: "Pass the object's address together with `sizeof` of that same object.",
		Bad: `#include <stdlib.h>
#include <string.h>

struct entry { int id; char name[60]; };

int entry_new(struct entry **out)
{
    *out = malloc(sizeof(**out));
    if (!*out)
        return -1;
    memset(out, 0, sizeof(*out)); /* wipes the pointer, not the entry */
    (*out)->id = 1;
    return 0;
}
`,
		Good: `#include <stdlib.h>
#include <string.h>

struct entry { int id; char name[60]; };

int entry_new(struct entry **out)
{
    *out = malloc(sizeof(**out));
    if (!*out)
        return -1;
    memset(*out, 0, sizeof(**out));
    (*out)->id = 1;
    return 0;
}
`,
	},
	{
		Name: CCloseAfterFailedInit, Language: C, Severity: Error, CWE: []int{415, 824},
		Summary: "Cleanup after a failure releases what was already released, or was never acquired.",
		Why: "A constructor that fails halfway undoes its own work, and its caller often runs the full destructor as well. " +
			"A field that was released but left set is then released again, and one that was never filled is released " +
			"as garbage. Tests seldom reach these paths, so the crash first comes on a machine that is already in trouble.",
		Advice: "Clear what the failing function releases, or leave all of the cleanup to one side.",
		Bad: `#include <stdio.h>
#include <stdlib.h>

struct log { char *buffer; FILE *file; };

static int log_init(struct log *log, const char *path)
{
    log->buffer = malloc(4096);
    log->file = fopen(path, "a");
    if (!log->file) {
        free(log->buffer); /* the field stays set */
        return -1;
    }
    return 0;
}

static void log_destroy(struct log *log)
{
    if (log->file)
        fclose(log->file);
    free(log->buffer);
}

int log_open(struct log *log, const char *path)
{
    int err = log_init(log, path);
    if (err)
        log_destroy(log);
    return err;
}
`,
		Good: `#include <stdio.h>
#include <stdlib.h>

struct log { char *buffer; FILE *file; };

static int log_init(struct log *log, const char *path)
{
    log->buffer = malloc(4096);
    log->file = fopen(path, "a");
    if (!log->file) {
        free(log->buffer);
        log->buffer = NULL;
        return -1;
    }
    return 0;
}

static void log_destroy(struct log *log)
{
    if (log->file)
        fclose(log->file);
    free(log->buffer);
}

int log_open(struct log *log, const char *path)
{
    int err = log_init(log, path);
    if (err)
        log_destroy(log);
    return err;
}
`,
	},
	{
		Name: CDestructorOrder, Language: C, Severity: Error, CWE: []int{696, 416},
		Summary: "A step of shutdown uses or frees a global that an earlier step may already have freed.",
		Why: "Destructors of equal priority in different files run in an order that the link decides, and `atexit` handlers " +
			"run in the reverse of their registration. When one frees a global that another still needs, the program " +
			"crashes after `main` has returned, perhaps only in some builds. A hand-written shutdown sequence goes wrong " +
			"in the same way, mostly several calls down. `teardown explain --shutdown` shows the order.",
		Advice: "Swap the steps, do both in one destructor, order them with priorities, or clear the global and test it before use.",
		Bad: `#include <stdio.h>
#include <stdlib.h>

static int *counts;

static void print_counts(void) { printf("%d\n", counts[0]); }
static void free_counts(void) { free(counts); }

int main(void)
{
    counts = calloc(8, sizeof(*counts));
    if (!counts)
        return 1;
    atexit(print_counts);
    atexit(free_counts); /* registered last, so it runs first */
    return 0;
}
`,
		Good: `#include <stdio.h>
#include <stdlib.h>

static int *counts;

static void print_counts(void) { printf("%d\n", counts[0]); }
static void free_counts(void) { free(counts); }

int main(void)
{
    counts = calloc(8, sizeof(*counts));
    if (!counts)
        return 1;
    atexit(free_counts);
    atexit(print_counts);
    return 0;
}
`,
	},
	{
		Name: CDoubleRelease, Language: C, Severity: Error, CWE: []int{415, 1341},
		Summary: "The same object is released twice.",
		Why: "Freeing memory twice corrupts the allocator. Closing a descriptor twice closes whatever file another " +
			"thread has opened under that number in between. The two releases are often in different functions, " +
			"each of which takes itself for the owner.",
		Advice: "Release it in one place, or clear the reference after the first release.",
		Bad: `#include <stdio.h>
#include <stdlib.h>

static void print_and_free(char *line)
{
    puts(line);
    free(line);
}

void greet(void)
{
    char *line = calloc(1, 80);
    if (!line)
        return;
    print_and_free(line);
    free(line); /* the callee has freed it */
}
`,
		Good: `#include <stdio.h>
#include <stdlib.h>

static void print_and_free(char *line)
{
    puts(line);
    free(line);
}

void greet(void)
{
    char *line = calloc(1, 80);
    if (!line)
        return;
    print_and_free(line);
}
`,
	},
	{
		Name: CUseAfterRelease, Language: C, Severity: Error, CWE: []int{416, 672},
		Summary: "An object is used after its release.",
		Why: "Released memory, descriptors, streams and handles can be given to someone else at once. A later read " +
			"usually still sees the old contents, so the bug passes tests and fails under load. " +
			"Returning a released pointer counts as a use.",
		Advice: "Move the release after the last use, or copy out what is needed first.",
		Bad: `#include <stdlib.h>

struct node { struct node *next; };

void free_all(struct node *node)
{
    for (; node; node = node->next) /* reads the freed node */
        free(node);
}
`,
		Good: `#include <stdlib.h>

struct node { struct node *next; };

void free_all(struct node *node)
{
    while (node) {
        struct node *next = node->next;
        free(node);
        node = next;
    }
}
`,
	},
	{
		Name: CReleaseOrder, Language: C, Severity: Error, CWE: []int{696, 672},
		Summary: "A parent is released while something made from it is still used or released later.",
		Why: "A protection domain needs its device context, a symbol its library, a directory entry its stream. " +
			"Releasing the parent first either fails and leaks it, or leaves the child pointing at freed state. The same goes for a part that was lent to another, and for what a thread uses until it is joined.",
		Advice: "Release in the reverse of the order of acquisition.",
		Bad: `#include <infiniband/verbs.h>

void probe(struct ibv_device *device)
{
    struct ibv_context *context = ibv_open_device(device);
    if (!context)
        return;
    struct ibv_pd *domain = ibv_alloc_pd(context);
    ibv_close_device(context); /* the domain still needs it */
    if (domain)
        ibv_dealloc_pd(domain);
}
`,
		Good: `#include <infiniband/verbs.h>

void probe(struct ibv_device *device)
{
    struct ibv_context *context = ibv_open_device(device);
    if (!context)
        return;
    struct ibv_pd *domain = ibv_alloc_pd(context);
    if (domain)
        ibv_dealloc_pd(domain);
    ibv_close_device(context);
}
`,
	},
}
