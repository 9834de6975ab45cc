package cpattern

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/front"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// plainReport is all that a comparison needs of one state of the project. What one commit's hook has
// seen is the base of the next, so each run keeps its own.
type plainReport struct {
	Findings []finding.Finding
	// Lost are the functions that the walker gave up, each located by its file alone.
	Lost []finding.Skip
	// BuildFiles are the digests of what was read besides C.
	BuildFiles map[string]ir.Name
}

func (o *Options) plainKey(project *front.Project) cache.Key {
	digest := sha256.New()
	_, _ = fmt.Fprintf(digest, "C report %s %s %#v %q %q %v %v\x00", cache.BinaryID(), o.reading().Scope(), o.Models, o.LinkUnits, o.Preview, o.Doubts, o.limits)
	_, _ = io.WriteString(digest, strings.Join(o.Files, "\x00")) // a hash takes all
	var digests []byte
	for _, file := range project.Files {
		digests = binary.LittleEndian.AppendUint64(digests, file.Digest)
	}
	_, _ = digest.Write(digests)
	return cache.Key(digest.Sum(nil))
}

// recallPlain returns nil unless the run wants no more than an earlier one has kept.
func (o *Options) recallPlain(project *front.Project) *plainReport {
	isGo := func(file *ir.File) bool { return strings.HasSuffix(file.Path.String(), ".go") }
	if o.Detail != finding.NoDetail || o.Patterns != nil || o.OnCgo != nil && slices.ContainsFunc(project.Files, isGo) {
		return nil
	}
	var plain plainReport
	data, found := o.reading().Store().Get(o.plainKey(project))
	if !found || gob.NewDecoder(bytes.NewReader(data)).Decode(&plain) != nil {
		return nil
	}
	read := o.linkUnits().Read
	for path, digest := range plain.BuildFiles {
		if ir.Hash(string(read(path))) != digest {
			return nil
		}
	}
	return &plain
}

// keepPlain passes over the text in an editor, which is no one's base.
func (o *Options) keepPlain(project *front.Project, plain *plainReport) {
	var data bytes.Buffer
	if store := o.reading().Store(); store != nil && (o.FS == nil || o.Detail == finding.NoDetail) && gob.NewEncoder(&data).Encode(plain) == nil {
		store.ReadWrite().Put(o.plainKey(project), data.Bytes())
	}
}

// plainly returns the findings that have a place in focus.
func (o *Options) plainly(project *front.Project, plain *plainReport) Report {
	focus := map[string]bool{}
	for _, file := range o.Focus {
		focus[o.absolute(file)] = true
	}
	return Report{Skips: slices.Concat(project.Skips, plain.Lost), Findings: slices.DeleteFunc(plain.Findings, func(found finding.Finding) bool {
		return o.Focus != nil && !slices.ContainsFunc(found.Places(), func(step finding.Step) bool { return focus[step.Location.File] })
	})}
}
