// Package loosejson gives the earlier names of what is now in jsonfile.
package loosejson

import "github.com/lifeplay-revival/reprise/internal/jsonfile"

// Object is jsonfile.Object.
type Object = jsonfile.Object

// Member is jsonfile.Member.
type Member = jsonfile.Member

// These are the functions and the error of jsonfile.
var (
	ErrOverLimit = jsonfile.ErrOverLimit
	Parse        = jsonfile.Parse
	Text         = jsonfile.Text
	Texts        = jsonfile.Texts
	Integer      = jsonfile.Integer
	Items        = jsonfile.Items
	String       = jsonfile.String
	Strings      = jsonfile.Strings
	Number       = jsonfile.Number
	List         = jsonfile.List
)
