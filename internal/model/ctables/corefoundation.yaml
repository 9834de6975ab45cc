# Core Foundation. What has Create or Copy in its name gives a reference; CFRelease crashes on null.
# A collection retains its values only if its callbacks say so, so it is said to keep them, and not to lend them.
- {names: [CFDataCreate, CFDataCreateCopy, CFDataCreateMutable, CFDataCreateMutableCopy, CFStringCreateWithCString, CFStringCreateWithBytes,
    CFStringCreateWithCharacters, CFStringCreateWithFormat, CFStringCreateWithFileSystemRepresentation, CFStringCreateWithSubstring, CFStringCreateCopy,
    CFStringCreateMutable, CFStringCreateMutableCopy, CFNumberCreate, CFDateCreate, CFUUIDCreate, CFUUIDCreateString, CFArrayCreateMutable, CFArrayCreateCopy,
    CFArrayCreateMutableCopy, CFDictionaryCreateMutable, CFDictionaryCreateCopy, CFDictionaryCreateMutableCopy, CFSetCreateMutable, CFURLCreateWithString,
    CFURLCreateWithFileSystemPath, CFURLCreateFromFileSystemRepresentation, CFURLCopyFileSystemPath, CFURLCopyAbsoluteURL, CFBundleCreate, CFBundleCopyBundleURL,
    CFBundleCopyResourceURL, CFBundleCopyResourcesDirectoryURL, CFErrorCopyDescription, CFCopyDescription, CFLocaleCopyCurrent, CFTimeZoneCopySystem,
    CFPreferencesCopyAppValue], acquires: result, fails: null-pointer}
- {names: [CFArrayCreate, CFSetCreate, CFDataCreateWithBytesNoCopy, CFStringCreateWithCStringNoCopy, CFStringCreateWithBytesNoCopy,
    CFStringCreateWithCharactersNoCopy], acquires: result, fails: null-pointer, keeps: [arg2]}
- {names: [CFDictionaryCreate], acquires: result, fails: null-pointer, keeps: [arg2, arg3]}
- {names: [CFRunLoopSourceCreate], acquires: result, fails: null-pointer, keeps: [arg3]}
- {names: [CFPropertyListCreateWithData], acquires: result, fails: null-pointer, writes: [arg4, arg5]}

- {names: [CFRetain], retains: arg1, borrows: arg1}
- {names: [CFRelease], releases: arg1, counted: true}
- {names: [CFAutorelease], keeps: [arg1], borrows: arg1}

- {names: [CFArrayAppendValue, CFSetAddValue, CFSetSetValue], keeps: [arg2], ignores: [arg2]}
- {names: [CFArrayInsertValueAtIndex, CFArraySetValueAtIndex], keeps: [arg3], ignores: [arg3]}
- {names: [CFDictionaryAddValue, CFDictionarySetValue, CFDictionaryReplaceValue], keeps: [arg2, arg3], ignores: [arg2, arg3]}
- {names: [CFRunLoopAddSource, CFRunLoopAddTimer, CFRunLoopAddObserver], retains: arg2}

- {names: [CFDataGetBytePtr, CFDataGetMutableBytePtr], borrows: arg1}
- {names: [CFStringGetCStringPtr, CFStringGetCharactersPtr], fails: null-pointer, borrows: arg1}
- {names: [CFStringGetCString, CFStringGetFileSystemRepresentation], fails: zero, writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [CFNumberGetValue], fails: zero, writes: [arg3]}
- {names: [CFDataAppendBytes], buffers: [arg2], size: [arg3]}
- {names: [CFGetTypeID, CFEqual, CFHash, CFShow, CFDataGetLength, CFStringGetLength, CFStringCompare, CFStringHasPrefix, CFStringAppend, CFStringAppendCString,
    CFArrayGetCount, CFDictionaryGetCount, CFSetGetCount, CFBooleanGetValue, CFErrorGetCode]}
