package cpattern

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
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

// plainKey takes the digests of the project's files.
func (o *Options) plainKey(digests []uint64) cache.Key {
	digest := sha256.New()
	_, _ = io.WriteString(digest, "C report "+o.settings()+strings.Join(o.Files, "\x00")) // a hash takes all
	_ = binary.Write(digest, binary.LittleEndian, digests)
	return cache.Key(digest.Sum(nil))
}

func digestsOf(files []*ir.File) []uint64 {
	digests := make([]uint64, len(files))
	for i, file := range files {
		digests[i] = file.Digest
	}
	return digests
}

// recallPlain returns nil unless the run wants no more than an earlier one has kept.
func (o *Options) recallPlain(project *front.Project) *plainReport {
	if o.Detail != finding.NoDetail || o.Patterns != nil || o.OnCgo != nil && slices.ContainsFunc(project.Files, isGo) {
		return nil
	}
	return o.readPlain(o.plainKey(digestsOf(project.Files)))
}

// readPlain returns nil for one that is lost, or whose build files have changed.
func (o *Options) readPlain(key cache.Key) *plainReport {
	var plain plainReport
	data, found := o.reading().Store().Get(key)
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
func (o *Options) keepPlain(digests []uint64, plain *plainReport) (key cache.Key) {
	var data bytes.Buffer
	if store := o.reading().Store(); store != nil && (o.FS == nil || o.Detail == finding.NoDetail) && gob.NewEncoder(&data).Encode(plain) == nil {
		key = o.plainKey(digests)
		store.ReadWrite().Put(key, data.Bytes())
	}
	return key
}

// plainly returns the findings that have a place in focus.
func (o *Options) plainly(skips []finding.Skip, plain *plainReport) Report {
	focus := map[string]bool{}
	for _, file := range o.Focus {
		focus[o.absolute(file)] = true
	}
	return Report{Skips: slices.Concat(skips, plain.Lost), Findings: slices.DeleteFunc(plain.Findings, func(found finding.Finding) bool {
		return o.Focus != nil && !slices.ContainsFunc(found.Places(), func(step finding.Step) bool { return focus[step.Location.File] })
	})}
}
