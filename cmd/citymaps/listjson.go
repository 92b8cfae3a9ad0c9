package main

import (
	"github.com/lifeplay-revival/reprise/installer"
	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/jsonfile"
	"github.com/lifeplay-revival/reprise/internal/window/status"
)

const listingFormat = 1

// A listing is what list --json prints. Scripts rely on its keys.
type listing struct {
	Format               int                `json:"format"`
	Game                 string             `json:"game"`
	GameVersion          string             `json:"game_version,omitempty"`
	Saved                string             `json:"saved"`
	Index                string             `json:"index"`
	Indexes              []string           `json:"indexes"`
	CompatibilityChecked bool               `json:"compatibility_checked"`
	Cities               []listedCity       `json:"cities"`
	SetAside             []installer.Folder `json:"set_aside"`
}

type listedCity struct {
	installer.City
	Status listedStatus `json:"status"`
}

// A listedStatus is the part of the window's status that a script can use.
type listedStatus struct {
	State    status.State `json:"state"`
	Messages []string     `json:"messages,omitempty"`
	Actions  []string     `json:"actions,omitempty"`
}

func printListAsJSON(in *installer.Installer) error {
	game, lists := status.GameOf(in), in.Lists()
	l := listing{
		Format: listingFormat, Game: in.GameDir, GameVersion: game.Version, Saved: in.SavedDir, Index: lists[0], Indexes: lists,
		CompatibilityChecked: game.Version != "", Cities: []listedCity{}, SetAside: in.SetAside(),
	}
	for _, c := range in.Cities() {
		s := status.Of(status.City{City: c, Game: game})
		listed := listedStatus{State: s.State}
		for _, n := range s.Notes {
			listed.Messages = append(listed.Messages, n.Text)
		}
		for _, action := range s.Actions {
			if action.Route != "" {
				listed.Actions = append(listed.Actions, action.ID)
			}
		}
		l.Cities = append(l.Cities, listedCity{c, listed})
	}
	data, err := jsonfile.EncodeASCII(l)
	if err == nil {
		_, err = cli.Stdout.Write(data)
	}
	return err
}
