// Reprise converts LifePlay's legacy city maps to ODbL data, and produces packs from them.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/lifeplay-revival/reprise/cmd/reprise/internal/forgejo"
	"github.com/lifeplay-revival/reprise/internal/cli"
)

// forgeToken is taken out of the environment, which the engine inherits and may write to its log.
var forgeToken string

func main() {
	forgeToken = os.Getenv(forgejo.TokenVariable)
	_ = os.Unsetenv(forgejo.TokenVariable) // only an invalid name fails
	os.Exit(cli.Main(rootCommand()))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "reprise",
		Short: "Convert LifePlay's legacy city maps to ODbL data, and produce packs from them",
		Example: `  reprise demo
  reprise convert "NEW Maps" -o work`,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(demoCommand(), initCommand(), produceCommand(), statusCommand(), publishCommand(), bundleCommand(),
		convertCommand(), inspectCommand(), verifyCommand(), previewCommand(), reportCommand(), locateCommand(), exportCommand(),
		recipeCommand(), packCommand(), checkCommand(), indexCommand())
	return root
}
