# cJSON. An item belongs to the caller until it is added to a tree, and again once it is detached.
- {names: [cJSON_Parse, cJSON_ParseWithLength, cJSON_Duplicate, cJSON_CreateObject, cJSON_CreateArray, cJSON_CreateString, cJSON_CreateRaw, cJSON_CreateNumber,
    cJSON_CreateBool, cJSON_CreateTrue, cJSON_CreateFalse, cJSON_CreateNull, cJSON_CreateIntArray, cJSON_CreateFloatArray, cJSON_CreateDoubleArray,
    cJSON_CreateStringArray], acquires: result, fails: null-pointer}
- {names: [cJSON_ParseWithOpts], acquires: result, fails: null-pointer, writes: [arg2]}
- {names: [cJSON_ParseWithLengthOpts], acquires: result, fails: null-pointer, writes: [arg3]}
- {names: [cJSON_CreateStringReference, cJSON_CreateObjectReference, cJSON_CreateArrayReference], acquires: result, fails: null-pointer, keeps: [arg1]}
- {names: [cJSON_DetachItemFromArray, cJSON_DetachItemFromObject, cJSON_DetachItemFromObjectCaseSensitive], acquires: result, fails: null-pointer, writes: [arg1]}
- {names: [cJSON_DetachItemViaPointer], acquires: result, fails: null-pointer, detaches: arg2, writes: [arg1], keeps: [arg2]}
- {names: [cJSON_Delete], releases: arg1, accepts-null: true}

- {names: [cJSON_Print, cJSON_PrintUnformatted, cJSON_PrintBuffered], kind: memory, acquires: result, fails: null-pointer}
- {names: [cJSON_malloc], kind: memory, acquires: result, fails: null-pointer, contents: uninitialized, buffers: [result], size: [arg1]}
- {names: [cJSON_free], kind: memory, releases: arg1, accepts-null: true}

# An item that could not be added is still the caller's.
- {names: [cJSON_AddItemToArray, cJSON_AddItemReferenceToArray], fails: zero, writes: [arg1], keeps: [arg2], on: success}
- {names: [cJSON_AddItemToObject, cJSON_AddItemReferenceToObject, cJSON_InsertItemInArray, cJSON_ReplaceItemInArray, cJSON_ReplaceItemInObject,
    cJSON_ReplaceItemInObjectCaseSensitive], fails: zero, writes: [arg1], keeps: [arg3], on: success}
- {names: [cJSON_AddItemToObjectCS], fails: zero, writes: [arg1], keeps: [arg2, arg3], on: success}
- {names: [cJSON_AddObjectToObject, cJSON_AddArrayToObject, cJSON_AddStringToObject, cJSON_AddRawToObject, cJSON_AddNumberToObject, cJSON_AddBoolToObject,
    cJSON_AddTrueToObject, cJSON_AddFalseToObject, cJSON_AddNullToObject], fails: null-pointer, borrows: arg1, writes: [arg1]}

- {names: [cJSON_GetObjectItem, cJSON_GetObjectItemCaseSensitive, cJSON_GetArrayItem, cJSON_GetStringValue], fails: null-pointer, borrows: arg1}
- {names: [cJSON_GetArraySize, cJSON_GetNumberValue, cJSON_HasObjectItem, cJSON_Compare]}
