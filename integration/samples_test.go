//go:build integration && linux

package integration

// Each bug needs two files, so a tool that sees only one of them misses it.

var cLibrary = files{"native/buffer.c": `#include <stdlib.h>

void buffer_drop(char *buffer)
{
	free(buffer);
}
`}

var cBug = files{"native/job.c": `#include <stdlib.h>

void buffer_drop(char *buffer);

void job_run(void)
{
	char *buffer = malloc(16);

	buffer_drop(buffer);
	free(buffer);
}
`}

var cFix = files{"native/job.c": `#include <stdlib.h>

void buffer_drop(char *buffer);

void job_run(void)
{
	char *buffer = malloc(16);

	buffer_drop(buffer);
}
`}

var goLibrary = files{
	"go.mod": "module example.com/app\n\ngo 1.26\n",
	"store/store.go": `package store

import "os"

// Finish syncs and closes the file.
func Finish(file *os.File) error {
	_ = file.Sync()
	return file.Close()
}
`}

var goBug = files{"save.go": `package app

import (
	"os"

	"example.com/app/store"
)

func Save(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := store.Finish(file); err != nil {
		return err
	}
	_, err = file.WriteString("done")
	return err
}
`}

var goFix = files{"save.go": `package app

import (
	"errors"
	"os"

	"example.com/app/store"
)

func Save(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = file.WriteString("done")
	return errors.Join(err, store.Finish(file))
}
`}

// What a report on the two bugs has in it, in any format.
var (
	cFinding  = []string{"c-double-release", "native/job.c"}
	goFinding = []string{"useafterclose", "save.go"}
)

var cTable = files{"native/table.c": `#include <stdlib.h>

int *table;
int last_count;

void table_open(void)
{
	table = calloc(4, sizeof(*table));
}

__attribute__((destructor)) static void table_report(void)
{
	last_count = table[0];
}
`}

// With cTable, this is a bug whose faulty operation is in the other file.
var cFreeingDestructor = files{"native/cleanup.c": `#include <stdlib.h>

extern int *table;

__attribute__((destructor)) static void table_drop(void)
{
	free(table);
}
`}
