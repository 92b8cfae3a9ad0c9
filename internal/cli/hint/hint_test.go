package hint

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func TestSplitGoesByTheFieldsAndNotBySemicolons(t *testing.T) {
	anchor := errors.New(`the anchor "a; licence of this pack" is not in the file`)
	for _, c := range []struct {
		err         error
		cause, next string
	}{
		{anchor, anchor.Error(), ""},
		{fmt.Errorf("r.json: %w", Wrap(anchor, "edit it; then run again")), "r.json: " + anchor.Error(), "edit it; then run again"},
		{errors.Join(New("a", "b"), anchor), "a; b\n" + anchor.Error(), ""},
		{Wrap(anchor, ""), anchor.Error(), ""},
	} {
		if cause, next := Split(c.err); cause != c.cause || next != c.next {
			t.Errorf("got %q, %q; want %q, %q", cause, next, c.cause, c.next)
		}
	}
	if !errors.Is(Wrap(fs.ErrExist, "move it"), fs.ErrExist) || Wrap(nil, "move it") != nil {
		t.Error("Wrap hides its cause")
	}
}
