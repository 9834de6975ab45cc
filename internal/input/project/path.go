package project

import (
	"path/filepath"
	"strings"
)

const separator = string(filepath.Separator)

// Contains reports whether path is dir or lies below it. Both are clean and absolute.
func Contains(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || strings.HasPrefix(rest, separator) || strings.HasSuffix(dir, separator))
}

// Relative returns path with slashes: relative to dir if it lies there, else absolute.
func Relative(dir, path string) string {
	if path == dir {
		return "."
	}
	if Contains(dir, path) {
		path = strings.TrimPrefix(path[len(dir):], separator)
	}
	return filepath.ToSlash(path)
}

// Real resolves the symbolic links of a path, if it can.
func Real(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return path
}

// CommonRoot returns the deepest folder that holds all the projects.
func CommonRoot(projects []*Project) string {
	if len(projects) == 0 {
		return ""
	}
	root := projects[0].Root
	for _, project := range projects {
		for !Contains(root, project.Root) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	return root
}

// IsC reports whether a file's name is one that C sources and included files go by.
func IsC(path string) bool {
	switch filepath.Ext(path) {
	case ".c", ".h", ".inl", ".inc", ".def":
		return true
	}
	return false
}

// IsGo reports whether a file's name is that of Go source.
func IsGo(path string) bool { return filepath.Ext(path) == ".go" }

// IsSource reports whether a file's name is that of C or Go.
func IsSource(path string) bool { return IsC(path) || IsGo(path) }
