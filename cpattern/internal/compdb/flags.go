package compdb

import (
	"path"
	"slices"
	"strings"

	"github.com/teardownlint/teardown/cpattern/internal/expand"
)

// option is what a flag does.
type option uint8

const (
	passedOver option = iota // it has a value, which must not be taken for a flag
	define
	undefine
	quoteDir
	plainDir
	systemDir
	lateDir
	macrosFile
	forcedFile
	prefix
	prefixedDir
	prefixedLateDir
	unsupported
	options
)

type spelling struct {
	flag   string
	option option
}

// A flag comes before those that are the start of it.
var (
	gccFlags = []spelling{
		{"-D", define}, {"-U", undefine}, {"-I", plainDir}, {"-iquote", quoteDir}, {"-isystem-after", lateDir}, {"-isystem", systemDir},
		{"-idirafter", lateDir}, {"-imacros", macrosFile}, {"-include-pch", passedOver}, {"-include", forcedFile},
		{"-iprefix", prefix}, {"-iwithprefixbefore", prefixedDir}, {"-iwithprefix", prefixedLateDir},
		{"--define-macro", define}, {"--undefine-macro", undefine}, {"--include-directory-after", lateDir},
		{"--include-directory", plainDir}, {"--imacros", macrosFile}, {"--include", forcedFile},
		{"-ivfsoverlay", unsupported}, {"--config", unsupported},
		{"-o", passedOver}, {"-MF", passedOver}, {"-MT", passedOver}, {"-MQ", passedOver},
		{"-Xlinker", passedOver}, {"-Xassembler", passedOver}, {"-mllvm", passedOver},
	}
	// Those of cl may also start with a slash.
	clFlags = []spelling{
		{"-D", define}, {"-U", undefine}, {"-I", plainDir}, {"-external:I", systemDir}, {"-imsvc", systemDir}, {"-FI", forcedFile},
	}
)

func isCL(word string) bool {
	name := strings.TrimSuffix(strings.ToLower(path.Base(slashed(word))), ".exe")
	return name == "cl" || name == "clang-cl" || name == "--driver-mode=cl"
}

// command reads an entry's flags.
func (r *reader) command(e entry) expand.Config {
	words := e.Arguments
	if len(words) == 0 {
		words = split(e.Command, isWindows(e.Directory))
	}
	budget := maxResponseFiles
	words = unwrap(r.withResponses(words, e.Directory, &budget))
	flags, forCL := gccFlags, slices.ContainsFunc(words, isCL)
	if forCL {
		flags = clFlags
	}
	var (
		command expand.Config
		values  [options][]string
		stem    string
	)
	for i := 0; i < len(words); i++ {
		word := words[i]
		if forCL && strings.HasPrefix(word, "/") {
			word = "-" + word[1:]
		}
		n := slices.IndexFunc(flags, func(s spelling) bool { return strings.HasPrefix(word, s.flag) })
		if n < 0 {
			continue
		}
		flag, value := flags[n], word[len(flags[n].flag):]
		if value == "" && i+1 < len(words) {
			i++
			value = words[i]
		} else if strings.HasPrefix(flag.flag, "--") {
			value = strings.TrimPrefix(value, "=")
		}
		switch option := flag.option; {
		case option == unsupported, value == "", option == plainDir && value == "-":
			r.note("flags that are incomplete or not supported", words[i])
		case option == define:
			command.Defines = append(command.Defines, value)
		case option == undefine:
			command.Defines = append(command.Defines, "-"+value)
		case option == prefix:
			stem = value
		case option == prefixedDir:
			values[plainDir] = append(values[plainDir], stem+value)
		case option == prefixedLateDir:
			values[systemDir] = append(values[systemDir], stem+value)
		default:
			values[option] = append(values[option], value)
		}
	}
	r.addPaths(&command, e.Directory, &values)
	return command
}

// unwrap takes out the flags that are handed to the preprocessor, which gets them after the others.
func unwrap(words []string) []string {
	var direct, handed []string
	for i := 0; i < len(words); i++ {
		if list, found := strings.CutPrefix(words[i], "-Wp,"); found {
			handed = append(handed, strings.Split(list, ",")...)
		} else if (words[i] == "-Xclang" || words[i] == "-Xpreprocessor") && i+1 < len(words) {
			i++
			handed = append(handed, words[i])
		} else {
			direct = append(direct, words[i])
		}
	}
	return append(direct, handed...)
}

func (r *reader) addPaths(command *expand.Config, directory string, values *[options][]string) {
	system := r.folders(directory, values[systemDir])
	command.QuoteDirs, command.LateDirs = r.folders(directory, values[quoteDir]), r.folders(directory, values[lateDir])
	// A folder that is also the system's keeps that later place.
	command.Dirs = append(slices.DeleteFunc(r.folders(directory, values[plainDir]), func(dir string) bool {
		return slices.Contains(system, dir) || slices.Contains(command.LateDirs, dir)
	}), system...)
	for _, name := range slices.Concat(values[macrosFile], values[forcedFile]) {
		file := r.locate(join(directory, name))
		for _, dir := range slices.Concat(command.QuoteDirs, command.Dirs, command.LateDirs) {
			if !file.exists {
				file = r.locate(join(slashed(r.files.Absolute(dir)), name))
			}
		}
		if file.exists {
			command.Forced = append(command.Forced, file.path)
		} else {
			r.note("-include and -imacros files that the project does not have", name)
		}
	}
}

func (r *reader) folders(directory string, names []string) []string {
	var folders []string
	for _, name := range names {
		if folder := r.locate(join(directory, name)); folder.exists {
			folders = append(folders, folder.path)
		} else if !systemFolder.MatchString(folder.name) { // no system header is ever read
			r.note("include folders that the project does not have", folder.name)
		}
	}
	return folders
}
