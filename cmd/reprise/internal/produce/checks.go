package produce

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/index"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/options"
	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/state"
	"github.com/lifeplay-revival/reprise/convert"
	"github.com/lifeplay-revival/reprise/internal/lists"
	"github.com/lifeplay-revival/reprise/odbl"
	"github.com/lifeplay-revival/reprise/recipe"
)

// choose finds the run's cities, and reads the list of dates and the template that it is given.
func (r *run) choose(ctx context.Context, given options.Values) (err error) {
	list, template := given.Text(options.Sources), given.Text(options.Template)
	if _, err := convert.Compare(ctx, &convert.Plan{}, convert.Options{SourcesFile: list, TemplateFile: template}); err != nil {
		return err
	}
	r.cities, err = r.store.Choose(ctx, given)
	if err != nil {
		return err
	}
	if list != "" {
		r.warnings, err = lists.SourceWarnings(list, sourceNames(r.cities.Found), sourceNames(r.cities.Chosen))
		if err != nil {
			return err
		}
	}
	if template != "" {
		for _, omitted := range odbl.Omissions(sampleNotice(template)) {
			r.warnings = append(r.warnings, fmt.Sprintf("warning: %s gives a notice without %s", template, omitted))
		}
	}
	return nil
}

// checkRecipeOptions reads the wording and the folders of packs that the run is given.
func (r *run) checkRecipeOptions() error {
	_, inheritedErr := index.ReadWording(r.given.Text(options.InheritedText))
	_, licenceErr := index.ReadWording(r.given.Text(options.LicenceText))
	builder, err := recipe.NewBuilder(recipe.BuildOptions{Packs: r.given.List(options.Packs)})
	if err == nil {
		r.warnings = append(r.warnings, builder.Notes()...)
	}
	return cmp.Or(inheritedErr, licenceErr, err)
}

// sayNotes prints and returns all that the run's first checks have found.
func (r *run) sayNotes() []convert.Note {
	r.warnings = append(r.warnings, r.store.Notes...)
	var notes []convert.Note
	if r.cities.Chosen != nil {
		notes = append(notes, r.cities.Chosen.Notes...)
	}
	for _, text := range r.warnings {
		notes = append(notes, convert.Note{Text: text})
	}
	for _, note := range notes {
		r.note(note.Text)
	}
	return notes
}

func sourceNames(plan *convert.Plan) (files []string) {
	for _, city := range plan.Cities {
		if city.Input != "" {
			files = append(files, state.SourceName(city))
		}
	}
	return files
}

// sampleNotice renders a template that convert has just read without an error.
func sampleNotice(path string) []byte {
	wording, _ := os.ReadFile(path)
	template, _ := odbl.ParseTemplate(path, wording)
	notice, _ := template.Render(odbl.Notice{Source: odbl.Source{Collection: odbl.InheritedCollection}})
	return notice
}
