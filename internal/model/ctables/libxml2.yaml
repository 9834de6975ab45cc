# libxml2. Every free function accepts null.

# Memory
- {names: [xmlMalloc, xmlMallocAtomic], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized, buffers: [result], size: [arg1]}
- {names: [xmlRealloc], kind: memory, acquires: result, fails: null-pointer, releases: arg1, on: success, accepts-null: true, buffers: [result], size: [arg2]}
- {names: [xmlStrdup, xmlStrndup, xmlCharStrdup, xmlCharStrndup, xmlGetProp, xmlGetNsProp, xmlGetNoNsProp, xmlNodeGetContent, xmlNodeListGetString, xmlNodeGetBase,
    xmlNodeGetLang, xmlGetNodePath, xmlEncodeEntitiesReentrant, xmlEncodeSpecialChars, xmlBuildURI, xmlSaveUri, xmlXPathCastToString, xmlTextReaderName,
    xmlTextReaderValue, xmlTextReaderGetAttribute, xmlTextReaderReadString], kind: memory, acquires: result, fails: null-pointer}
- {names: [xmlStrcat, xmlStrncat], kind: memory, acquires: result, fails: null-pointer, keeps: [arg1]}
- {names: [xmlFree], kind: memory, releases: arg1, accepts-null: true}

# Documents and other objects with one owner
- {names: [xmlNewDoc, xmlCopyDoc, xmlReadFile, xmlReadMemory, xmlReadDoc, xmlReadFd, xmlParseFile, xmlParseMemory, xmlParseDoc, xmlCtxtReadFile, xmlCtxtReadMemory,
    xmlCtxtReadDoc, xmlCtxtReadFd, htmlReadFile, htmlReadMemory, htmlReadDoc, xmlNewParserCtxt, xmlBufferCreate, xmlBufferCreateSize, xmlParseURI, xmlCreateURI,
    xmlXPathCompile, xmlXPathEval, xmlXPathEvalExpression, xmlXPathCompiledEval, xmlReaderForFile, xmlNewTextWriterFilename, xmlSchemaNewParserCtxt, xmlSchemaParse,
    xmlRelaxNGNewParserCtxt, xmlRelaxNGParse], acquires: result, fails: null-pointer}
# These only point at their argument, and can be freed after it.
- {names: [xmlXPathNewContext, xmlSchemaNewValidCtxt, xmlRelaxNGNewValidCtxt, xmlReaderForMemory, xmlReaderForFd, xmlNewTextWriterMemory],
   acquires: result, fails: null-pointer, keeps: [arg1]}
- {names: [xmlFreeDoc, xmlFreeNode, xmlFreeNodeList, xmlFreeProp, xmlFreeDtd, xmlFreeParserCtxt, htmlFreeParserCtxt, xmlBufferFree, xmlFreeURI, xmlXPathFreeContext,
    xmlXPathFreeObject, xmlXPathFreeCompExpr, xmlFreeTextReader, xmlFreeTextWriter, xmlSchemaFree, xmlSchemaFreeParserCtxt, xmlSchemaFreeValidCtxt, xmlRelaxNGFree,
    xmlRelaxNGFreeParserCtxt, xmlRelaxNGFreeValidCtxt], releases: arg1, accepts-null: true}

# A node belongs to the caller until it is linked into a tree. Linking may merge a text node away, so its result is another value.
- {names: [xmlNewText, xmlNewComment, xmlCopyNode], acquires: result, fails: null-pointer}
- {names: [xmlNewNode, xmlNewDocText, xmlNewCDataBlock], acquires: result, fails: null-pointer, keeps: [arg1]}
- {names: [xmlNewDocNode, xmlNewDocRawNode], acquires: result, fails: null-pointer, keeps: [arg1, arg2]}
- {names: [xmlNewChild, xmlNewTextChild], fails: null-pointer, keeps: [arg1, arg2]}
- {names: [xmlDocCopyNode], acquires: result, fails: null-pointer, keeps: [arg2]}
- {names: [xmlAddChild, xmlAddChildList, xmlAddSibling, xmlAddNextSibling, xmlAddPrevSibling, xmlReplaceNode, xmlDocSetRootElement], keeps: [arg1, arg2]}
- {names: [xmlUnlinkNode], detaches: arg1, writes: [arg1]}

# Use
- {names: [xmlDocGetRootElement, xmlBufferContent, xmlTextReaderConstName, xmlTextReaderConstLocalName, xmlTextReaderConstValue], fails: null-pointer, borrows: arg1}
- {names: [xmlSetProp, xmlNewProp, xmlUnsetProp, xmlNodeSetContent, xmlNodeAddContent, xmlNodeSetName, xmlBufferAdd, xmlBufferCat], writes: [arg1]}
- {names: [xmlDocDumpMemory, xmlDocDumpFormatMemory, xmlDocDumpMemoryEnc, xmlDocDumpFormatMemoryEnc], writes: [arg2, arg3]}
- {names: [xmlStrcmp, xmlStrncmp, xmlStrcasecmp, xmlStrEqual, xmlStrlen, xmlBufferLength, xmlChildElementCount, xmlIsBlankNode, xmlGetLineNo, xmlSaveFile,
    xmlSaveFormatFile, xmlSaveFileEnc, xmlSaveFormatFileEnc, xmlDocDump, xmlXPathRegisterNs, xmlSchemaValidateDoc, xmlRelaxNGValidateDoc, xmlTextReaderRead,
    xmlTextReaderNodeType, xmlTextReaderDepth]}
