# PostgreSQL's client library. A connection that failed has to be finished too, and a result outlives its connection.
- {names: [PQconnectdb, PQconnectdbParams, PQsetdbLogin, PQsetdb, PQconnectStart, PQconnectStartParams, PQexec, PQexecParams, PQexecPrepared, PQprepare,
    PQdescribePrepared, PQdescribePortal, PQgetResult, PQmakeEmptyPGresult, PQcopyResult, PQgetCancel, PQconndefaults, PQconninfo], acquires: result, fails: null-pointer}
- {names: [PQconninfoParse], acquires: result, fails: null-pointer, writes: [arg2]}
- {names: [PQfinish, PQclear, PQfreeCancel, PQconninfoFree], releases: arg1, accepts-null: true}

- {names: [PQescapeLiteral, PQescapeIdentifier, PQencryptPasswordConn, PQnotifies], kind: memory, acquires: result, fails: null-pointer}
- {names: [PQescapeByteaConn], kind: memory, acquires: result, fails: null-pointer, writes: [arg4]}
- {names: [PQunescapeBytea], kind: memory, acquires: result, fails: null-pointer, writes: [arg2]}
- {names: [PQfreemem], kind: memory, releases: arg1, accepts-null: true}

- {names: [PQgetvalue, PQfname, PQcmdStatus, PQcmdTuples, PQresultErrorMessage, PQresultErrorField, PQerrorMessage, PQparameterStatus, PQdb, PQuser, PQpass, PQhost,
    PQport, PQoptions], borrows: arg1}
- {names: [PQstatus, PQtransactionStatus, PQsocket, PQbackendPID, PQserverVersion, PQconnectPoll, PQreset, PQresultStatus, PQntuples, PQnfields, PQfnumber, PQftype,
    PQgetisnull, PQgetlength, PQsendQuery, PQsendQueryParams, PQsendPrepare, PQsendQueryPrepared, PQconsumeInput, PQisBusy, PQflush, PQsetnonblocking,
    PQsetClientEncoding, PQputCopyEnd]}
- {names: [PQputCopyData], buffers: [arg2], size: [arg3]}
- {names: [PQgetCopyData], writes: [arg2]}
- {names: [PQescapeStringConn], writes: [arg2, arg5]}
- {names: [PQcancel], fails: zero, writes: [arg2], buffers: [arg2], size: [arg3]}
