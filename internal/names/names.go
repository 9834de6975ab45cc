// Package names holds every list of words by which an engine reads meaning into a name.
// It knows neither engine.
package names
