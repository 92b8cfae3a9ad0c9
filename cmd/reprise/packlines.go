package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/lifeplay-revival/reprise/recipe"
)

func (b *block) addRecipe(r *recipe.Recipe) {
	b.add("RECIPE " + r.Path())
	for i, step := range r.Steps() {
		lines := strings.Split(step, "\n")
		b.add(fmt.Sprintf("STEP %d %s", i+1, lines[0]))
		b.addEach("       | ", lines[1:])
	}
	b.addEach("CONTROL ", r.Controls())
}

func sizeLine(s recipe.Size) string {
	return fmt.Sprintf("SIZE of the new files: plain=%d compressed=%d ratio=%.3f", s.Plain, s.Compressed, s.Ratio())
}

func (b *block) addPack(p recipe.Pack) {
	b.add(fmt.Sprintf("PACK %s files=%d octets=%d", p.Path, p.Files, p.Bytes), fmt.Sprintf("SHA256 %s %s", p.SHA256, filepath.Base(p.Path)))
	if p.EngineBytes != nil {
		b.add(fmt.Sprintf("NOTE the engine changed the size by %+d bytes, not checked; --bytes would check it", *p.EngineBytes))
	}
	b.addEach("WARNING ", p.Warnings())
	if p.Existed {
		b.add("NOTE an earlier run made this pack, and it is sound")
	}
}
