// Package guard tests that what earlier releases stored still opens with today's programs, through
// their documented commands. It also checks the direction of imports.
//
// testdata/README.md says what is frozen of each release, and how to freeze the next one. When a
// test here fails, change the code and not the frozen files.
package guard
