package main

import "github.com/spf13/cobra"

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify [CITY...]",
		Short: "Check that the files of the named cities, or of all, are as they were installed",
		Long: `Check that the files of the named cities, or of all, are as they were installed.

A pack that was placed by hand can't be checked. desktop.ini, Thumbs.db and .DS_Store are ignored.`,
		Example: `  citymaps verify
  citymaps verify Tokyo`,
		RunE: func(cmd *cobra.Command, names []string) error {
			ctx := cmd.Context()
			in, err := a.open(ctx, noList)
			if err != nil {
				return err
			}
			cities, err := in.Find(names...)
			if err == nil {
				cities, err = namedOrInstalled(in, cities)
			}
			if err != nil {
				return err
			}
			for _, c := range cities {
				a.out.result(in.Verify(ctx, c))
			}
			return a.out.outcome(ctx)
		},
	}
}
