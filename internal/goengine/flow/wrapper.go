package flow

import (
	"slices"

	"github.com/teardownlint/teardown/internal/goengine/catalog"
	"github.com/teardownlint/teardown/internal/goengine/event"
	"github.com/teardownlint/teardown/internal/goengine/record"
	"github.com/teardownlint/teardown/internal/goengine/shape"
	"github.com/teardownlint/teardown/internal/goengine/state"
	"github.com/teardownlint/teardown/internal/goengine/summary"
	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/names"
)

// rebuffers marks the flush of a bufio.NewWriter, which is the writer that it was given if that is a bufio.Writer.
const rebuffers = "NewWriter"

// Wrap notes that a value reads or writes through another, and how long it holds data back.
func (w *Walker) Wrap(wrapper, inner *state.Term, buffers model.Buffering) {
	if inner.Unbox() == wrapper {
		return
	}
	life := w.State.ChangeLife(wrapper)
	life.Wraps, life.Buffers, life.Dirty, life.LinkedAt = inner, buffers, false, w.Effects.Site()
	inner.Unbox().LastUse = shape.Forever
	if buffers != "" {
		w.Now.Writers = state.Appended(w.Now.Writers, wrapper)
	}
}

// Adopt notes that closing holder closes handle.
func (w *Walker) Adopt(holder, handle *state.Term) {
	holder, handle = holder.Unbox(), handle.Unbox()
	life := w.State.ChangeLife(holder)
	life.Adopts, life.LinkedAt = handle, w.Effects.Site()
	if holder.Path != "" && handle.Path != "" {
		record.Add(w.Effects, &w.Effects.Links, summary.Link{Holder: holder.Path, Held: handle.Path, Adopts: true})
	}
	w.Catalog.NoteRelation(holder, handle, catalog.Relation{Adopts: true, Site: w.Effects.Site()})
}

// Flush makes a writer pass on what it holds. With trailer set, it writes even if it holds nothing.
func (w *Walker) Flush(writer *state.Term, how state.Using, trailer bool) {
	if ends := how.Method != "Flush"; writer.Life.Unended == ends && (ends || writer.Life.Dirty && needsTrailer(writer)) {
		w.State.ChangeLife(writer).Unended = !ends
	}
	if writer.Life.Wraps == nil {
		return
	}
	if sharesBuffer(writer) {
		defer w.FlushIfBuffered(writer.Life.Wraps)
	}
	if !writer.Life.Dirty && !trailer {
		return
	}
	w.State.ChangeLife(writer).Dirty = false
	raise(w.view, w.bus.Flush, event.Flush{Writer: writer, How: how})
	if state.ClosedBelow(writer) != nil {
		return
	}
	how.Flushes = false
	w.useThrough(writer, how)
}

// sharesBuffer reports whether a writer's buffer is the open writer below it, should that be a bufio.Writer.
func sharesBuffer(writer *state.Term) bool {
	return slices.Contains(names.GoRebuffering, shape.TypeKey(writer.Type)) && state.ClosedBelow(writer) == nil
}

// FlushIfBuffered flushes a bufio.Writer, and leaves any other writer as it is.
func (w *Walker) FlushIfBuffered(writer *state.Term) {
	how := state.Using{Method: rebuffers, Flushes: true}
	if writer = writer.Unbox(); shape.TypeKey(writer.Type) == "bufio.Writer" {
		w.Use(writer, how)
	} else if writer.Path != "" && shape.IsInterface(writer.Type) {
		w.Effects.Use(writer, how)
	}
}

// needsTrailer reports whether readers reject a writer's output unless it was closed.
func needsTrailer(writer *state.Term) bool {
	key := shape.TypeKey(writer.Type)
	return key == "compress/gzip.Writer" || key == "archive/zip.Writer"
}

// ReadBuffer takes the contents of a buffer, or with measures set only their length, for a reader that keeps the buffer.
func (w *Walker) ReadBuffer(buffer *state.Term, measures bool) {
	buffer = buffer.Unbox()
	for _, writer := range w.Now.Writers {
		if !writer.HoldsBack() || writer.Life.Wraps.Unbox() != buffer {
			continue
		}
		if raise(w.view, w.bus.Read, event.Read{Buffer: buffer, Writer: writer, Measures: measures}).stands && writer.Life.Dirty {
			w.State.Disown(writer)
		}
	}
}

// MarkDescriptor notes that a number is the descriptor of a file.
func (w *Walker) MarkDescriptor(descriptor, file *state.Term) {
	life := w.State.ChangeLife(descriptor)
	life.RawOf, life.LinkedAt = file, w.Effects.Site()
	if file.Type == nil && file.Kind != state.Constant {
		file.Type = w.Shape.TypeNamed("os.File")
	}
	w.Now.Files = state.Appended(w.Now.Files, state.Sharing{File: file, Descriptor: descriptor, Pos: w.Now.Pos})
}

// NewFile makes file a second owner of a descriptor, unless the first gives it up.
func (w *Walker) NewFile(file, descriptor *state.Term) {
	w.Use(descriptor, state.Using{})
	raise(w.view, w.bus.NewFile, event.NewFile{File: file, Descriptor: descriptor})
	if state.OwningFile(descriptor) != nil {
		return
	}
	w.takeDescriptor(descriptor, w.Effects.Site())
	life := w.State.ChangeLife(descriptor)
	life.File, life.Taken = file, false
	life = w.State.ChangeLife(file)
	life.Adopts, life.LinkedAt = descriptor, w.Effects.Site()
	w.Now.Files = state.Appended(w.Now.Files, state.Sharing{File: file, Descriptor: descriptor, Pos: w.Now.Pos, NewFile: true})
}

// takeDescriptor notes that a callee has made a file from a descriptor.
func (w *Walker) takeDescriptor(descriptor *state.Term, site summary.Site) {
	life := w.State.ChangeLife(descriptor)
	life.File, life.LinkedAt, life.Taken = w.State.NonNil(state.Opaque, nil), site, true
	if descriptor.IsEntry() && summary.LoadCount(descriptor.Path) <= 1 {
		if here := w.State.Controls(false); !here.Hidden && len(here.Guards) == 0 {
			record.Add(w.Effects, &w.Effects.Takes, summary.Borrow{Owner: descriptor.Path, Site: site})
		}
	}
}
