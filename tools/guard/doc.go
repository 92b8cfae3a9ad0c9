// Package guard holds the tests that keep the project's two promises: what was released
// still works, and what it stored still opens. It also checks the direction of imports.
//
// Each folder of testdata describes a release, so the tests need no git history. It is never
// edited or regenerated: when a test here fails, change the code. TestFreeze makes one for a
// later release.
//
//	api/, commands.txt, routes.txt   its exported names, commands, flags and routes
//	geojson.sha256                   its conversions of the reference maps
//	files/                           what it stored; in JSON, $WORK stands for that folder
//	freeze.txtar                     how files/ was made
//	script/                          what must hold of a copy of files/; released/ is a second copy
package guard
