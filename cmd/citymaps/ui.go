package main

import (
	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/window"
)

func (a *app) uiCommand() *cobra.Command {
	var noBrowser bool
	cmd := &cobra.Command{
		Use:   "ui",
		Short: "Open the window, as a double click does",
		Example: `  citymaps ui
  citymaps ui --no-browser`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serveWindow(cmd, !noBrowser) },
	}
	cmd.Flags().BoolVar(&noBrowser, "no-browser", false, "only print the window's address")
	return cmd
}

func (a *app) serveWindow(cmd *cobra.Command, openBrowser bool) error {
	return window.Serve(cmd.Context(), window.Options{Installer: a.flags, SetupFile: window.SetupPath(), Ready: func(address string) {
		say(address)
		note("City maps is at this address. It ends by itself once you close its page, or with Ctrl-C.")
		if openBrowser {
			go openInBrowser(address)
		}
	}})
}
