package rules

// The preview rules for C.
const (
	CLeak     = "c-leak"
	CHeldLock = "c-held-lock"
)

var cPreviewRules = []Rule{
	{
		Name: CLeak, Language: C, Severity: Warning, Preview: true, CWE: []int{401, 775},
		Summary: "A failing path neither releases a resource nor hands it on, or a destructor forgets a field.",
		Why: "Each new early return has to undo all that came before it, and the list is easy to get wrong. " +
			"The memory or descriptor is lost only when something else has already failed, so tests do not notice, " +
			"and a daemon that retries runs out of it in the end.",
		Advice: "Release the resource before the return, or jump to the label that does.",
		Bad: `#include <stdio.h>

int first_number(const char *path, int *number)
{
    FILE *file = fopen(path, "r");

    if (!file)
        return -1;
    if (fscanf(file, "%d", number) != 1)
        return -1; /* the file stays open */
    fclose(file);
    return 0;
}
`,
		Good: `#include <stdio.h>

int first_number(const char *path, int *number)
{
    FILE *file = fopen(path, "r");
    int found;

    if (!file)
        return -1;
    found = fscanf(file, "%d", number);
    fclose(file);
    return found == 1 ? 0 : -1;
}
`,
	},
	{
		Name: CHeldLock, Language: C, Severity: Warning, Preview: true, CWE: []int{667},
		Summary: "A return leaves a lock held, where the function's other returns release it.",
		Why: "The function reports its failure and all seems well, until the next thread that wants the lock waits for ever. " +
			"By then nothing shows which return left it held.",
		Advice: "Unlock before the return, or jump to the label that does.",
		Bad: `#include <pthread.h>

struct stock { pthread_mutex_t lock; int left; };

int stock_take(struct stock *stock)
{
    pthread_mutex_lock(&stock->lock);
    if (stock->left == 0)
        return -1; /* the lock stays held */
    stock->left--;
    pthread_mutex_unlock(&stock->lock);
    return 0;
}
`,
		Good: `#include <pthread.h>

struct stock { pthread_mutex_t lock; int left; };

int stock_take(struct stock *stock)
{
    int status = -1;

    pthread_mutex_lock(&stock->lock);
    if (stock->left > 0) {
        stock->left--;
        status = 0;
    }
    pthread_mutex_unlock(&stock->lock);
    return status;
}
`,
	},
}
