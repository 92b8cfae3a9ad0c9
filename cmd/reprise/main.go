// Reprise converts LifePlay's legacy city maps to ODbL data, and produces and publishes packs from them.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/internal/cli"
	"github.com/lifeplay-revival/reprise/internal/publish/forgejo"
)

// forgeToken is taken out of the environment, which the engine inherits and may write to its log.
var forgeToken string

func main() {
	forgeToken = os.Getenv(forgejo.TokenVariable)
	_ = os.Unsetenv(forgejo.TokenVariable) // Only an invalid name fails.
	os.Exit(cli.Main(rootCommand()))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:     "reprise",
		Short:   "Turn LifePlay's legacy city maps into packs that ship their ODbL data, and publish them",
		Example: "  reprise demo\n  reprise init \"NEW Maps\" -o night --packs old-packs",
	}
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("A campaign", initCommand(), produceCommand(), statusCommand(), publishCommand(), bundleCommand())
	group("Look at a map, a pack or a folder", inspectCommand(), checkCommand(), verifyCommand(), previewCommand(), reportCommand())
	group("One step at a time", convertCommand(), recipeCommand(), packCommand(), indexCommand())
	group("Put a map on Earth", locateCommand(), exportCommand())
	group("Try it", demoCommand())
	root.SetHelpCommandGroupID("Try it")
	root.AddCommand(settingsTopic())
	return root
}
