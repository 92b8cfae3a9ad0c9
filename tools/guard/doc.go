// Package guard holds the tests that keep the project's two promises: what was released
// still works, and what it stored still opens. It also checks the direction of imports.
//
// testdata/500aa05 describes that release, so the tests need no git history. It is never
// edited or regenerated: when a test here fails, change the code. TestFreeze shows how
// the folder was made, and makes one for a later release.
package guard
