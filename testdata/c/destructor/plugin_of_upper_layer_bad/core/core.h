struct plugin { struct plugin *next; void (*destroy)(struct plugin *); };
extern int *watchers;
