package pack

import (
	"cmp"
	"fmt"
	"strings"
)

// judgeTOCs returns what the tables of contents already show to be wrong, before any large file is read.
// A container that is whole but comes from another Unreal is left for judge, which knows more of its version numbers.
func (cooked *cookedFiles) judgeTOCs(opts CheckOptions) findings {
	if len(cooked.containers) == 0 {
		return cooked.judge(opts)
	}
	var found findings
	for _, c := range cooked.containers {
		if c.parts == nil || !c.hasPak {
			found.add(cooked.judgeContainer(c, opts))
		}
	}
	return found
}

// judge says whether the game can use the cooked files, once all have been read.
func (cooked *cookedFiles) judge(opts CheckOptions) findings {
	var found findings
	if len(cooked.containers) == 0 {
		found.damagef("its cooked files are missing: it has no .utoc")
	}
	for _, c := range cooked.containers {
		found.add(cooked.judgeContainer(c, opts))
	}
	found.add(cooked.strays)
	found.add(cooked.findMap(opts.City))
	return found
}

func (cooked *cookedFiles) judgeContainer(c *container, opts CheckOptions) findings {
	var found findings
	found.add(c.found)
	name := c.file.name()
	if !c.hasPak && cooked.id != "" {
		found.damagef("%s.pak is missing", stem(name))
	}
	if c.format.TOC == 0 {
		return found
	}
	unreal := cmp.Or(opts.Unreal, EngineVersion)
	wanted, known := formatOfUnreal(unreal)
	otherUnreal := func(game string) {
		found.otherUnreal = append(found.otherUnreal,
			fmt.Sprintf("%s was cooked by %s, and the game's is %s, so it would crash the game", name, c.format.writer(), game))
	}
	switch {
	case !c.format.fits(opts.GameFormat):
		otherUnreal(strings.TrimPrefix(opts.GameFormat.writer(), "Unreal "))
	case !c.format.fits(wanted):
		otherUnreal(unreal)
	case c.toc == nil:
		found.damagef("%s can't be checked: it has version %d, which only a newer release of this program can read", name, c.format.TOC)
	case !known:
		found.warnf("%s looks cooked by %s, and what Unreal %s writes is not known", name, c.format.writer(), unreal)
	}
	return found
}
