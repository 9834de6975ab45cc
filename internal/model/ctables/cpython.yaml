# CPython. An item that a container lends may have other owners, so only an object's own bytes are borrowed.

# References
- {names: [Py_DECREF], releases: arg1, counted: true}
- {names: [Py_XDECREF, Py_DecRef], releases: arg1, accepts-null: true, counted: true}
- {names: [Py_INCREF, Py_XINCREF, Py_IncRef], retains: arg1}
- {names: [Py_NewRef, Py_XNewRef], retains: arg1, borrows: arg1}

# New references
- {names: [PyList_New, PyTuple_New, PyTuple_Pack, PyDict_New, PyDict_Copy, PyDict_Keys, PyDict_Values, PyDict_Items, PySet_New, PyList_AsTuple, PyLong_FromLong,
    PyLong_FromUnsignedLong, PyLong_FromLongLong, PyLong_FromUnsignedLongLong, PyLong_FromSsize_t, PyLong_FromSize_t, PyFloat_FromDouble, PyBytes_FromString,
    PyBytes_FromStringAndSize, PyByteArray_FromStringAndSize, PyUnicode_FromString, PyUnicode_FromStringAndSize, PyUnicode_FromFormat, PyUnicode_DecodeUTF8,
    PyUnicode_DecodeFSDefault, PyUnicode_InternFromString, PyUnicode_AsUTF8String, PyUnicode_AsEncodedString, PyObject_Str, PyObject_Repr, PyObject_GetAttr,
    PyObject_GetAttrString, PyObject_GetItem, PyObject_GetIter, PyIter_Next, PyObject_Call, PyObject_CallObject, PyObject_CallNoArgs, PyObject_CallOneArg,
    PyObject_CallFunctionObjArgs, PyObject_CallMethodObjArgs, PySequence_GetItem, PySequence_Fast, PySequence_List, PySequence_Tuple, PyNumber_Long, PyNumber_Index,
    PyImport_Import, PyImport_ImportModule, PyErr_NewException], acquires: result, fails: null-pointer}
- {names: [PyCapsule_New, PyLong_FromVoidPtr, PyModule_Create, PyType_FromSpec], acquires: result, fails: null-pointer, keeps: [arg1], ignores: [arg1]}
# The format N steals its argument. Whichever of the first 12 a call has may be one.
- {names: [Py_BuildValue, PyObject_CallFunction, PyObject_CallMethod], acquires: result, fails: null-pointer,
   keeps: [arg2, arg3, arg4, arg5, arg6, arg7, arg8, arg9, arg10, arg11, arg12]}

# Calls that steal a reference, and calls that take their own
- {names: [PyList_SetItem, PyTuple_SetItem, PyModule_Add], fails: negative, keeps: [arg3]}
- {names: [PyList_SET_ITEM, PyTuple_SET_ITEM, PyStructSequence_SetItem, PyStructSequence_SET_ITEM], keeps: [arg3]}
- {names: [PyModule_AddObject], fails: negative, keeps: [arg3], on: success}
- {names: [PyErr_Restore], keeps: [arg1, arg2, arg3]}
- {names: [PyErr_SetRaisedException], keeps: [arg1]}
- {names: [PyException_SetCause, PyException_SetContext], keeps: [arg2]}
- {names: [PyList_Append, PySet_Add], fails: negative, retains: arg2}
- {names: [PyList_Insert, PyDict_SetItem, PyDict_SetItemString, PyObject_SetItem, PyObject_SetAttr, PyObject_SetAttrString, PyModule_AddObjectRef],
   fails: negative, retains: arg3}

# Memory
- {names: [PyMem_Malloc, PyMem_RawMalloc, PyObject_Malloc], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized, buffers: [result], size: [arg1]}
- {names: [PyMem_Calloc, PyMem_RawCalloc, PyObject_Calloc], kind: memory, acquires: result, fails: null-pointer, contents: zeroed, buffers: [result], size: [arg1, arg2]}
- {names: [PyMem_Realloc, PyMem_RawRealloc, PyObject_Realloc], kind: memory, acquires: result, fails: null-pointer, releases: arg1, on: success, accepts-null: true,
   buffers: [result], size: [arg2]}
- {names: [PyMem_Free, PyMem_RawFree, PyMem_Del, PyObject_Free, PyObject_Del, PyObject_GC_Del], kind: memory, releases: arg1, accepts-null: true}

# Use
- {names: [PyUnicode_AsUTF8, PyBytes_AsString, PyByteArray_AsString], fails: null-pointer, borrows: arg1}
- {names: [PyUnicode_AsUTF8AndSize], fails: null-pointer, borrows: arg1, writes: [arg2]}
- {names: [PyBytes_AS_STRING], borrows: arg1}
- {names: [PyList_Size, PyTuple_Size, PyDict_Size, PyBytes_Size, PySequence_Size, PyObject_Size, PyObject_IsTrue, PyObject_IsInstance, PyObject_RichCompareBool,
    PyModule_AddIntConstant, PyModule_AddStringConstant], fails: negative}
- {names: [PyLong_AsLong, PyLong_AsUnsignedLong, PyLong_AsLongLong, PyLong_AsSsize_t, PyFloat_AsDouble, PyCallable_Check, PyErr_SetString]}
- {names: [Py_FatalError, Py_Exit, Py_ExitStatusException, Py_UNREACHABLE, PyThread_exit_thread], no-return: true}

# The interpreter owns these modules.
- {names: [Py_InitModule, Py_InitModule3, Py_InitModule4, PyImport_AddModule], fails: null-pointer}
