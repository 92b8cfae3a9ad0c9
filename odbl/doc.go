// Package odbl holds every licence and attribution text that ships with a city, and
// writes and reads ODbL.txt, the notice beside its data.
//
// To write an ODbL.txt, fill in a [Notice] and give it to [Template.Render]. The zero
// [Template] has this project's wording, and [ParseTemplate] reads another. Any wording is
// followed by the TOTAUX and SOURCE lines, which [ReadFooter] reads back, so that a
// GeoJSON can be checked against its notice.
//
// For a pack, [Credits] and [DataLine] give the lines of CREDITS.txt, [PackLicence] is
// LICENCE.txt, and [IndexLicences] lists what players accept before a download.
package odbl
