package convert

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/hint"
)

// resume takes an earlier conversion for this one, or says how it differs.
func (j *job) resume(ctx context.Context) error {
	dir := j.city.Dir
	r, err := readRecord(dir)
	if err != nil {
		return err
	}
	if changed := r.Options.differences(j.outputOptions); len(changed) > 0 && !j.KeepOptions {
		return hint.Wrapf(fmt.Errorf("%s was converted with another %s", dir, strings.Join(changed, " and ")),
			"use the options in its %s, or %s", recordName, moveAway(dir))
	}
	same, err := j.sameSource(ctx, r.Source)
	if err != nil {
		return err
	}
	if !same {
		return hint.Wrap(fmt.Errorf("%s differs from the %s that %s was converted from (SHA-256 %s)", j.source.Path, r.Source.File, dir, r.Source.SHA256),
			moveAway(dir))
	}
	j.city = r.city(dir)
	j.city.Input, j.city.Resumed = j.source.Path, true
	return checkFiles(ctx, j.city, hashAgain)
}

func (s outputOptions) differences(now outputOptions) []string {
	var flags []string
	for _, option := range [][3]string{
		{"--collection", s.Collection, now.Collection}, {"--collection-url", s.CollectionURL, now.CollectionURL},
		{"date from --sources", s.Date, now.Date}, {"--odbl-template", s.Template, now.Template},
	} {
		if option[1] != option[2] {
			flags = append(flags, option[0])
		}
	}
	return flags
}

func (j *job) sameSource(ctx context.Context, was recordedSource) (bool, error) {
	m := j.source
	if m.Zipped() && m.Bytes == was.Bytes && m.Modified.Equal(was.Modified) && slices.Equal(m.CRCs, was.CRCs) {
		return true, nil
	}
	open, err := m.Open()
	if err != nil {
		return false, err
	}
	defer open.Close()
	sum, err := open.Hash(ctx)
	return sum == was.SHA256, err
}
