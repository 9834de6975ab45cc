package census

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// Channel returns the field or the variable that holds the channel of a step, or the map or slice that does, or nil.
func (s *Step) Channel() *types.Var {
	switch {
	case s.Field != nil:
		return s.Field
	case s.Container != nil:
		return s.Container
	}
	return s.Local
}

// Traffic is the routes on which one channel is closed and sent on.
type Traffic struct {
	Channel       *types.Var // its first name
	Closes, Sends []Route
	Trusts        []Route
}

// Traffic returns the channels that the package closes, in the order of the text.
func (c *Census) Traffic() []*Traffic {
	if c.traffic != nil || !slices.ContainsFunc(c.signals, func(s *Step) bool { return s.Op == Close }) {
		return c.traffic
	}
	byChannel := map[*types.Var]*Traffic{}
	for _, op := range [...]Op{Close, Send, Trust} {
		for _, s := range c.signals {
			if s.Op != op || s.Channel() == nil {
				continue
			}
			for _, route := range c.channelRoutes(s) {
				traffic := byChannel[route.Channel]
				if op == Close && traffic == nil {
					traffic = &Traffic{Channel: route.Channel}
					c.traffic, byChannel[route.Channel] = append(c.traffic, traffic), traffic
				}
				if op == Close {
					traffic.Closes = append(traffic.Closes, route)
				} else if traffic != nil && op == Trust {
					traffic.Trusts = append(traffic.Trusts, route)
				} else if traffic != nil {
					traffic.Sends = append(traffic.Sends, route)
				}
			}
		}
	}
	return c.traffic
}

// OnChannel returns the steps that do one of the operations to a channel, by any of its names.
func (c *Census) OnChannel(channel *types.Var, ops ...Op) (steps []*Step) {
	channel = c.FirstName(channel)
	for _, s := range c.signals {
		if slices.Contains(ops, s.Op) && c.FirstName(s.Channel()) == channel {
			steps = append(steps, s)
		}
	}
	return steps
}

// FirstName returns the variable from which another has its channel, as far back as there is only one.
func (c *Census) FirstName(channel *types.Var) *types.Var {
	for range maxAliases {
		givers := c.givers[channel]
		if len(givers) != 1 || givers[0] == nil {
			break
		}
		channel = givers[0]
	}
	return channel
}

// IsGivenOnce reports whether a variable holds the same channel for as long as it holds one.
func (c *Census) IsGivenOnce(channel *types.Var) bool { return len(c.givers[channel]) <= 1 }

// channelRoutes returns the routes to a close or a send, each with the channel that its calls pass down.
// Those on the channel of a function begin in that function, or in a goroutine.
func (c *Census) channelRoutes(s *Step) (routes []Route) {
	for _, route := range s.Routes() {
		channel := s.Channel()
		for i := len(route.Steps) - 1; i >= 0 && !channel.IsField(); i-- {
			body := route.Steps[i].In
			entries := body.Starts
			if i > 0 {
				entries = route.Steps[i-1 : i]
			}
			if len(entries) > 0 {
				if at := slices.IndexFunc(entries[0].Given, func(given Argument) bool { return given.Parameter == channel }); at >= 0 {
					channel = entries[0].Given[at].Channel
					continue
				}
			}
			if c.declaring(channel.Pos()) == body {
				route = Route{Entry: Owner, Steps: route.Steps[i:]}
				break
			}
		}
		route.Channel = c.FirstName(channel)
		if !slices.ContainsFunc(routes, func(other Route) bool { return other.Entry == route.Entry && slices.Equal(other.Steps, route.Steps) }) {
			routes = append(routes, route)
		}
	}
	return routes
}

// declaring returns the innermost body whose text holds a position, or nil.
func (c *Census) declaring(pos token.Pos) *Body {
	for _, body := range slices.Backward(c.Bodies) {
		if body.Contains(pos) {
			return body
		}
	}
	return nil
}

// Source is a channel that is waited on.
type Source struct {
	Channel  *types.Var // nil if it is no field or variable
	Context  bool
	Deadline bool // a context's or a timer's
	Data     bool // its values are more than signals
	Sends    bool // the wait is for a receiver
}

func (r reader) source(e ast.Expr) *Source {
	source := &Source{Channel: r.holder(e)}
	if call, ok := e.(*ast.CallExpr); ok && r.callee(call.Fun) != nil {
		source.Context = r.callee(call.Fun).FullName() == "(context.Context).Done"
	}
	if typ := r.info.TypeOf(e); is[*types.Chan](typ) {
		element, named := typ.Underlying().(*types.Chan).Elem().(*types.Named)
		source.Deadline = source.Context || named && element.Obj().Name() == "Time"
	}
	return source
}

// sink describes a channel that is sent on.
func (r reader) sink(e ast.Expr) *Source {
	sink := &Source{Channel: r.holder(e), Sends: true}
	if typ := r.info.TypeOf(e); is[*types.Chan](typ) {
		element := typ.Underlying().(*types.Chan).Elem().Underlying()
		fields, isStruct := element.(*types.Struct)
		sink.Data = isStruct && fields.NumFields() > 0 || is[*types.Pointer](element)
	}
	return sink
}

// give notes that a variable, or a map or slice, takes the channel in an expression.
func (r reader) give(to *types.Var, value ast.Expr) {
	if call, ok := value.(*ast.CallExpr); ok && lastName(call.Fun) == "append" && len(call.Args) > 1 && !call.Ellipsis.IsValid() {
		value = call.Args[len(call.Args)-1]
	}
	if to != nil && value != nil && is[*types.Chan](r.info.TypeOf(value)) {
		if from := r.holder(value); !slices.Contains(r.census.givers[to], from) || from == nil {
			r.census.givers[to] = append(r.census.givers[to], from)
		}
	}
}

// holder returns the field or variable that an expression names, or is an element of.
func (r reader) holder(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		variable, _ := r.info.ObjectOf(e).(*types.Var)
		return variable
	case *ast.SelectorExpr:
		return r.field(e)
	case *ast.IndexExpr:
		return r.holder(e.X)
	}
	return nil
}

// Argument is a channel that a call or a start passes on.
type Argument struct{ Parameter, Channel *types.Var }

// pass notes the channels, and the entries of maps and slices, among the arguments of a call or a start.
func (r reader) pass(call *Step, arguments []ast.Expr) {
	for i, argument := range arguments {
		if at := r.locate(argument); at.Field == nil && at.Container != nil {
			if parameter := r.census.parameter(call.Target, i); parameter != nil {
				if call.entries == nil {
					call.entries = map[*types.Var]*types.Var{}
				}
				call.entries[parameter] = at.Container
			}
		}
		if !is[*types.Chan](r.info.TypeOf(argument)) {
			continue
		}
		parameter := r.census.parameter(call.Target, i)
		if r.give(parameter, argument); parameter != nil && r.holder(argument) != nil {
			call.Given = append(call.Given, Argument{parameter, r.holder(argument)})
		}
	}
}

// keyOf returns the map from which the function deletes a channel, or what holds it, by that variable or a field of it.
func (r reader) keyOf(channel ast.Expr) *types.Var {
	base := func(e ast.Expr) *types.Var {
		if field, ok := e.(*ast.SelectorExpr); ok {
			e = field.X
		}
		if _, ok := e.(*ast.Ident); !ok {
			return nil
		}
		return r.holder(e)
	}
	for _, call := range r.deletes {
		if key := base(call.Args[1]); key != nil && key != r.receiver && key == base(channel) {
			return r.locate(call.Args[0]).Field
		}
	}
	return nil
}
