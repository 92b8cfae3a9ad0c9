package campaign

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/publish"
	"github.com/lifeplay-revival/reprise/internal/safefile"
	"github.com/lifeplay-revival/reprise/internal/settings"
)

// maxNamed is the most cities that a command names. For more, the advice is a command that needs no names.
const maxNamed = 6

// A Step is something to do next.
type Step struct {
	Text    string `json:"text"`
	Command string `json:"command,omitempty"` // it works as it stands, in the current folder
}

func (s Step) String() string {
	if s.Command == "" {
		return s.Text
	}
	return s.Text + ": " + s.Command
}

// NextSteps returns all that is left to do, the most useful first. There is always at least one.
func (f *Folder) NextSteps(pending Pending) []Step {
	var steps []Step
	for _, p := range slices.Concat(f.Problems, f.LastRun.PublishProblems[:min(len(f.LastRun.PublishProblems), 1)], pending.Problems[:min(len(pending.Problems), 1)]) {
		steps = append(steps, Step{Text: p.Subject + ": " + p.Err().Error()})
	}
	obstacle := func(kind ObstacleKind) func(*City) bool {
		return func(c *City) bool { return c.Plan.Obstacle != nil && c.Plan.Obstacle.Kind == kind }
	}
	toDo := f.where(func(c *City) bool {
		return c.Plan.HasWork() && c.Plan.Obstacle == nil && !c.Plan.NeedsRedo && c.Plan.State != Failed
	})
	steps = slices.Concat(steps,
		f.redoStep(len(toDo) > 0),
		f.fixStep("failed", f.where(func(c *City) bool { return obstacle(Broken)(c) || c.Plan.State == Failed && c.Plan.Obstacle == nil })),
		f.publishAndProduceSteps(pending, toDo),
		f.nextVersionStep(),
		f.fixStep("can't be packed yet", f.where(obstacle(Waiting))),
		f.fixStep("can't be packed", f.where(obstacle(Placeholder))),
		f.missingZipStep())
	if len(steps) > 0 {
		return steps
	}
	if f.IsConvertOnly() {
		return []Step{{"every city is converted; to make their packs, run", "reprise produce -o night --work " + quoteWord(f.Work) + " --packs old-packs"}}
	}
	return []Step{{"nothing is left to do; to write what players unzip, run", f.command("bundle") + " -o CityMaps.zip"}}
}

func count(cities []*City, one, many string) string {
	return cli.Count(len(cities), "city "+one, "cities "+many)
}

func (f *Folder) redoStep(othersToDo bool) []Step {
	cities := f.where(func(c *City) bool { return c.Plan.NeedsRedo && c.Plan.Obstacle == nil && c.Plan.State != Failed })
	if len(cities) == 0 {
		return nil
	}
	command := f.command("produce") + f.only(cities) + " --redo"
	if len(cities) > maxNamed && othersToDo {
		// With --redo, the cities that are out of date come first.
		command += fmt.Sprintf(" --limit %d", len(cities))
	}
	return []Step{{count(cities, "is", "are") + " out of date; undo the change, or run", command}}
}

// fixStep gives the advice of the largest group of cities that have the same trouble.
func (f *Folder) fixStep(what string, cities []*City) []Step {
	if len(cities) == 0 {
		return nil
	}
	var problems []Problem
	for _, c := range cities {
		problems = append(problems, Problem{c.Name, c.Plan.Why, c.Plan.Next})
	}
	first := slices.MaxFunc(GroupAlike(problems), func(a, b Group) int { return len(a) - len(b) })[0]
	text := cli.Count(len(cities), "city", "cities") + " " + what + ", such as " + first.Subject
	if len(cities) == 1 {
		text = first.Subject + " " + what
	}
	return []Step{{Text: text + ": " + first.Cause + "; " + cmp.Or(first.Next, "fix that, and run "+f.command("produce"))}}
}

// publishAndProduceSteps puts publishing first only if players gain by it. Settings alone can wait for their packs.
func (f *Folder) publishAndProduceSteps(pending Pending, toDo []*City) []Step {
	if len(pending.Uploads) > 0 || slices.ContainsFunc(pending.Changes, func(c publish.Change) bool { return c.Kind != publish.Shares }) {
		return append(f.publishStep(pending), f.produceStep(toDo)...)
	}
	return append(f.produceStep(toDo), f.publishStep(pending)...)
}

func (f *Folder) publishStep(pending Pending) []Step {
	var steps []Step
	if len(pending.Changes) > 0 {
		step := Step{"to " + Summary(pending.Changes) + ", run", f.command("publish")}
		if f.Hosted == nil {
			step.Command = f.command("produce") + " --limit 1"
		}
		steps = append(steps, step)
	}
	if len(pending.Uploads) > 0 && f.Hosted == nil {
		list := cmp.Or(publish.FindUploadList(f.Dir, pending.Uploads), filepath.Join(f.Dir, publish.UploadListName))
		steps = append(steps, Step{
			fmt.Sprintf("%s ready, as listed in %s; to publish, run", cli.Count(len(pending.Uploads), "pack is", "packs are"), list),
			f.command("publish") + " --to https://HOST/OWNER/REPO",
		})
	}
	return steps
}

// Summary counts some changes by kind, as in "add 5 packs and withdraw 1".
func Summary(changes []publish.Change) string {
	var parts []string
	for _, kind := range publish.Kinds {
		n := len(slices.DeleteFunc(slices.Clone(changes), func(c publish.Change) bool { return c.Kind != kind }))
		switch {
		case n == 0:
		case kind == publish.Shares:
			parts = append(parts, "share "+cli.Count(n, "setting", "settings"))
		default:
			parts = append(parts, string(kind)+" "+cli.Count(n, "pack", "packs"))
		}
	}
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " and " + parts[len(parts)-1]
}

func (f *Folder) produceStep(cities []*City) []Step {
	switch {
	case len(cities) == 0:
		return nil
	case f.IsConvertOnly():
		command := "reprise convert"
		for _, input := range f.Settings.Inputs {
			command += " " + quoteWord(input)
		}
		return []Step{{count(cities, "is", "are") + " left to convert; run", command + " -o " + quoteWord(f.Work) + " --redo"}}
	}
	command := f.command("produce")
	// A plain run would keep to the settings' lot, or would fail the cities that are waiting.
	if hasLot := f.file.Has("", settings.Lot) || f.file.Has("", settings.Only); hasLot {
		command += f.only(cities[:min(len(cities), maxNamed)])
	} else if slices.ContainsFunc(f.Cities, func(c *City) bool { return c.Plan.Obstacle != nil && c.Plan.Obstacle.Kind == Waiting }) {
		command += fmt.Sprintf(" --limit %d", len(cities))
	}
	if !slices.ContainsFunc(cities, func(c *City) bool { return c.Plan.Pack != nil }) {
		return []Step{{count(cities, "is", "are") + " left to convert, for the report; run", command}}
	}
	return []Step{{count(cities, "is", "are") + " left to make; run", command}}
}

func (f *Folder) nextVersionStep() []Step {
	cities := f.where(func(c *City) bool { return c.Plan.NextVersion != "" && c.Plan.Obstacle == nil })
	if len(cities) == 0 {
		return nil
	}
	next := slices.MaxFunc(cities, func(a, b *City) int { return pack.CompareVersions(a.Plan.NextVersion, b.Plan.NextVersion) }).Plan.NextVersion
	text := count(cities, "needs", "need") + " a new version, since a published one is never replaced; run"
	if len(cities) > maxNamed {
		text = count(cities, "needs", "need") + " a new version, since a published one is never replaced; to reissue every city, run"
	}
	return []Step{{text, f.command("produce") + f.only(cities) + " --version " + next}}
}

func (f *Folder) missingZipStep() []Step {
	cities := f.where(func(c *City) bool { return c.Plan.State == NotStarted && !c.Plan.HasWork() })
	if len(cities) == 0 || len(f.Problems) > 0 {
		return nil
	}
	return []Step{{Text: fmt.Sprintf("%s no zip among the inputs, such as %s; add the zip, or withdraw the city", count(cities, "has", "have"), cities[0].Name)}}
}

// only returns the flag that chooses some cities, or "" if they are too many to name.
func (f *Folder) only(cities []*City) string {
	if len(cities) > maxNamed {
		return ""
	}
	return " --only " + quoteWord(strings.Join(namesOf(cities), ","))
}

// command returns the shortest call of a command that finds this folder from the current one.
func (f *Folder) command(name string) string {
	command := "reprise " + name
	switch {
	case f.opts.Config != "" && !f.borrowed:
		return command + " --config " + quoteWord(f.file.Path)
	case safefile.Same(f.file.Path, settings.FileName) && !f.borrowed && f.file.Has("", settings.Output):
		return command
	case name == "produce":
		return command + " -o " + quoteWord(f.Dir)
	}
	return command + " " + quoteWord(f.Dir)
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./\\:@=+-]+$`)

// quoteWord quotes an argument for PowerShell, where a bare comma makes a list and $ is expanded in double quotes.
func quoteWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case strings.ContainsAny(word, "$`\"!"):
		return "'" + strings.ReplaceAll(word, "'", "''") + "'"
	}
	return `"` + word + `"`
}
