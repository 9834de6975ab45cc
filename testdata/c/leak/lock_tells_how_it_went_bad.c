struct slot { int found; };
int table_trylock(void *table);
void table_unlock(void *table);
int table_lock_key(void *table, struct slot *slot);
void table_unlock_key(void *table, struct slot *slot);
int is_busy(int status);
int is_closing(void);
void work(void);

void refresh(void *table)
{
	int status = table_trylock(table);

	if (is_closing())
		return; // want c-held-lock
	work();
	table_unlock(table);
}

int visit(void *table)
{
	struct slot slot;

	table_lock_key(table, &slot);
	if (is_closing())
		return -1; // want c-held-lock
	work();
	table_unlock_key(table, &slot);
	return 0;
}
