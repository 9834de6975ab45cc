struct scanner;
struct scanner *scanner_new(void);
int scanner_feed(struct scanner *, const char *);
int registry_adopt(struct scanner *);
void scanner_free(struct scanner *);

int is_valid(const char *text)
{
    struct scanner *scanner = scanner_new();

    if (!scanner)
        return -1;
    if (scanner_feed(scanner, text) < 0) {
        return -1; // want c-leak "`scanner` is leaked"
    }
    scanner_free(scanner);
    return 0;
}

int install(int strict)
{
    struct scanner *scanner = scanner_new();

    if (!scanner)
        return -1;
    if (registry_adopt(scanner) < 0) {
        scanner_free(scanner);
        return -1;
    }
    return strict ? -1 : 0;
}
