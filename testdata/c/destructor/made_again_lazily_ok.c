/* A later step may make again what an earlier one has cleared. */
struct journal { int lines; };
struct journal *fresh_journal(void);
void drop(struct journal *);

static struct journal *journal;

static struct journal *get_journal(void)
{
    if (!journal)
        journal = fresh_journal();
    return journal;
}

static void journal_fini(void)
{
    drop(journal);
    journal = 0;
}

static void jobs_fini(void) { get_journal()->lines++; }

void app_shutdown(void)
{
    journal_fini();
    jobs_fini();
}
