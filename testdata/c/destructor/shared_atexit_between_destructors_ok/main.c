void spool_write(char c);

int run(void)
{
    spool_write('\n');
    return 0;
}
