package expand

import (
	"strconv"
	"strings"
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/cond"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
)

// platform is what the compiler and the system are assumed to predefine: GCC on x86-64.
type platform struct {
	macros map[lex.Sym]predefined
}

type predefined struct {
	atom  *cond.Formula // that the macro is defined and not zero
	value int64
}

// The macros that tell apart the members of a family. One member's exclude the others'.
var families = map[string]map[string]string{
	"system": {
		"linux":   "__linux__ __linux __gnu_linux__ __GLIBC__=2 __GLIBC_MINOR__=36",
		"windows": "_WIN32 _WIN64 WIN32 WIN64 __WIN32__ __WIN32 _WINDOWS __WINDOWS__ WINDOWS WINNT __MINGW32__ __MINGW64__ _MSC_VER=1930",
		"darwin":  "__APPLE__ __MACH__",
		"freebsd": "__FreeBSD__=14 __FreeBSD_kernel__ __FreeBSD_version=1400000",
		"netbsd":  "__NetBSD__", "openbsd": "__OpenBSD__", "dragonfly": "__DragonFly__",
		"solaris": "__illumos__ __sun __sun__ __SVR4", "aix": "_AIX", "hpux": "__hpux", "haiku": "__HAIKU__",
		"cygwin": "__CYGWIN__", "vms": "__VMS", "os400": "__OS400__", "os390": "__MVS__", "os2": "__OS2__",
		"msdos": "MSDOS __MSDOS__ __DJGPP__", "amiga": "__AMIGA__ __amigaos4__", "vxworks": "__VXWORKS__",
		"qnx": "__QNX__ __QNXNTO__", "irix": "__sgi", "tru64": "__osf__", "wasm": "__EMSCRIPTEN__ __wasi__",
	},
	"processor": {
		"x86-64": "__x86_64__ __x86_64 __amd64__", "x86": "__i386__ __i386",
		"arm64": "__aarch64__ __arm64__", "arm": "__arm__", "riscv": "__riscv", "s390": "__s390__ __s390x__",
		"power": "__powerpc__ __powerpc64__ __ppc__ __ppc64__ __PPC__ __PPC64__", "mips": "__mips__",
		"sparc": "__sparc__ __sparc", "ia64": "__ia64__", "loongarch": "__loongarch__ __loongarch64", "alpha": "__alpha__",
	},
}

const (
	compilerMacros = `__GNUC__=12 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=0 __STDC__ __STDC_VERSION__=201710 __STDC_HOSTED__
		__LP64__ _LP64 __SIZEOF_POINTER__=8 __SIZEOF_LONG__=8 __SIZEOF_INT__=4 __WORDSIZE=64 __CHAR_BIT__=8 CHAR_BIT=8
		__BYTE_ORDER__=1234 __ORDER_LITTLE_ENDIAN__=1234 __ORDER_BIG_ENDIAN__=4321
		__BYTE_ORDER=1234 __LITTLE_ENDIAN=1234 __BIG_ENDIAN=4321 BYTE_ORDER=1234 LITTLE_ENDIAN=1234 BIG_ENDIAN=4321
		__has_attribute __has_builtin __has_include __GNUC_PREREQ __GLIBC_PREREQ __COUNTER__ offsetof NULL`
	unixMacros = "__unix__ __unix"
	// Other compilers, and tools that read code without compiling it.
	otherMacros = `__clang__ __INTEL_COMPILER __ICC __PGI __NVCOMPILER __SUNPRO_C __IBMC__ __xlC__ __BORLANDC__ __WATCOMC__
		__TINYC__ __POCC__ __HP_cc __DECC __CC_ARM __ANDROID__ __CUDACC__ __CUDA_ARCH__ __STRICT_ANSI__
		__COVERITY__ __clang_analyzer__ __CHECKER__ __CPPCHECK__ CPPCHECK DOXYGEN __DOXYGEN__ SWIG lint`
	neverDefined = "__cplusplus c_plusplus __cplusplus__ __OBJC__ __ASSEMBLER__ __ASSEMBLY__"
	// Vendored libraries still carry code for 16-bit compilers and Windows CE, which nobody builds.
	retiredMacros = "__TURBOC__ M_I86 _M_I86 _WIN32_WCE UNDER_CE"
	// People test these to leave code out.
	disablingMacros = "NOT_USED NOTUSED notdef notyet"
)

var platforms sync.Map // of string to *platform

func platformNamed(system string) *platform {
	if p, found := platforms.Load(system); found {
		return p.(*platform)
	}
	p := &platform{macros: map[lex.Sym]predefined{}}
	for family, members := range families {
		for member, macros := range members {
			assumed := member == system || member == "x86-64" || member == "linux" && system == "android"
			p.add(macros, assumed, ir.Hash(family), ir.Hash(member))
		}
	}
	p.add(compilerMacros, true, 0, 0)
	p.add(unixMacros, system != "windows" && system != "darwin", 0, 0)
	p.add(otherMacros, false, 0, 0)
	// GCC is assumed on Windows too.
	p.add("_MSC_VER=1930", false, ir.Hash("system"), ir.Hash("windows"))
	for name := range strings.FieldsSeq(neverDefined + " " + retiredMacros + " " + disablingMacros) {
		p.macros[lex.Intern(name)] = predefined{atom: cond.False}
	}
	platforms.Store(system, p)
	return p
}

func (p *platform) add(macros string, assumed bool, family, member ir.Name) {
	for macro := range strings.FieldsSeq(macros) {
		name, digits, _ := strings.Cut(macro, "=")
		value, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			value = 1
		}
		atom := &cond.Formula{Name: ir.Hash(name), Prior: cond.Unlikely, Family: family, Member: member}
		if assumed {
			atom.Prior = cond.Likely
		}
		p.macros[lex.Intern(name)] = predefined{atom, value}
	}
}
