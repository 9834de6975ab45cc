struct view *db_view_open(const char *query);
int db_view_close(struct view *view);
int db_close_handle(struct view *view);

void query(const char *text)
{
	struct view *view = db_view_open(text);

	db_view_close(view);
	db_close_handle(view);
}
