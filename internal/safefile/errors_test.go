package safefile

import (
	"io/fs"
	"testing"
)

func TestAnErrorGetsOneNextStep(t *testing.T) {
	refused := &fs.PathError{Op: "open", Path: "Oslo.zip", Err: fs.ErrPermission}
	for _, explained := range []error{Explain(refused), ExplainRead(refused)} {
		if again := ExplainRead(Explain(explained)); again.Error() != explained.Error() {
			t.Errorf("%q became %q", explained, again)
		}
	}
}
