package parse

import "github.com/teardownlint/teardown/cpattern/internal/lex"

// class is the part that a keyword plays. Its spellings in C23, GNU C and MSVC share one.
type class uint8

const (
	ordinary class = iota

	// These can start a type.
	scalarWord
	structWord
	unionWord
	enumWord
	typeofWord
	autoTypeWord
	constWord
	qualifierWord // means nothing to the analysis
	atomicWord

	// These can start a declaration.
	staticWord
	externWord
	typedefWord
	inlineWord
	autoWord
	noreturnWord
	storageWord

	attributeWord // takes parentheses
	extensionWord
	asmWord

	sizeofWord
	offsetofWord
	opaqueWord // takes parentheses, and gives a value that nothing is known of
	unreachableWord

	// These start a statement.
	ifWord
	elseWord
	switchWord
	caseWord
	defaultWord
	whileWord
	doWord
	forWord
	returnWord
	breakWord
	continueWord
	gotoWord
	labelWord
	assertionWord
	tryWord
	exceptWord
	finallyWord
	leaveWord
)

func (c class) startsType() bool        { return c >= scalarWord && c <= atomicWord }
func (c class) startsDeclaration() bool { return c >= scalarWord && c <= storageWord }
func (c class) startsStatement() bool   { return c >= ifWord }
func (c class) isTag() bool             { return c >= structWord && c <= enumWord }

var classes = func() *lex.Table[class] {
	table := &lex.Table[class]{}
	for c, words := range map[class]string{
		scalarWord: `void char short int long float double signed unsigned _Bool _Complex __complex__ __signed__ __signed
			__int128 __int64 __int32 __int16 __int8 _BitInt`,
		structWord: "struct", unionWord: "union", enumWord: "enum",
		typeofWord:   "typeof __typeof__ __typeof typeof_unqual __typeof_unqual__",
		autoTypeWord: "__auto_type",
		constWord:    "const __const __const__ constexpr",
		qualifierWord: `volatile __volatile __volatile__ restrict __restrict __restrict__ _Nonnull _Nullable _Null_unspecified
			__unaligned __ptr32 __ptr64 __w64`,
		atomicWord: "_Atomic", staticWord: "static", externWord: "extern", typedefWord: "typedef",
		inlineWord: "inline __inline __inline__ __forceinline", autoWord: "auto", noreturnWord: "_Noreturn",
		storageWord:   "register __thread _Thread_local",
		attributeWord: "__attribute__ __attribute __declspec _Alignas alignas",
		extensionWord: "__extension__ __real__ __imag__ __cdecl __stdcall __fastcall __vectorcall",
		asmWord:       "asm __asm __asm__ _asm",
		sizeofWord:    "sizeof", offsetofWord: "offsetof __builtin_offsetof",
		opaqueWord:      "_Generic _Alignof alignof __alignof __alignof__ __builtin_types_compatible_p __builtin_object_size __builtin_available",
		unreachableWord: "__builtin_unreachable",
		ifWord:          "if", elseWord: "else", switchWord: "switch", caseWord: "case", defaultWord: "default",
		whileWord: "while", doWord: "do", forWord: "for", returnWord: "return", breakWord: "break",
		continueWord: "continue", gotoWord: "goto", labelWord: "__label__", assertionWord: "_Static_assert static_assert",
		tryWord: "__try", exceptWord: "__except", finallyWord: "__finally", leaveWord: "__leave",
	} {
		table.Mark(c, words)
	}
	return table
}()

func classOf(t lex.Token) class { return classes.Get(t.Sym) }

func isIdentifier(t lex.Token) bool { return t.Kind == lex.Word && classOf(t) == ordinary }

// systemTypes are common types of absent headers whose names do not end in _t.
var systemTypes = lex.Set(`bool FILE DIR va_list __builtin_va_list jmp_buf sigjmp_buf fd_set u_char u_short u_int u_long
	uint ulong ushort u8 u16 u32 u64 s8 s16 s32 s64 __u8 __u16 __u32 __u64 __s8 __s16 __s32 __s64
	__le16 __le32 __le64 __be16 __be32 __be64 __m128i __m256i __m512i __float128 _Float16 _Float32 _Float64 _Float128
	gchar guchar gint guint glong gulong gint8 guint8 gint16 guint16 gint32 guint32 gint64 guint64 gsize gssize
	gboolean gpointer gconstpointer gdouble BOOL BYTE WORD DWORD LONG ULONG UINT HANDLE SOCKET LPVOID PVOID`)

// The tokens that parsing makes up.
var (
	symIf     = lex.Intern("if")
	symElse   = lex.Intern("else")
	symWhile  = lex.Intern("while")
	symBreak  = lex.Intern("break")
	symSwitch = lex.Intern("switch")
	symZero   = lex.Intern("0")
	symOne    = lex.Intern("1")
	symBool   = lex.Intern("bool")
	symVoid   = lex.Intern("void")
)
