int post(int fd, const char *text);
void complain(void);

#ifdef _WIN32
void report(int fd)
{
	if (post(fd, "first") < 0)
		complain();
	post(fd, "second");
}
#endif
