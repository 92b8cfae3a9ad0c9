package campaign

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/pack"
	"github.com/lifeplay-revival/reprise/internal/publish"
)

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

// A need is what a city is waiting for. Each city has one, so each is in one step.
type need int

const (
	needsNothing need = iota
	needsFix
	needsEarlierPackOrEngine
	needsRealMap
	needsRedo
	needsNight
	needsNextVersion
	needsOtherZip
	needsFirstZip
)

func needOf(p CityPlan) need {
	switch {
	case p.isBlockedBy(Waiting):
		return needsEarlierPackOrEngine
	case p.isBlockedBy(Placeholder):
		return needsRealMap
	case p.isBlockedBy(Broken) || p.State == Failed:
		return needsFix
	case p.HasWork() && p.NeedsRedo:
		return needsRedo
	case p.HasWork():
		return needsNight
	case p.NextVersion != "":
		return needsNextVersion
	case p.State == OutOfDate:
		return needsOtherZip
	case p.State == NotStarted:
		return needsFirstZip
	}
	return needsNothing
}

func firstOnly(problems []Problem) []Problem { return problems[:min(len(problems), 1)] }

// NextSteps returns all that is left to do, the most useful first. There is always at least one.
func (f *Folder) NextSteps(pending Pending) []Step {
	var steps []Step
	for _, p := range slices.Concat(f.Problems, firstOnly(f.LastRun.PublishProblems), firstOnly(pending.Problems)) {
		steps = append(steps, Step{Text: p.Subject + ": " + p.Err().Error()})
	}
	if f.hasConflict {
		return steps
	}
	cities := map[need][]*City{}
	for _, c := range f.Cities {
		cities[needOf(c.Plan)] = append(cities[needOf(c.Plan)], c)
	}
	steps = slices.Concat(steps,
		f.redoStep(cities[needsRedo], len(cities[needsNight]) > 0),
		f.fixStep("must be fixed", cities[needsFix]),
		f.publishAndProduceSteps(pending, cities[needsNight]),
		f.nextVersionStep(cities[needsNextVersion]),
		f.fixStep("can't be brought up to date", cities[needsOtherZip]),
		f.fixStep("can't be packed yet", cities[needsEarlierPackOrEngine]),
		f.fixStep("can't be packed", cities[needsRealMap]),
		f.missingZipStep(cities[needsFirstZip]))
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

func (f *Folder) redoStep(cities []*City, othersToDo bool) []Step {
	if len(cities) == 0 {
		return nil
	}
	command := f.redoCommand(cities...)
	if f.only(cities) == "" && othersToDo {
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
		next := cmp.Or(c.Plan.Next, "fix that, and run "+f.command("produce"))
		if c.Plan.NeedsRedo {
			next = cmp.Or(c.Plan.Next, "fix that") + ", and run " + f.redoCommand(c)
		}
		problems = append(problems, Problem{c.Name, c.Plan.Why, next})
	}
	first := slices.MaxFunc(GroupAlike(problems), func(a, b Group) int { return len(a) - len(b) })[0]
	text := cli.Count(len(cities), "city", "cities") + " " + what + ". For example, " + first.Subject
	if len(cities) == 1 {
		text = first.Subject + " " + what
	}
	return []Step{{Text: text + ": " + first.Cause + "; " + first.Next}}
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
			step.Command = f.command("index")
		}
		steps = append(steps, step)
	}
	if len(pending.Uploads) > 0 && f.Hosted == nil {
		list := cmp.Or(publish.FindUploadList(f.Dir, pending.Uploads), filepath.Join(f.Dir, publish.UploadListName))
		ready := fmt.Sprintf("%s ready, as listed in %s", cli.Count(len(pending.Uploads), "pack is", "packs are"), list)
		step := Step{ready + "; to publish, run", f.command("publish") + " --to https://HOST/OWNER/REPO"}
		// A catalog without a repository shows that the maintainers upload their packs themselves.
		if len(f.Catalog.Entries) > 0 {
			step = Step{ready + "; upload them, put their links in that list, and run", f.command("index") + " --links " + quoteWord(list)}
		}
		steps = append(steps, step)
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
		flag := " --resume"
		if slices.ContainsFunc(cities, func(c *City) bool { return c.Plan.State == OutOfDate }) {
			flag = " --redo"
		}
		return []Step{{count(cities, "is", "are") + " left to convert; run", command + " -o " + quoteWord(f.Work) + flag}}
	}
	command := f.command("produce")
	// A plain run would keep to the settings' lot, or would fail the cities that are waiting.
	if f.hasLot() {
		command += f.only(cities)
	} else if slices.ContainsFunc(f.Cities, func(c *City) bool { return c.Plan.isBlockedBy(Waiting) }) {
		command += fmt.Sprintf(" --limit %d", len(cities))
	}
	if !slices.ContainsFunc(cities, func(c *City) bool { return c.Plan.Pack != nil }) {
		return []Step{{count(cities, "is", "are") + " not converted in this folder, so the report lacks their maps; run", command}}
	}
	return []Step{{count(cities, "is", "are") + " left to make; run", command}}
}

func (f *Folder) nextVersionStep(cities []*City) []Step {
	if len(cities) == 0 {
		return nil
	}
	next := slices.MaxFunc(cities, func(a, b *City) int { return pack.CompareVersions(a.Plan.NextVersion, b.Plan.NextVersion) }).Plan.NextVersion
	text := count(cities, "needs", "need") + " a new version, since a published version is final; "
	if f.only(cities) == "" {
		text += "to reissue every city, "
	}
	return []Step{{text + "run", f.command("produce") + f.only(cities) + " --version " + next}}
}

func (f *Folder) missingZipStep(cities []*City) []Step {
	if len(cities) == 0 || len(f.Problems) > 0 {
		return nil
	}
	return []Step{{Text: fmt.Sprintf("%s no zip among the inputs (the first is %s); add the zip, or withdraw the city", count(cities, "has", "have"), cities[0].Name)}}
}
