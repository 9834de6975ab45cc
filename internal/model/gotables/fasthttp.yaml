# What is acquired is reset and reused once it is released, and with it the bytes that its getters return.
modules: [github.com/valyala/fasthttp]
models:
- {names: [.ReleaseRequest, .ReleaseResponse, .ReleaseArgs, .ReleaseURI, .ReleaseCookie, .ReleaseTimer], releases: arg1, kind: pooled}
- names: [.Request.Body, .Request.BodyStream, .Request.Host, .Request.RequestURI, .Request.URI, .Request.PostArgs,
    .Response.Body, .Response.BodyStream,
    .RequestHeader.Peek, .RequestHeader.PeekBytes, .RequestHeader.ContentType, .RequestHeader.ContentEncoding,
    .RequestHeader.Cookie, .RequestHeader.CookieBytes, .RequestHeader.Header, .RequestHeader.Host, .RequestHeader.Method,
    .RequestHeader.Referer, .RequestHeader.RequestURI, .RequestHeader.UserAgent, .RequestHeader.RawHeaders,
    .ResponseHeader.Peek, .ResponseHeader.PeekBytes, .ResponseHeader.PeekCookie, .ResponseHeader.ContentType,
    .ResponseHeader.ContentEncoding, .ResponseHeader.Header, .ResponseHeader.Server,
    .URI.FullURI, .URI.Hash, .URI.Host, .URI.LastPathSegment, .URI.Password, .URI.Path, .URI.PathOriginal, .URI.QueryArgs,
    .URI.QueryString, .URI.RequestURI, .URI.Scheme, .URI.Username,
    .Args.Peek, .Args.PeekBytes, .Args.QueryString, .Cookie.Cookie, .Cookie.Domain, .Cookie.Key, .Cookie.Path, .Cookie.Value]
  borrows: receiver
- {names: [.Args.VisitAll, .RequestHeader.VisitAll, .ResponseHeader.VisitAll], lends-to: arg1, borrows: receiver}
# These return new memory, or give up what they return.
- {names: [.AcquireRequest, .AcquireResponse, .Request.SwapBody, .Response.SwapBody]}
