package rules

var otherRules = []Rule{
	{
		Name: ELFIntegrity, Language: ELF, Severity: Error,
		Summary: "A built library or program has headers that tools cannot read.",
		Why: "The loader reads only the program headers, so a file whose section table was damaged by a packer, " +
			"a patching tool or a cut-off copy can still run. Debuggers, profilers and linkers refuse it, which is " +
			"found out when a crash has to be debugged. Only files named as targets are checked.",
		Advice: "Ship the file as the linker wrote it, or find the packaging step that damages it.",
		Bad: `echo 'int answer(void) { return 42; }' > answer.c
cc -shared -fPIC -o built.so answer.c
head -c 9000 built.so > libanswer.so # a copy that was cut short
`,
		Good: `echo 'int answer(void) { return 42; }' > answer.c
cc -shared -fPIC -o built.so answer.c
cp built.so libanswer.so
`,
	},
	{
		Name: UnusedIgnore, Language: AnySource, Severity: Warning,
		Summary: "A `teardown:ignore` comment silences nothing, or is malformed.",
		Why: "A comment that has outlived its finding would hide the next real bug on that line. " +
			"One that names no rule, or a misspelt one, does not do what its author meant.",
		Advice: "Remove the comment, or move it to the line that is reported.",
		Bad: `#include <stdlib.h>

void drop(char *name)
{
    free(name); /* teardown:ignore c-double-release the caller keeps a copy */
}
`,
		Good: `#include <stdlib.h>

void drop(char *name)
{
    free(name);
}
`,
	},
}
